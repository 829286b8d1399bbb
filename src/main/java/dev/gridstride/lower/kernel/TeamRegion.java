package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.ge;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.min;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.number;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.select;
import static dev.gridstride.ir.Exprs.sub;

import dev.gridstride.analysis.Access;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Jumps;
import dev.gridstride.analysis.Liveness;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Span;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.Break;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Return;
import dev.gridstride.ir.Var;
import dev.gridstride.lower.normalize.Body;
import dev.gridstride.plan.legality.Guard;
import dev.gridstride.plan.legality.Level;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.schedule.Offer;
import dev.gridstride.plan.schedule.Teams;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The region of a {@link Teams} schedule: the item, through the passes that share it out. */
final class TeamRegion {
  /** Stands for the test that a thread acts for its team, until the spreads are lowered. */
  static final Var IS_LEADER = new Var("is_leader", Scalar.BOOLEAN);

  /** The number of the thread's first iteration in a round that starts at 0. */
  static final Var OWN_FIRST = new Var("own", Scalar.INT);

  private final Teams teams;
  private final Offer.Version version;
  private final NestKernels kernels;
  private final Code host;
  private final TeamSizes sizes;
  private final Alignment alignment;
  private final Var aligned = new Var("aligned", Scalar.BOOLEAN);
  private final SpilledReduction reduction;
  private final boolean combinesRows;
  private @Nullable BlockShares blockShares;

  TeamRegion(Offer.Version version, Teams teams, NestKernels kernels, Code host) {
    this.teams = teams;
    this.version = version;
    this.kernels = kernels;
    this.host = host;
    sizes = new TeamSizes(teams, kernels, host);
    alignment = new Alignment(kernels.site().declarations(), Map.of());
    LongRows queue = sizes.longRows();
    combinesRows = queue != null && sizes.phases() == 0 && BlockShares.fit(kernels.nest(), queue);
    reduction =
        new SpilledReduction(
            kernels,
            combinesRows ? host.named("row_blocks", sizes.grid().get(0)) : sizes.items,
            host);
  }

  void write() {
    Code code = new Code(host.span());
    LongRows queue = sizes.longRows();
    if (teams.layout() == Teams.Layout.COLUMNS) {
      Var column =
          code.let(
              "column",
              add(mul(op(Operator.BLOCK_X), op(Operator.BLOCK_DIM_X)), op(Operator.THREAD_X)));
      Var exists = code.let("exists", lt(column, sizes.items));
      Var item = code.let("item", min(column, sub(sizes.items, integer(1))));
      item(item, Crew.alongY(sizes.mostThreads(), exists), code);
    } else if (queue != null) {
      blockShares =
          combinesRows
              ? new BlockShares(reduction.partials(), queue, sizes.mostThreads(), code)
              : null;
      queue.each(teams.wholeWarps(), combinesRows, code, this::item);
      if (blockShares != null) {
        blockShares.combine(
            kernels.site().options(), first -> reduction.store(op(Operator.BLOCK_X), first), code);
      }
    } else if (teams.staging() instanceof Teams.Staging.Workspace) {
      Crew crew = Crew.alongX(sizes.mostThreads(), true, code);
      code.range(
          "item",
          op(Operator.BLOCK_X),
          sizes.items,
          op(Operator.GRID_DIM_X),
          (each, item) -> {
            item(item, crew, each);
            each.barrier();
          });
    } else {
      Crew crew = Crew.alongX(sizes.mostThreads(), teams.wholeWarps(), code);
      Var item =
          code.let(
              "item",
              add(mul(op(Operator.BLOCK_X), op(Operator.BLOCK_DIM_Y)), op(Operator.THREAD_Y)));
      code.when(ge(item, sizes.items), past -> past.emit(new Return(List.of(), past.span())));
      item(inTurn(item, code), crew, code);
    }
    Expr wholeGroups =
        movesVectors() ? Alignment.isMultiple(sizes.length, teams.width()) : Const.TRUE;
    host.declare(aligned, Guard.joined(Stream.of(wholeGroups, alignment.needs())));
    kernels.launch(
        new NestKernels.Written(
            suffix(),
            description(),
            code.build(),
            sizes.grid(),
            sizes.block(),
            sizes.bounds(),
            false,
            kernels.mayOverlap(),
            Map.of()),
        sizes::repeat,
        host);
    reduction.collect(host);
  }

  /** Rows that each round updates are taken from either end in turn. */
  private Var inTurn(Var item, Code code) {
    Site.Round around = kernels.site().round();
    Var round = around == null ? null : around.counter();
    List<Access> accesses = kernels.nest().accesses();
    Set<Var> read =
        accesses.stream()
            .filter(one -> one.kind() == Access.Kind.READ)
            .map(Access::array)
            .collect(Collectors.toSet());
    if (round == null
        || round.type() != Scalar.INT
        || accesses.stream()
            .noneMatch(
                one ->
                    one.kind() == Access.Kind.WRITE
                        && one.array().rank() > 1
                        && read.contains(one.array()))) {
      return item;
    }
    code.note("Every other round starts with the last rows, which are still in the cache.");
    Expr isEven = eq(op(Operator.BIT_AND, round, integer(1)), integer(0));
    return code.let("row", select(isEven, item, sub(sub(sizes.items, integer(1)), item)));
  }

  private boolean movesVectors() {
    return teams.layout() == Teams.Layout.ROWS && teams.width() > 1;
  }

  private void item(Var number, Crew crew, Code code) {
    LongRows queue = sizes.longRows();
    Label end = new Label("item_done");
    Stmt giveUp = new Break(end, code.span());
    Nest nest = version.nest();
    Span span = code.span();
    Body body = kernels.body(nest);
    List<Level> order = teams.order().stream().map(kernels.nest().levels()::get).toList();
    InnerSpreads spreads =
        new InnerSpreads(teams, version.needs(), sizes.length, new Liveness(body.statements()));
    List<Stmt> counters =
        Code.of(span, own -> own.emit(body.counters(kernels.split(number, order, own))));
    List<Stmt> item = kernels.traced("spread", spreads.in(body.statements()));
    StageShared stage = null;
    if (teams.staging() instanceof Teams.Staging.Shared staging) {
      stage =
          StageShared.inShared(
              capacities(staging.elements()), staging.overwritten(), spreads.index(Scalar.INT));
    } else if (teams.staging() instanceof Teams.Staging.Workspace staging) {
      stage =
          StageShared.inWorkspace(
              capacities(staging.elements()), sizes.grid().get(0), spreads.index(Scalar.INT), host);
    }
    if (stage != null) {
      List<Expr> subscripts = nest.levels().stream().<Expr>map(Level::counter).toList();
      item =
          kernels.traced("stage", stage.run(item, subscripts, kernels.site().declarations(), span));
    }
    item = Jumps.joined(counters, reduction.partials().redirect(item, number));
    item = kernels.traced("place-barriers", PlaceBarriers.run(item, crew, span));
    item =
        crew.exists().equals(Const.TRUE)
            ? item
            : unreadIfIdle(item, Effects.writtenArrays(item), crew);
    item =
        queue == null
            ? item
            : queue.deferring(
                item, combinesRows ? queue.slot : number, crew, !teams.wholeWarps(), giveUp);

    boolean scans = teams.innerNests().stream().anyMatch(one -> !one.scans().isEmpty());
    Expr grouped =
        movesVectors() && !scans ? Alignment.isMultiple(sizes.length, teams.width()) : Const.TRUE;
    Expr gap = code.named("pace", select(grouped, integer(1), crew.lanes()));
    Expr inPart = select(grouped, mul(crew.lane(), integer(teams.width())), crew.lane());
    code.declare(
        OWN_FIRST, add(mul(crew.part(), mul(crew.lanes(), integer(teams.slots()))), inPart));
    Slices slices = sizes.slices(number);
    Expr place = cast(Scalar.LONG, number);
    TeamSpreads.Setting setting =
        new TeamSpreads.Setting(
            crew,
            slices,
            gap,
            teams.layout() == Teams.Layout.ROWS ? aligned : Const.FALSE,
            slices.exist() ? add(mul(place, slices.count()), Slices.OWN) : place,
            queue == null || teams.wholeWarps()
                ? giveUp
                : new Assign(queue.busy, Const.FALSE, span),
            queue != null);
    Code lowered = new Code(span);
    reduction.partials().reset(lowered::declare);
    if (!nest.accumulators().isEmpty()) {
      Consumer<Code> leave =
          blockShares == null ? leader -> reduction.store(number, leader) : blockShares::keep;
      item = Jumps.joined(item, List.of(new If(IS_LEADER, Code.of(span, leave), span)));
    }
    List<Stmt> around =
        Jumps.joined(code.build(), Jumps.joined(List.of(new Let(number, null, span)), item));
    new TeamSpreads(teams, spreads, setting, alignment, around).scope(item, false, lowered);
    code.emit(new Block(end, kernels.traced("lower-spreads", lowered.build()), span));
  }

  private Map<Var, Expr> capacities(Map<Var, Expr> elements) {
    Map<Var, Expr> capacities = new LinkedHashMap<>();
    elements.forEach(
        (array, most) ->
            capacities.put(array, host.named(array + "_room", cast(Scalar.INT, most))));
    return capacities;
  }

  /** An idle team stands in for an item whose own team may be writing. */
  private static List<Stmt> unreadIfIdle(List<Stmt> body, Set<Var> written, Crew crew) {
    UnaryOperator<Expr> guard =
        part ->
            part instanceof Index load && written.contains(load.array())
                ? select(crew.exists(), load, number(load.scalar(), 0))
                : part;
    return body.stream()
        .map(
            stmt ->
                Spread.of(stmt) != null
                        || (stmt instanceof If leading && leading.condition() == IS_LEADER)
                    ? stmt
                    : Nodes.mapBodies(
                        Nodes.mapExpressions(stmt, expr -> Rewriter.expressions(expr, guard)),
                        nested -> unreadIfIdle(nested, written, crew)))
        .toList();
  }

  private String suffix() {
    if (teams.layout() == Teams.Layout.COLUMNS) {
      return "_columns";
    }
    return teams.staging() instanceof Teams.Staging.None
            || teams.staging() instanceof Teams.Staging.Workspace
        ? "_rows"
        : "_held";
  }

  private String description() {
    String each = "each " + kernels.counters();
    if (teams.layout() == Teams.Layout.COLUMNS) {
      return "Along x, a thread for " + each + "; along y, threads and blocks share its loops.";
    }
    String kept =
        teams.staging() instanceof Teams.Staging.Registers
            ? " Its rows stay in their registers."
            : teams.staging() instanceof Teams.Staging.Shared
                ? " Its data stays in shared memory."
                : "";
    return "The threads along x share the loops of "
        + each
        + "."
        + kept
        + (sizes.phases() > 1
            ? " Several blocks share a long one, in a launch for each phase."
            : "");
  }
}
