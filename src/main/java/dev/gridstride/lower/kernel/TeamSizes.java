package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.div;
import static dev.gridstride.ir.Exprs.divUp;
import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.gt;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.le;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.max;
import static dev.gridstride.ir.Exprs.min;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.select;

import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Call;
import dev.gridstride.ir.Helper;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Span;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Stmt.Return;
import dev.gridstride.ir.Var;
import dev.gridstride.plan.schedule.Machine;
import dev.gridstride.plan.schedule.Teams;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The host's choice of a team's size, of the slices of an item, and so of the launches. */
final class TeamSizes {
  private static final int COLUMN_THREADS = 256;
  private static final int MOST_COLUMN_SLICES = 512;

  private static final Helper POWER_OF_TWO = powerOfTwo();

  final Expr items;
  final Expr length;

  private final Teams teams;
  private final Machine.Teams machine;
  private final Code host;
  private final Var phase = new Var("phase", Scalar.INT);
  private final int phases;
  private final int mostThreads;
  private final Expr threadsX;
  private final Expr threadsY;
  private final Expr blocksX;
  private final Expr slices;
  private final @Nullable LongRows longRows;

  TeamSizes(Teams teams, NestKernels kernels, Code host) {
    this.teams = teams;
    this.host = host;
    machine = kernels.machine().teams();
    boolean columns = teams.layout() == Teams.Layout.COLUMNS;
    boolean skewed = teams.lengths().kind() == Teams.Lengths.Kind.SKEWED;
    items = host.named(columns ? "columns" : "rows", cast(Scalar.INT, kernels.count()));
    Expr typical = kernels.named(teams.lengths().typical());
    Expr bounded =
        teams.lengths().kind() == Teams.Lengths.Kind.EQUAL
            ? typical
            : min(max(typical, integer(1)), integer(Machine.MOST_NARROW));
    length = host.named("length", cast(Scalar.INT, bounded));
    phases = teams.phases();
    Machine.Skew skew =
        phases == 0 && !kernels.nest().accumulators().isEmpty()
            ? kernels.machine().skew().halved()
            : kernels.machine().skew();
    mostThreads =
        columns
            ? COLUMN_THREADS
            : skewed ? skew.threads() : Math.max(mostLanes(), machine.leastBlock());
    if (columns) {
      threadsX = host.named("width", min(items, integer(machine.mostColumns())));
      threadsY = host.named("height", div(integer(COLUMN_THREADS), threadsX));
      blocksX = host.named("strips", divUp(items, threadsX));
      Expr least = mul(threadsY, integer(Math.max(1, machine.leastSlice() / 512)));
      slices =
          slices(
              min(divUp(length, least), integer(MOST_COLUMN_SLICES)), machine.slicedBlocks() / 2);
      longRows = null;
      return;
    }
    Teams.Staging staging = teams.staging();
    int each =
        skewed
            ? skew.perLane()
            : staging instanceof Teams.Staging.Registers
                ? teams.slots()
                : Math.max(
                    teams.slots(),
                    staging instanceof Teams.Staging.Shared
                        ? machine.stagedPerLane()
                        : machine.turns());
    Expr least = integer(teams.wholeWarps() ? Machine.WARP : 1);
    Expr lanes =
        new Call(
            POWER_OF_TWO,
            List.of(
                divUp(length, integer(each)), least, integer(skewed ? mostThreads : mostLanes())));
    Expr few = le(items, integer(machine.slicedBlocks() / 4));
    if (skewed) {
      longRows = new LongRows(items, lanes, skew, host);
      threadsX = integer(mostThreads);
      threadsY = integer(1);
      blocksX = divUp(items, longRows.rowsPerBlock);
      few = and(few, eq(longRows.lanes, threadsX));
    } else {
      longRows = null;
      threadsX = host.let("lanes", lanes);
      Expr several =
          select(
              le(threadsX, integer(Machine.WARP)),
              div(integer(machine.leastBlock()), threadsX),
              integer(1));
      threadsY =
          staging instanceof Teams.Staging.Shared || staging instanceof Teams.Staging.Workspace
              ? integer(1)
              : host.named("rows_per_block", several);
      blocksX =
          staging instanceof Teams.Staging.Workspace room
              ? host.let(
                  "blocks",
                  ThreadArrays.limitBlocks(
                      min(items, integer(machine.slicedBlocks())), 1, room.elements()))
              : divUp(items, threadsY);
    }
    slices =
        slices(
            select(few, divUp(length, integer(machine.leastSlice())), integer(1)),
            machine.slicedBlocks());
  }

  private int mostLanes() {
    return teams.staging() instanceof Teams.Staging.None
        ? machine.mostStreamingLanes()
        : machine.mostLanes();
  }

  private Expr slices(Expr most, int blocks) {
    Expr along = teams.layout() == Teams.Layout.COLUMNS ? blocksX : items;
    return phases == 0
        ? integer(1)
        : host.let("slices", min(most, max(div(integer(blocks), along), integer(1))));
  }

  /** The least power of two that is at least {@code wanted}, within bounds. */
  private static Helper powerOfTwo() {
    Var wanted = new Var("wanted", Scalar.INT);
    Var least = new Var("least", Scalar.INT);
    Var most = new Var("most", Scalar.INT);
    Code code = new Code(Span.NONE);
    Var size = code.let("size", least);
    code.repeatWhile(
        and(lt(size, wanted), lt(size, most)),
        (step, loop) -> step.assign(size, mul(size, integer(2))));
    code.emit(new Return(List.of(size), Span.NONE));
    return new Helper(
        "teamSize", List.of(wanted, least, most), Scalar.INT, code.build(), false, Span.NONE);
  }

  int mostThreads() {
    return mostThreads;
  }

  Region.Bounds bounds() {
    return new Region.Bounds(mostThreads(), 0);
  }

  int phases() {
    return phases;
  }

  @Nullable LongRows longRows() {
    return longRows;
  }

  Slices slices(Expr item) {
    return phases == 0
        ? Slices.none(item, host)
        : new Slices(slices, phase, phases, item, items, host);
  }

  List<Expr> grid() {
    Expr down =
        phases > 1 && !teams.endsInLoop()
            ? select(eq(phase, integer(phases)), integer(1), slices)
            : slices;
    return List.of(blocksX, down, integer(1));
  }

  List<Expr> block() {
    return List.of(threadsX, threadsY, integer(1));
  }

  /** Adds the launch, as often as the item needs. */
  void repeat(Launch launch, Code code) {
    if (phases > 1) {
      Expr sliced = gt(slices, integer(1));
      Var last = code.let("last_phase", select(sliced, integer(phases), integer(0)));
      Expr first = min(last, integer(1));
      code.counted(
          "phase",
          first,
          add(last, integer(1)),
          integer(1),
          LoopInfo.GENERATED,
          (each, number) ->
              each.emit(
                  Rewriter.rename(
                      List.of(launch.continuing(gt(number, first))), Map.of(phase, number))));
    } else {
      code.emit(launch);
    }
  }
}
