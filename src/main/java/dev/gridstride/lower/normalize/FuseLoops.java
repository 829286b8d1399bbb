package dev.gridstride.lower.normalize;

import static dev.gridstride.ir.Exprs.number;

import dev.gridstride.analysis.Access;
import dev.gridstride.analysis.Aliases;
import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Facts;
import dev.gridstride.analysis.Jumps;
import dev.gridstride.analysis.LoopFacts;
import dev.gridstride.analysis.State;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.analysis.Tiny;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Call;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Alloc;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Atomic;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Spawn;
import dev.gridstride.ir.Stmt.Store;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.plan.account.Decisions;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.legality.NestPlanner;
import dev.gridstride.plan.legality.Walked;
import dev.gridstride.plan.schedule.Flat;
import dev.gridstride.plan.schedule.PlanOptions;
import dev.gridstride.plan.schedule.Schedule;
import dev.gridstride.plan.schedule.Scheduler;
import dev.gridstride.plan.schedule.Tiled;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins a pointwise loop, or a reduction, to the parallel loop before it, if they run over the same
 * range and share an array and the first keeps its schedule. A temporary array that then lives for
 * one iteration alone becomes a variable.
 *
 * <p>The joined loop must be parallel too: then only iterations with the same number depend on each
 * other, and those keep their order. The first loop's exceptions are thrown before it starts,
 * unless nothing after it can throw.
 */
public final class FuseLoops {
  private static final int MOST_STATEMENTS = 48;

  private final Routine routine;
  private final Decisions decisions;
  private final Set<List<Label>> refused;
  private @Nullable Facts facts;
  private @Nullable Aliases aliases;
  private boolean changed;

  private FuseLoops(Routine routine, Decisions decisions, Set<List<Label>> refused) {
    this.routine = routine;
    this.decisions = decisions;
    this.refused = refused;
  }

  public static Routine run(Routine source, Decisions decisions) {
    Routine routine = source;
    Set<List<Label>> refused = new HashSet<>();
    while (true) {
      FuseLoops round =
          new FuseLoops(routine.withBody(Prove.distinct(routine.body())), decisions, refused);
      List<Stmt> body = round.scope(round.routine.body());
      if (!round.changed) {
        return routine;
      }
      routine = Tidy.run(routine.withBody(body));
    }
  }

  /** Fuses the first pair that can be. */
  private List<Stmt> scope(List<Stmt> body) {
    int first = -1;
    for (int k = 0; k < body.size() && !changed; k++) {
      if (body.get(k) instanceof Loop second) {
        List<Stmt> fused =
            first < 0
                ? null
                : fuse(
                    (Loop) body.get(first), body.subList(first + 1, k), second, body.subList(0, k));
        if (fused != null) {
          changed = true;
          return Stream.of(body.subList(0, first), fused, body.subList(k + 1, body.size()))
              .flatMap(List::stream)
              .toList();
        }
        first = k;
      }
    }
    // Inside a loop that may be a kernel itself, two loops may be better apart: only its strategy
    // knows.
    return body.stream()
        .map(
            stmt ->
                changed || stmt instanceof Spawn || (stmt instanceof Loop loop && !holdsPair(loop))
                    ? stmt
                    : Nodes.mapBodies(stmt, this::scope))
        .toList();
  }

  private boolean holdsPair(Loop loop) {
    return Walk.statements(List.of(loop)).stream()
            .flatMap(stmt -> Nodes.bodies(stmt).stream())
            .anyMatch(
                body ->
                    body.stream().filter(stmt -> stmt instanceof Loop one && isSimple(one)).count()
                        >= 2)
        && plan(loop) == null;
  }

  private static boolean isSimple(Loop loop) {
    List<Stmt> all = Walk.statements(List.of(loop));
    return Counted.of(loop) != null
        && !Tiny.isTiny(loop)
        && all.size() <= MOST_STATEMENTS
        && all.stream()
            .noneMatch(
                stmt ->
                    stmt instanceof Atomic
                        || stmt instanceof Alloc
                        || stmt instanceof Stmt.Print
                        || stmt instanceof Spawn
                        || (stmt instanceof Loop nested
                            && (nested.info().blockSize() > 0
                                || nested.info().order() == LoopInfo.Order.SERIAL)));
  }

  private @Nullable List<Stmt> fuse(
      Loop first, List<Stmt> between, Loop second, List<Stmt> earlier) {
    boolean promising =
        isSimple(first)
            && isSimple(second)
            && !Collections.disjoint(
                Effects.accessedArrays(List.of(first)), Effects.accessedArrays(List.of(second)))
            && Collections.disjoint(
                Walk.assigned(first.body()), Walk.free(Jumps.joined(between, List.of(second))))
            && Collections.disjoint(Walk.assigned(second.body()), Walk.free(List.of(first)))
            && between.stream()
                .allMatch(
                    stmt ->
                        (stmt instanceof Let || stmt instanceof Alloc || stmt instanceof Check)
                            && Effects.loads(stmt).isEmpty());
    if (!promising || !refused.add(List.of(first.label(), second.label()))) {
      return null;
    }
    Nest one = plan(first);
    Nest other = one == null ? null : plan(second);
    if (one == null
        || other == null
        || !keepsOrder(one, first)
        || !isFlat(other, second)
        || one.levels().size() != other.levels().size()) {
      return null;
    }
    boolean keepsChecks = one.canFail();
    // The second loop's own guards prove nothing here: they hold only if it does not throw.
    State known = keepsChecks ? safeWithout(first, between, second) : facts().before(second);
    List<Stmt> throwing = keepsChecks ? List.of() : CertainFailures.throwFirst(first, one);
    if (known == null || throwing == null || !sameRange(one, other, known)) {
      return null;
    }
    List<Stmt> leading =
        Rewriter.statements(
            List.of(first),
            stmt -> stmt instanceof Check && !keepsChecks ? List.of() : List.of(stmt));
    Loop joined = join((Loop) leading.get(0), second, other.levels().size(), new HashMap<>());
    List<Stmt> before = Jumps.joined(throwing, between);
    List<Stmt> trial = Prove.distinct(Jumps.joined(before, List.of(joined)));
    Loop candidate = (Loop) trial.get(trial.size() - 1);
    State host = new Facts(trial, facts().before(first)).before(candidate);
    if (!(NestPlanner.plan(candidate, host, aliases().before(second)) instanceof Nest both)
        || !isNoWorse(both, one, other, candidate)) {
      return null;
    }
    for (int d = 0; d < one.levels().size(); d++) {
      decisions.fused(one.levels().get(d).loop(), other.levels().get(d).loop());
    }
    return Jumps.joined(
        before, List.of(withoutTemporaries(candidate, both, earlier, List.of(first, second))));
  }

  private @Nullable Nest plan(Loop loop) {
    return NestPlanner.plan(loop, facts().before(loop), aliases().before(loop)) instanceof Nest nest
        ? nest
        : null;
  }

  private static boolean isFlat(Nest nest, Loop source) {
    return keepsOrder(nest, source)
        && Walk.statements(List.of(source), Loop.class).size() == nest.levels().size();
  }

  /** Whether the levels are the source's first loops, in its order. */
  private static boolean keepsOrder(Nest nest, Loop source) {
    return !nest.isVouched()
        && Walk.statements(List.of(source), Loop.class).stream()
            .limit(nest.levels().size())
            .map(Loop::label)
            .toList()
            .equals(nest.levels().stream().map(level -> level.loop().label()).toList());
  }

  /**
   * What is known before the second loop, but for what the first has checked. Null unless the
   * second cannot go wrong even so: its checks may have been dropped on the strength of those.
   */
  private @Nullable State safeWithout(Loop first, List<Stmt> between, Loop second) {
    List<Stmt> later = Jumps.joined(between, List.of(second));
    boolean isPlain =
        between.stream().allMatch(Let.class::isInstance)
            && !Effects.hasChecks(later)
            && Walk.expressions(later).stream()
                .noneMatch(
                    part ->
                        part instanceof Call
                            || (part instanceof Op op
                                && op.operator().divides()
                                && op.scalar().isIntegral())
                            || (part instanceof Index place
                                && place.indices().stream().anyMatch(Walk::loads)));
    Facts early = isPlain ? new Facts(later, facts().before(first)) : null;
    return early != null
            && Access.in(second, early).stream()
                .allMatch(access -> access.state().proves(Effects.inRange(access.place())))
        ? early.before(second)
        : null;
  }

  private static boolean sameRange(Nest one, Nest other, State state) {
    return IntStream.range(0, one.levels().size())
        .allMatch(
            d -> {
              LoopFacts.Induction left = one.levels().get(d).induction();
              LoopFacts.Induction right = other.levels().get(d).induction();
              return left.form().counter().type() == right.form().counter().type()
                  && left.step().equals(right.step())
                  && left.start().equals(right.start())
                  && state.areEqual(left.trips(), right.trips());
            });
  }

  private static boolean isNoWorse(Nest both, Nest one, Nest other, Loop joined) {
    Set<Aliases.Pair> needed = new HashSet<>(both.distinctArguments());
    needed.removeAll(one.distinctArguments());
    needed.removeAll(other.distinctArguments());
    Set<Var> firstArrays = Effects.accessedArrays(one.loop().body());
    return keepsOrder(both, joined)
        && both.levels().size() == one.levels().size()
        && needed.isEmpty()
        && both.guards().size() <= other.guards().size() + (one.canFail() ? one.guards().size() : 0)
        && both.accumulators().size() == one.accumulators().size() + other.accumulators().size()
        && both.accesses().stream()
            .noneMatch(
                access ->
                    access.kind() == Access.Kind.ATOMIC && firstArrays.contains(access.array()))
        && isPointwise(fastest(other))
        && (isPointwise(fastest(one))
            ? isPointwise(fastest(both))
            : fastest(both).name().equals(fastest(one).name()) && both.canFail() == one.canFail());
  }

  private static Schedule fastest(Nest nest) {
    return new Scheduler(PlanOptions.DEFAULT).plan(nest).fastest();
  }

  private static boolean isPointwise(Schedule schedule) {
    return schedule instanceof Flat || (schedule instanceof Tiled tiled && !tiled.reuses());
  }

  /** The second nest's statements go to the ends of the first's bodies, level by level. */
  private static Loop join(Loop first, Loop second, int levels, Map<Var, Var> counters) {
    counters.put(
        Objects.requireNonNull(second.counter()).variable(),
        Objects.requireNonNull(first.counter()).variable());
    if (levels == 1) {
      List<Stmt> earlier = Jumps.withoutContinue(first.body(), first.label(), first.span());
      List<Stmt> later =
          Rewriter.rename(
              Jumps.withoutContinue(second.body(), second.label(), second.span()), counters);
      return first.withBody(forwarding(earlier, later));
    }
    int ownLast = first.body().size() - 1;
    int last = second.body().size() - 1;
    List<Stmt> body = new ArrayList<>(first.body().subList(0, ownLast));
    body.addAll(Rewriter.rename(second.body().subList(0, last), counters));
    body.add(
        join(
            (Loop) first.body().get(ownLast),
            (Loop) second.body().get(last),
            levels - 1,
            counters));
    return first.withBody(body);
  }

  /**
   * The two as one, where a reduction takes the value of the store before it from a variable. The
   * array is then only written, and a team need not wait to read it back.
   */
  private static List<Stmt> forwarding(List<Stmt> earlier, List<Stmt> later) {
    if (earlier.isEmpty()
        || !(earlier.get(earlier.size() - 1) instanceof Store last)
        || last.target().indices().stream().anyMatch(Walk::loads)
        || Walk.expressions(last.value()).contains(last.target())
        || !Walk.expressions(later).contains(last.target())
        || !Effects.writtenArrays(later).isEmpty()) {
      return Jumps.joined(earlier, later);
    }
    Code code = new Code(last.span());
    code.emit(earlier.subList(0, earlier.size() - 1));
    Expr value = code.named(last.target().array() + "_value", last.value());
    code.store(last.target(), value);
    code.emit(Rewriter.substitute(later, Map.of(last.target(), value)));
    return code.build();
  }

  private Loop withoutTemporaries(Loop joined, Nest nest, List<Stmt> earlier, List<Stmt> sources) {
    Loop loop = joined;
    for (Walked walked : Walked.in(nest, nest.levels())) {
      Var array = walked.array();
      Index place = walked.accesses().get(0).place();
      boolean temporary =
          earlier.stream().anyMatch(stmt -> stmt instanceof Alloc alloc && alloc.array() == array)
              && !nest.entry().origins().isHandle(array)
              && ScratchArrays.uses(routine.body(), array) == ScratchArrays.uses(sources, array)
              && Walk.expressions(joined.body()).stream()
                  .allMatch(
                      expr ->
                          !(expr instanceof Index index)
                              || index.array() != array
                              || index.equals(place));
      if (temporary) {
        loop = inVariable(loop, nest.innermost().loop().label(), place);
      }
    }
    return loop;
  }

  private static Loop inVariable(Loop loop, Label innermost, Index place) {
    Var value = new Var(place.array() + "_value", place.type());
    List<Stmt> assigned =
        Rewriter.statements(
            List.of(loop),
            stmt -> {
              if (stmt instanceof Loop level && level.label() == innermost) {
                List<Stmt> body = new ArrayList<>(level.body());
                long first =
                    body.stream()
                        .takeWhile(
                            own ->
                                !Walk.free(List.of(own)).contains(value)
                                    && !Effects.accessedArrays(List.of(own))
                                        .contains(place.array()))
                        .count();
                body.add((int) first, new Let(value, number(value.scalar(), 0), level.span()));
                return List.of(level.withBody(body));
              }
              return List.of(
                  stmt instanceof Store store && store.target().equals(place)
                      ? new Assign(value, store.value(), store.span())
                      : stmt);
            });
    return (Loop) Rewriter.substitute(assigned, Map.of(place, value)).get(0);
  }

  private Facts facts() {
    if (facts == null) {
      facts = new Facts(routine.body(), State.atEntry(routine));
    }
    return facts;
  }

  private Aliases aliases() {
    if (aliases == null) {
      aliases = new Aliases(routine);
    }
    return aliases;
  }
}
