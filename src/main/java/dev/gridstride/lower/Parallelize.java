package dev.gridstride.lower;

import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.not;
import static dev.gridstride.ir.Exprs.op;

import dev.gridstride.analysis.Aliases;
import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Facts;
import dev.gridstride.analysis.Jumps;
import dev.gridstride.analysis.Liveness;
import dev.gridstride.analysis.Origins;
import dev.gridstride.analysis.State;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Failure;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Span;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Spawn;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.lower.kernel.Declarations;
import dev.gridstride.lower.kernel.LowerNest;
import dev.gridstride.lower.kernel.LowerSpawn;
import dev.gridstride.lower.kernel.RankedScatter;
import dev.gridstride.lower.kernel.Site;
import dev.gridstride.lower.normalize.Cursors;
import dev.gridstride.lower.normalize.Marks;
import dev.gridstride.lower.normalize.NormalizeLoops;
import dev.gridstride.lower.normalize.OwnLabels;
import dev.gridstride.lower.normalize.PivotSweep;
import dev.gridstride.lower.normalize.Prove;
import dev.gridstride.lower.normalize.Restructured;
import dev.gridstride.lower.normalize.RowPasses;
import dev.gridstride.lower.normalize.ScratchArrays;
import dev.gridstride.lower.normalize.Searches;
import dev.gridstride.lower.normalize.Segments;
import dev.gridstride.lower.normalize.SettleFirst;
import dev.gridstride.lower.normalize.SplitRange;
import dev.gridstride.lower.normalize.UnrollCells;
import dev.gridstride.lower.normalize.Wavefronts;
import dev.gridstride.plan.account.Decisions;
import dev.gridstride.plan.account.HostRounds;
import dev.gridstride.plan.legality.KeyedCursors;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.legality.NestPlanner;
import dev.gridstride.plan.legality.Obstacle;
import dev.gridstride.plan.legality.OrderedNest;
import dev.gridstride.plan.legality.Verdict;
import dev.gridstride.plan.schedule.Cost;
import dev.gridstride.plan.schedule.Machine;
import dev.gridstride.plan.schedule.Plan;
import dev.gridstride.plan.schedule.PlanOptions;
import dev.gridstride.plan.schedule.Scheduler;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks the planner about each host loop, outermost first, and lowers the launches. */
final class Parallelize {
  /** What is known of the statements at hand: the routine's own, or a loop's rewritten form. */
  private record Known(Facts facts, Function<Stmt, Aliases.Sharing> sharing, Liveness liveness) {}

  private final Routine routine;
  private final PlanOptions options;
  private final Decisions decisions;
  private final Scheduler scheduler;
  private final BiConsumer<String, List<Stmt>> trace;
  private final Declarations declarations;
  private final Set<Aliases.Pair> distinctArguments = new LinkedHashSet<>();

  /** The loops that have been rewritten, whose parts must not be cut again. */
  private final Set<Label> split = new HashSet<>();

  private final Known whole;
  private Known known;

  /** How many of the host loops around here have a round for each element of some data. */
  private int longLoops;

  /** The innermost host loop around here, and the code just before it. */
  private record Round(Loop loop, Code before, Set<Var> lastUsed) {}

  private @Nullable Round round;

  private Parallelize(
      Routine routine,
      PlanOptions options,
      Decisions decisions,
      BiConsumer<String, List<Stmt>> trace) {
    this.routine = routine;
    this.options = options;
    this.decisions = decisions;
    this.trace = trace;
    scheduler = new Scheduler(options);
    declarations = new Declarations(routine);
    whole =
        new Known(
            new Facts(routine.body(), State.atEntry(routine)),
            new Aliases(routine)::before,
            new Liveness(routine.body()));
    known = whole;
  }

  /**
   * @param trace is shown each region after each of its passes
   */
  static Routine run(
      Routine routine,
      PlanOptions options,
      Decisions decisions,
      BiConsumer<String, List<Stmt>> trace) {
    Parallelize pass =
        new Parallelize(
            routine.withBody(Prove.distinct(routine.body())), options, decisions, trace);
    routine.body().stream()
        .map(Origins::requiredApart)
        .takeWhile(Objects::nonNull)
        .forEach(pass.distinctArguments::add);
    List<Stmt> body =
        pass.scope(
            pass.routine.body().subList(pass.distinctArguments.size(), routine.body().size()));
    return routine.withBody(
        Jumps.joined(pass.distinctArguments.stream().map(pass::requireDistinct).toList(), body));
  }

  private Stmt requireDistinct(Aliases.Pair pair) {
    Span span = routine.signature().span();
    String message =
        pair.first()
            + " and "
            + pair.second()
            + " must not be the same array: a parallel loop writes one while it uses other elements of the other";
    return new Check(
        not(op(Operator.SAME_BUFFER, pair.first(), pair.second())),
        new Failure(Failure.ILLEGAL_ARGUMENT, message, pair.first() + "_is_" + pair.second(), span),
        span);
  }

  private List<Stmt> scope(List<Stmt> body) {
    List<Stmt> lowered = new ArrayList<>();
    for (Stmt stmt : body) {
      Code host = new Code(stmt.span());
      if (stmt instanceof Loop loop) {
        loop(loop, host);
      } else if (stmt instanceof Spawn spawn) {
        decisions.explicit(spawn);
        Spawn proved = (Spawn) Prove.arithmetic(List.of(spawn), known.facts()).get(0);
        LowerSpawn.run(
            proved,
            routine.signature().methodName(),
            declarations,
            known.facts().before(spawn).origins(),
            apart(spawn),
            host);
      } else {
        host.emit(Nodes.mapBodies(stmt, this::scope));
      }
      lowered.addAll(host.build());
    }
    return lowered;
  }

  private void loop(Loop loop, Code host) {
    if (loop.info().order() == LoopInfo.Order.SERIAL && !loop.info().inSource()) {
      host.emit(withBodyLowered(loop, host));
      return;
    }
    if (Cost.isTiny(loop, known.facts()) && loop.info().order() != LoopInfo.Order.PARALLEL) {
      onHost(loop, Obstacle.because("it is too short to be worth a launch"), host);
      return;
    }
    if (launchAssumed(loop, host)) {
      return;
    }
    Verdict verdict = plan(loop);
    boolean takesTickets =
        Walk.contains(
            loop.body(), stmt -> stmt instanceof Stmt.Atomic update && update.old() != null);
    boolean restructures =
        (verdict instanceof Obstacle || takesTickets) && Restructurings.canGuard(loop);
    if (restructures && scatterByRank(loop, host)) {
      return;
    }
    if (verdict instanceof Nest nest) {
      if (!launchWithFewerAtomics(loop, nest, host)) {
        launch(loop, loop, nest, List.of(), host);
      }
    } else if (!launchRewritten(loop, SettleFirst.split(loop, known.facts()), host)
        && !launchRewritten(loop, UnrollCells.in(loop), host)
        && !(restructures
            && (reorder(loop, host)
                || launchSegments(loop, Segments.of(loop), Integer.MAX_VALUE, host)))
        && !(longLoops == 0
            && lowerInstead(loop, Searches.rewrite(loop, known.facts().before(loop)), host))) {
      onHost(loop, (Obstacle) verdict, host);
    }
  }

  private void onHost(Loop loop, Obstacle obstacle, Code host) {
    boolean isLong = HostRounds.followData(loop, known.facts());
    decisions.host(loop, obstacle);
    longLoops += isLong ? 1 : 0;
    Loop lowered = withBodyLowered(loop, host);
    longLoops -= isLong ? 1 : 0;
    HostRounds.warnings(lowered, isLong, obstacle).forEach(decisions::warn);
    host.emit(lowered);
  }

  private Loop withBodyLowered(Loop loop, Code before) {
    Round outer = round;
    round = new Round(loop, before, new HashSet<>());
    Loop lowered = loop.withBody(scope(loop.body()));
    round = outer;
    return lowered;
  }

  /** Tries the nest as it would be if nothing wrapped. */
  private boolean launchAssumed(Loop source, Code host) {
    if (Walk.contains(source.body(), Spawn.class::isInstance)) {
      return false;
    }
    Cursors.Rewritten assumed = NormalizeLoops.assuming(source, known.facts(), known.liveness());
    List<Stmt> tidied =
        assumed.loop().equals(source)
            ? List.of()
            : Prove.distinct(Tidy.run(List.of(assumed.loop())));
    if (tidied.isEmpty()
        || !(tidied.get(0) instanceof Loop loop)
        || !(NestPlanner.plan(loop, assumed.before().state(), known.sharing().apply(source))
            instanceof Nest nest)) {
      return false;
    }
    Expr condition = Const.TRUE;
    for (Stmt stmt : assumed.before().statements()) {
      if (stmt instanceof Check check) {
        condition = and(condition, check.condition());
      } else {
        host.emit(stmt);
      }
    }
    launch(
        source,
        source,
        condition.equals(Const.TRUE) ? nest : nest.behind(condition),
        assumed.after(),
        host);
    return true;
  }

  /** Tries statements that mean the same as the source: some for the host, and then a loop. */
  private boolean launchRewritten(Loop source, List<Stmt> rewritten, Code host) {
    if (rewritten.isEmpty()) {
      return false;
    }
    Loop loop = (Loop) rewritten.get(rewritten.size() - 1);
    State before = new Facts(rewritten, known.facts().before(source)).before(loop);
    if (!(NestPlanner.plan(loop, before, known.sharing().apply(source)) instanceof Nest nest)) {
      return false;
    }
    Set<Label> kept =
        Walk.statements(loop.body(), Loop.class).stream()
            .map(Loop::label)
            .collect(Collectors.toSet());
    Walk.statements(source.body(), Loop.class).stream()
        .filter(inner -> !kept.contains(inner.label()))
        .forEach(decisions::unrolled);
    host.emit(rewritten.subList(0, rewritten.size() - 1));
    launch(source, loop, nest, List.of(), host);
    return true;
  }

  /** Updates that the planner made atomic may keep to their iteration's segment. */
  private boolean launchWithFewerAtomics(Loop source, Nest nest, Code host) {
    int made = atomics(nest.loop());
    return made > atomics(source)
        && Restructurings.canGuard(source)
        && launchSegments(source, Segments.chained(source), made - 1, host);
  }

  private static int atomics(Loop loop) {
    return Walk.statements(loop.body(), Stmt.Atomic.class).size();
  }

  private boolean launchSegments(Loop source, List<Segments> forms, int mostAtomics, Code host) {
    Aliases.Sharing sharing = known.sharing().apply(source).allByProgram();
    for (Segments form : forms) {
      List<Stmt> all = Jumps.joined(form.before(), List.of(form.loop()));
      State before = new Facts(all, known.facts().before(source)).before(form.loop());
      if (NestPlanner.plan(form.loop(), before, sharing) instanceof Nest nest
          && atomics(nest.loop()) <= mostAtomics) {
        host.emit(form.before());
        // Behind the guards, since a loop that throws may have no other end.
        lowerInstead(source, form.testIf(nest.allGuards()), host);
        Expr apart = Restructurings.areApart(source, form.sources(), sharing, nest.apart());
        Expr condition = and(form.condition(), apart);
        launch(
            source,
            source,
            condition.equals(Const.TRUE) ? nest : nest.behind(condition),
            List.of(),
            host);
        return true;
      }
    }
    return false;
  }

  /** Tries the rewrites of a loop whose iterations do depend on each other. */
  private boolean reorder(Loop loop, Code host) {
    State before = known.facts().before(loop);
    OrderedNest sweep = OrderedNest.of(loop, before);
    if (sweep != null
        && take(
            loop,
            PivotSweep.rewrite(sweep, round == null || !known.equals(whole) ? null : round.loop()),
            host)) {
      return true;
    }
    OrderedNest table = sweep == null ? null : OrderedNest.of(loop, before);
    List<Restructured> others = new ArrayList<>();
    Optional.ofNullable(table).map(Wavefronts::rewrite).ifPresent(others::add);
    if (!split.contains(loop.label())) {
      others.addAll(SplitRange.candidates(loop, before));
    }
    return !others.isEmpty()
        && !hasKernel(loop)
        && others.stream().anyMatch(other -> take(loop, other, host));
  }

  private boolean take(Loop loop, @Nullable Restructured better, Code host) {
    if (better == null || !Restructurings.isParallel(better, known.facts().before(loop))) {
      return false;
    }
    split.add(loop.label());
    if (round != null) {
      round.before().emit(better.earlier());
    }
    decisions.restructured(loop, better.strategy(), better.reason(), better.replaced());
    return lowerApart(loop, better.guard(), inOrder -> better.statements(), host);
  }

  private boolean hasKernel(Loop outer) {
    return Walk.statements(outer.body(), Loop.class).stream()
        .anyMatch(inner -> !Cost.isTiny(inner, known.facts()) && plan(inner) instanceof Nest);
  }

  private boolean scatterByRank(Loop loop, Code host) {
    KeyedCursors keyed = KeyedCursors.in(loop, known.facts().before(loop));
    KeyedCursors.Extent extent =
        keyed == null
            ? null
            : KeyedCursors.Extent.of(loop, known.facts().before(loop), Machine.MOST_NARROW);
    if (keyed == null || extent == null) {
      return false;
    }
    Loop map = (Loop) Prove.distinct(List.of(Marks.vouched(loop.withBody(keyed.ranked())))).get(0);
    if (!(NestPlanner.plan(map, extent.host(), Aliases.Sharing.NONE) instanceof Nest nest)
        || !nest.scans().isEmpty()) {
      return false;
    }
    decisions.restructured(
        loop,
        "stable ranked scatter",
        "its iterations are independent once each has been given its value of `"
            + keyed.cursors()
            + "`, in Java's order",
        List.of());
    if (RankedScatter.isStaged(loop, keyed, options.machine())) {
      decisions.ownKernel(loop);
    }
    return lowerApart(
        loop,
        extent.guard(),
        inOrder ->
            RankedScatter.write(loop, keyed, extent.trips(), inOrder, site(loop, (a, b) -> true)),
        host);
  }

  private boolean lowerApart(
      Loop source, Expr guard, Function<Var, List<Stmt>> rewritten, Code host) {
    List<Stmt> guarded =
        Restructurings.guarded(source, guard, rewritten, known.sharing().apply(source));
    return lowerInstead(source, guarded, Aliases.Sharing.NONE, host);
  }

  /** Lowers statements that mean the same as the source and bind no array, if there are any. */
  private boolean lowerInstead(Loop source, List<Stmt> rewritten, Code host) {
    return lowerInstead(source, rewritten, known.sharing().apply(source), host);
  }

  private boolean lowerInstead(
      Loop source, List<Stmt> rewritten, Aliases.Sharing sharing, Code host) {
    if (rewritten.isEmpty()) {
      return false;
    }
    Known outer = known;

    known =
        new Known(
            new Facts(rewritten, outer.facts().before(source)),
            stmt -> sharing,
            new Liveness(rewritten, outer.liveness().after(source)));
    host.emit(new Block(new Label("scope"), scope(rewritten), source.span()));
    known = outer;
    return true;
  }

  private void launch(Loop source, Loop fallback, Nest planned, List<Stmt> after, Code host) {
    Nest nest = RowPasses.joined(OwnLabels.in(planned), known.sharing().apply(source), decisions);
    distinctArguments.addAll(nest.distinctArguments());
    Plan plan = scheduler.plan(nest);
    BiPredicate<Var, Var> apart =
        apart(source).or((a, b) -> nest.apart().contains(new Aliases.Pair(a, b)));
    decisions.kernel(plan, LowerNest.run(fallback, plan, after, site(source, apart), host));
    if (round != null) {
      round.lastUsed().clear();
      round.lastUsed().addAll(Effects.accessedArrays(nest.loop().body()));
    }
  }

  private Site site(Loop source, BiPredicate<Var, Var> apart) {
    Stmt.Let counter = round == null ? null : round.loop().counter();
    return new Site(
        routine.signature().methodName(),
        options,
        declarations,
        apart,
        known.liveness().after(source),
        round == null
            ? null
            : new Site.Round(
                counter == null ? null : counter.variable(),
                round.before(),
                Set.copyOf(round.lastUsed())),
        trace);
  }

  private Verdict plan(Loop loop) {
    Facts facts = known.facts();
    Aliases.Sharing sharing = known.sharing().apply(loop);
    Verdict verdict = NestPlanner.plan(loop, facts.before(loop), sharing);
    boolean sharesScratch = !(verdict instanceof Nest nest) || nest.isVouched();
    if (!sharesScratch || Counted.of(loop) == null || !known.equals(whole)) {
      return verdict;
    }
    ScratchArrays.Privatised own = new ScratchArrays(routine.body(), facts).privatise(loop);
    State host = facts.before(loop).assuming(own.condition());
    if (!own.loop().equals(loop)
        && NestPlanner.plan(own.loop(), host, sharing) instanceof Nest nest) {
      return own.condition().equals(Const.TRUE) ? nest : nest.behind(own.condition());
    }
    return verdict;
  }

  private BiPredicate<Var, Var> apart(Stmt launch) {
    Aliases.Sharing sharing = known.sharing().apply(launch);
    return (a, b) ->
        !sharing.byProgram(a, b) && distinctArguments.containsAll(sharing.byCaller(a, b));
  }
}
