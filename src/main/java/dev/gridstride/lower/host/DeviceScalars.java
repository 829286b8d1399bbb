package dev.gridstride.lower.host;

import static dev.gridstride.ir.Exprs.element;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.number;
import static dev.gridstride.ir.Exprs.op;

import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Jumps;
import dev.gridstride.analysis.Liveness;
import dev.gridstride.analysis.Origins;
import dev.gridstride.ir.ArrayType;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Kernel;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Span;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Alloc;
import dev.gridstride.ir.Stmt.Announce;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Peek;
import dev.gridstride.ir.Stmt.Poke;
import dev.gridstride.ir.Stmt.Table;
import dev.gridstride.ir.Stmt.Transfer;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a kernel's scalar result on the device while only kernels need it, so that the host does
 * not wait. The few statements between run in a kernel of one thread, and each variable lives in a
 * cell.
 *
 * <pre>
 * launch dot(total);               launch dot(total);
 * alpha = rr / peek(total[0]);     launch { alpha_cell[0] = rr / total[0]; }
 * launch update(alpha);            launch update(alpha_cell);
 * </pre>
 *
 * It tries to keep every result there. Where the host turns out to need one, to branch or to size
 * something, it starts again without that one.
 */
public final class DeviceScalars {
  /** The variables whose values are in their cells, each with the results that it comes from. */
  private record Placed(Map<Var, Set<Var>> sources) {
    Placed copy() {
      return new Placed(new LinkedHashMap<>(sources));
    }

    Set<Var> behind(Collection<? extends Expr> exprs) {
      return exprs.stream()
          .flatMap(expr -> Walk.expressions(expr).stream())
          .flatMap(part -> sources.getOrDefault(part, Set.of()).stream())
          .collect(Collectors.toSet());
    }

    /** Whether that is news. */
    boolean add(Var variable, Set<Var> more) {
      Set<Var> all = new HashSet<>(sources.getOrDefault(variable, Set.of()));
      boolean grows = all.addAll(more);
      sources.put(variable, all);
      return grows;
    }
  }

  /** Where control meets. {@code placed} holds there, among the variables that {@code matter}. */
  private record Meeting(Placed placed, Set<Var> matter) {}

  private final Routine routine;
  private final Liveness liveness;
  private final Origins origins;

  /** The variables of the {@link Peek}s that are to stay on the device. */
  private final Set<Var> kept = new HashSet<>();

  private final HostShares hostShares;

  private final Map<Label, Meeting> meetings = new HashMap<>();
  private final IdentityHashMap<Stmt, RoundEnd> roundEnds = new IdentityHashMap<>();
  private final Map<Var, Var> cells = new LinkedHashMap<>();
  private boolean again = true;

  private DeviceScalars(Routine routine) {
    this.routine = routine;
    liveness = new Liveness(routine.body());
    hostShares = new HostShares(routine, kept);
    origins = new Origins(routine.body());
    List<Var> made =
        Walk.statements(routine.body(), Transfer.class).stream()
            .filter(copy -> copy.side() == Stmt.Side.DEVICE && copy.writes())
            .map(Transfer::array)
            .distinct()
            .toList();
    Walk.statements(routine.body(), Peek.class).stream()
        .filter(
            peek ->
                made.stream()
                    .anyMatch(
                        array ->
                            !Collections.disjoint(
                                origins.of(array), origins.of(peek.source().array()))))
        .forEach(peek -> kept.add(peek.result()));
  }

  public static Routine run(Routine routine) {
    DeviceScalars pass = new DeviceScalars(routine);
    List<Stmt> body = routine.body();
    while (pass.again && !pass.kept.isEmpty()) {
      pass.again = false;
      pass.cells.clear();
      int before = pass.kept.size();
      body = pass.scope(routine.body(), new Placed(new LinkedHashMap<>()), false);
      if (pass.kept.size() < before) {
        pass.meetings.clear();
      }
    }
    Span span = routine.signature().span();
    List<Stmt> allocations =
        pass.cells.values().stream()
            .<Stmt>map(cell -> new Alloc(cell, Stmt.Space.HEAP, List.of(integer(1)), false, span))
            .toList();
    int checks = (int) body.stream().takeWhile(Check.class::isInstance).count();
    return pass.kept.isEmpty()
        ? routine
        : routine.withBody(
            Jumps.joined(
                Jumps.joined(body.subList(0, checks), allocations),
                body.subList(checks, body.size())));
  }

  private void neededOnHost(Set<Var> sources) {
    again |= kept.removeAll(sources);
  }

  private boolean mayShare(Var first, Var second) {
    return !cells.containsValue(first)
        && !cells.containsValue(second)
        && origins.mayShare(first, second);
  }

  private Var cell(Var variable) {
    return cells.computeIfAbsent(
        variable, key -> new Var(variable + "_cell", new ArrayType(variable.scalar(), 1)));
  }

  /**
   * @param isHostLoop whether the statements repeat with no launch among them
   */
  private List<Stmt> scope(List<Stmt> body, Placed placed, boolean isHostLoop) {
    List<Stmt> result = new ArrayList<>();
    for (int k = 0; k < body.size(); ) {
      Placed before = placed.copy();
      int end = k;
      while (end < body.size() && moves(body.get(end), placed, isHostLoop)) {
        end++;
      }
      Code code = new Code(body.get(k).span());
      if (end > k) {
        stretch(body.subList(k, end), before, placed, code);
        result = new ArrayList<>(Epilogues.join(result, code.build(), this::mayShare));
      } else {
        RoundEnd round = roundEnds.get(body.get(k));
        Var deciding = round == null ? null : round.deciding(placed.sources().keySet());
        if (deciding != null) {
          code.emit(new Announce(cell(deciding), code.span()));
        }
        onHost(body.get(k), placed, isHostLoop, code);
        if (deciding != null) {
          fetch(deciding, placed, code);
        }
        result.addAll(code.build());
      }
      k = Math.max(end, k + 1);
    }
    body.stream().map(Nodes::declared).forEach(placed.sources()::remove);
    return result;
  }

  /** Whether the statement is to run on the device. If so, what it binds is there from now on. */
  private boolean moves(Stmt stmt, Placed placed, boolean isHostLoop) {
    List<Stmt> alone = List.of(stmt);
    Set<Var> sources = placed.behind(Nodes.expressions(stmt));
    if (stmt instanceof Peek peek && kept.contains(peek.result())) {
      sources.add(peek.result());
    }
    if (sources.isEmpty() || stmt instanceof Launch) {
      return false;
    }
    if (isHostLoop
        || !Walk.statements(alone).stream().allMatch(part -> canMove(part, part == stmt, placed))) {
      neededOnHost(sources);
      return false;
    }
    sources.addAll(placed.behind(Walk.expressions(alone)));
    for (Var variable : stmt instanceof If ? Walk.carried(alone) : Nodes.bound(stmt)) {
      if (!(stmt instanceof If)) {
        placed.sources().remove(variable);
      }
      placed.add(variable, sources);
    }
    return true;
  }

  private boolean canMove(Stmt stmt, boolean isSure, Placed placed) {
    List<Expr> operands =
        stmt instanceof Peek || stmt instanceof Poke
            ? Nodes.expressions(stmt).stream()
                .flatMap(
                    part ->
                        part instanceof Index place ? place.indices().stream() : Stream.of(part))
                .toList()
            : Nodes.expressions(stmt);
    boolean plain =
        Nodes.bound(stmt).stream().allMatch(variable -> variable.rank() == 0)
            && operands.stream()
                .noneMatch(
                    whole ->
                        Walk.contains(
                            whole,
                            part ->
                                part instanceof Index
                                    || (part instanceof Op op && op.operator().isHostOnly())));
    return plain
        && (stmt instanceof Let
            || stmt instanceof Assign
            || stmt instanceof Peek
            || stmt instanceof Poke
            || stmt instanceof If
            || (isSure
                && stmt instanceof Check check
                && check.details().isEmpty()
                && hostShares.of(check.condition(), part -> !placed.behind(List.of(part)).isEmpty())
                    != null));
  }

  private void onHost(Stmt stmt, Placed placed, boolean isHostLoop, Code code) {
    Label target = Effects.target(stmt);
    if (stmt instanceof Launch launch) {
      launch(launch, placed, code);
    } else if (stmt instanceof If branch) {
      branch(branch, placed, isHostLoop, code);
    } else if (stmt instanceof Loop loop) {
      loop(loop, placed, code);
    } else if (stmt instanceof Block block) {
      Meeting end = meeting(block.label(), Walk.carried(block.body()));
      code.emit(
          new Block(
              block.label(),
              until(end, block.body(), placed, isHostLoop, block.span()),
              block.span()));
    } else {
      if (target != null) {
        meet(Objects.requireNonNull(meetings.get(target)), placed, code);
      }
      Nodes.bound(stmt).forEach(placed.sources()::remove);
      code.emit(stmt);
    }
  }

  private void branch(If branch, Placed placed, boolean isHostLoop, Code code) {
    List<Placed> ends = List.of(placed.copy(), placed.copy());
    List<List<Stmt>> ways =
        List.of(
            way(branch.then(), branch.otherwise(), ends.get(0), isHostLoop),
            way(branch.otherwise(), branch.then(), ends.get(1), isHostLoop));
    placed.sources().clear();
    for (int k = 0; k < 2; k++) {
      if (!Effects.neverCompletes(ways.get(k))) {
        ends.get(k).sources().forEach(placed::add);
      }
    }
    IntFunction<List<Stmt>> way =
        k ->
            Effects.neverCompletes(ways.get(k))
                ? ways.get(k)
                : Jumps.joined(
                    ways.get(k), Code.of(branch.span(), last -> upload(placed, ends.get(k), last)));
    code.emit(new If(branch.condition(), way.apply(0), way.apply(1), branch.span()));
  }

  /** The host's loop that stands in for a kernel is rare, so it may wait for what it needs. */
  private List<Stmt> way(List<Stmt> taken, List<Stmt> other, Placed placed, boolean isHostLoop) {
    List<Stmt> fetches =
        Foresight.needsHost(taken) && Walk.contains(other, Launch.class::isInstance)
            ? Code.of(
                taken.get(0).span(),
                code -> Walk.free(taken).forEach(variable -> fetch(variable, placed, code)))
            : List.of();
    return Jumps.joined(fetches, scope(taken, placed, isHostLoop));
  }

  private void fetch(Var variable, Placed placed, Code code) {
    if (placed.sources().remove(variable) != null) {
      Var value = new Var(variable + "_value", variable.type());
      code.emit(new Peek(value, element(cell(variable), integer(0)), code.span()));
      code.assign(variable, value);
    }
  }

  private void loop(Loop loop, Placed placed, Code code) {
    List<Stmt> alone = List.of(loop);
    Set<Var> matter = new HashSet<>(liveness.after(loop));
    matter.addAll(new Liveness(alone, matter).atStart());
    matter.retainAll(Walk.carried(alone));
    Meeting head = meeting(loop.label(), matter);
    meet(head, placed, code);
    Walk.carried(alone).stream()
        .filter(variable -> !matter.contains(variable))
        .forEach(placed.sources()::remove);
    neededOnHost(placed.behind(Nodes.expressions(loop)));
    neededOnHost(placed.behind(Nodes.bound(loop)));
    boolean isHostLoop = !Walk.contains(loop.body(), Launch.class::isInstance);
    RoundEnd end = RoundEnd.of(loop);
    if (end != null) {
      roundEnds.put(end.launches(), end);
    }
    code.emit(loop.withBody(until(head, loop.body(), placed, isHostLoop, loop.span())));
    neededOnHost(placed.behind(Nodes.expressions(loop)));
  }

  private Meeting meeting(Label label, Set<Var> matter) {
    Meeting known =
        meetings.computeIfAbsent(
            label, key -> new Meeting(new Placed(new LinkedHashMap<>()), new HashSet<>()));
    known.matter().clear();
    known.matter().addAll(matter);
    return known;
  }

  /** Statements that end in a meeting. */
  private List<Stmt> until(
      Meeting end, List<Stmt> body, Placed placed, boolean isHostLoop, Span span) {
    Placed inside = placed.copy();
    Code code = new Code(span);
    code.emit(scope(body, inside, isHostLoop));
    if (!Effects.neverCompletes(body)) {
      meet(end, inside, code);
    }
    placed.sources().keySet().removeAll(end.matter());
    wanted(end).sources().forEach(placed::add);
    return code.build();
  }

  private static Placed wanted(Meeting meeting) {
    Placed wanted = meeting.placed().copy();
    wanted.sources().keySet().retainAll(meeting.matter());
    return wanted;
  }

  private void meet(Meeting meeting, Placed placed, Code code) {
    placed
        .sources()
        .forEach(
            (variable, sources) ->
                again |=
                    meeting.matter().contains(variable) && meeting.placed().add(variable, sources));
    upload(wanted(meeting), placed, code);
  }

  private void upload(Placed wanted, Placed placed, Code code) {
    wanted
        .sources()
        .forEach(
            (variable, sources) -> {
              if (!placed.sources().containsKey(variable)) {
                if (ScalarKernel.mayBeUnset(routine, variable)) {
                  neededOnHost(sources);
                }
                code.emit(new Poke(element(cell(variable), integer(0)), variable, code.span()));
              }
              placed.add(variable, sources);
            });
  }

  /** The kernel loads what the host no longer has. */
  private void launch(Launch launch, Placed placed, Code code) {
    neededOnHost(
        placed.behind(
            Nodes.expressions(launch).stream()
                .filter(part -> !(part instanceof Var && launch.args().contains(part)))
                .toList()));
    neededOnHost(
        placed.behind(
            Stream.of(
                    launch.grid(),
                    launch.block(),
                    List.of(launch.sharedBytes(), launch.continues()))
                .flatMap(List::stream)
                .toList()));
    Kernel kernel = launch.kernel();
    List<Kernel.Parameter> parameters = new ArrayList<>(kernel.parameters());
    List<Expr> args = new ArrayList<>(launch.args());
    List<Stmt> loads = new ArrayList<>();
    for (int k = 0; k < args.size(); k++) {
      if (args.get(k) instanceof Var variable && placed.sources().containsKey(variable)) {
        Var pointer = new Var(cell(variable).name(), cell(variable).type());
        loads.add(
            new Let(parameters.get(k).variable(), element(pointer, integer(0)), kernel.span()));
        parameters.set(k, new Kernel.Parameter(pointer, false, true, 0));
        args.set(k, cell(variable));
        code.emit(
            new Transfer(cell(variable), Stmt.Side.DEVICE, false, Const.FALSE, launch.span()));
      }
    }
    List<Stmt> body = new ArrayList<>(kernel.body());
    body.addAll(
        (int)
            body.stream().takeWhile(stmt -> Steps.isShared(stmt) || stmt instanceof Table).count(),
        loads);
    code.emit(
        loads.isEmpty()
            ? launch
            : launch.withKernel(kernel.withParameters(parameters).withBody(body)).withArgs(args));
  }

  /** Runs statements in a kernel of one thread. */
  private void stretch(List<Stmt> source, Placed before, Placed after, Code host) {
    ScalarKernel.launch(routine, source, before.sources().keySet(), this::cell, host);
    for (Check check : Walk.statements(source, Check.class)) {
      Expr share = hostShares.of(check.condition(), part -> !after.behind(List.of(part)).isEmpty());
      if (share == null) {
        neededOnHost(after.behind(List.of(check.condition())));
      } else if (!share.equals(Const.TRUE)) {
        host.emit(new Check(share, check.failure(), check.span()));
      }
    }
    source.stream()
        .map(Nodes::declared)
        .filter(Objects::nonNull)
        .forEach(variable -> host.declare(variable, number(variable.scalar(), 0)));
  }
}
