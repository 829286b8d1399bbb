package dev.gridstride.lower.host;

import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.divUp;
import static dev.gridstride.ir.Exprs.fasterIf;
import static dev.gridstride.ir.Exprs.gt;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.le;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.max;
import static dev.gridstride.ir.Exprs.min;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.wide;

import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Liveness;
import dev.gridstride.analysis.Origins;
import dev.gridstride.analysis.Registers;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Length;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Kernel;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Span;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Alloc;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Peek;
import dev.gridstride.ir.Stmt.Report;
import dev.gridstride.ir.Stmt.Transfer;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.plan.account.Decisions;
import dev.gridstride.plan.schedule.Machine;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Gives a host loop of short launches a second form: one kernel that stays on the GPU for all its
 * steps, since a barrier over the grid costs a third of a launch. Both forms run the same
 * statements in the same groups, and so give the same results.
 *
 * <pre>
 * for (t = 0; t &lt; steps; t++) {      rehearse the loop without its launches
 *   launch(from, to);                if (every step is short, and none needs the host) launch it whole
 *   swap(from, to);                  if (the GPU took it) replay the swaps
 * }                                  else the loop as it was
 * </pre>
 */
public final class ResidentLoops {
  private static final int MOST_STEPS_OF_A_FULL_BLOCK = 3;
  private static final int MOST_HELD_BY_A_FULL_BLOCK = 24;
  private static final int MOST_LAUNCHES = 16;
  private static final int MOST_SHARED_BYTES = 32 * 1024;

  private final Routine routine;
  private final Machine.Steps tuning;
  private final Decisions decisions;
  private final Liveness liveness;
  private final Origins origins;

  private ResidentLoops(Routine routine, Machine machine, Decisions decisions) {
    this.routine = routine;
    this.tuning = machine.steps();
    this.decisions = decisions;
    liveness = new Liveness(routine.body());
    origins = new Origins(routine.body());
  }

  public static Routine run(Routine routine, Machine machine, Decisions decisions) {
    ResidentLoops pass = new ResidentLoops(routine, machine, decisions);
    return routine.withBody(
        Rewriter.statements(
            routine.body(), stmt -> stmt instanceof Loop loop ? pass.loop(loop) : List.of(stmt)));
  }

  private List<Stmt> loop(Loop loop) {
    List<Launch> launches = Walk.statements(loop.body(), Launch.class);
    Counted form = Counted.of(loop);
    if (launches.isEmpty()
        || launches.size() > MOST_LAUNCHES
        || !decisions.mayReside(loop)
        || (form != null
            && form.constantTrips().orElse(Long.MAX_VALUE) < tuning.leastResidentSteps())
        || !launches.stream()
            .allMatch(
                one ->
                    decisions.isNest(one.span())
                        && !one.kernel().isResident()
                        && Steps.canBeStep(one))) {
      return List.of(loop);
    }
    try {
      List<Stmt> both = Code.of(loop.span(), host -> write(loop, launches, host));
      decisions.resident(loop);
      return List.of(new Block(new Label("scope"), both, loop.span()));
    } catch (Unsuited stays) {
      return List.of(loop);
    }
  }

  private void write(Loop source, List<Launch> launches, Code host) {
    Set<Var> liveAfter = liveness.after(source);
    Set<Var> liveAtEntry = new Liveness(List.of(source), liveAfter).atStart();
    SwappedArrays swapped = new SwappedArrays(source, liveAtEntry);
    Loop loop = steady(source, swapped);
    Foresight foresight = new Foresight(loop, routine.fastMath());
    Handover handover = new Handover(source, liveAfter, swapped, foresight);
    ResidentKernel kernel =
        new ResidentKernel(loop, liveAtEntry, swapped, foresight, handover, origins);

    boolean waits =
        Walk.contains(source.body(), Peek.class::isInstance)
            || launches.stream().anyMatch(one -> reports(one.kernel().body()));
    // A caller whose work is only enqueued must not find that it now waits.
    Unsuited.unless(waits || !(handover.isNeeded() || reports(kernel.body())));

    Foresight.Findings found =
        new Foresight.Findings(
            new Var("fits", Scalar.BOOLEAN),
            new Var("widest", Scalar.LONG),
            new Var("longest", Scalar.LONG),
            new LinkedHashMap<>());
    List<Stmt> rehearsal = foresight.rehearsal(found, liveAtEntry);
    host.note(
        "Rehearse the loop without its kernels. If its steps are short, one kernel runs them all.");
    Expr suits = and(swapped.haveOneShape(), kernel.needs());
    host.declare(found.fits(), suits);
    host.declare(found.widest(), wide(0));
    host.declare(found.longest(), wide(0));
    found.rooms().values().forEach(room -> host.declare(room, wide(0)));
    host.when(suits.equals(Const.TRUE) ? Const.TRUE : found.fits(), code -> code.emit(rehearsal));
    Var resident =
        host.let(
            "resident",
            and(
                and(
                    found.fits(),
                    and(
                        gt(found.widest(), integer(0)),
                        lt(found.widest(), integer(Machine.MOST_NARROW)))),
                fasterIf(le(found.longest(), integer(tuning.mostResidentIterations())))));
    if (handover.isNeeded()) {
      host.emit(handover.allocation(loop.span()));
    }
    host.when(resident, code -> launch(loop, launches, kernel, found, code));
    host.either(
        and(resident, op(Operator.RESIDED)),
        code -> handover.read(exit -> deliveries(source, exit), replay(foresight, liveAfter), code),
        code -> code.emit(source));
  }

  private static boolean reports(List<Stmt> body) {
    return Walk.contains(body, Report.class::isInstance);
  }

  /** The loop with sizes and alignments that need no array variable followed. */
  private static Loop steady(Loop loop, SwappedArrays swapped) {
    Map<Expr, Expr> sizes = new HashMap<>();
    List<Stmt> named =
        Rewriter.statements(
            List.of(loop),
            stmt -> {
              Code code = new Code(stmt.span());
              if (stmt instanceof Alloc alloc) {
                for (int d = 0; d < alloc.sizes().size(); d++) {
                  Var size =
                      (Var)
                          sizes.computeIfAbsent(
                              new Length(alloc.array(), d),
                              key -> new Var(alloc.array() + "_len", Scalar.INT));
                  code.declare(size, cast(Scalar.INT, alloc.sizes().get(d)));
                }
              }
              code.emit(stmt);
              return code.build();
            });
    List<Stmt> plain = withoutFitfulVectors(Rewriter.substitute(named, sizes));
    List<Stmt> steady = Rewriter.expressions(plain, node -> Tidy.simplify(swapped.steady(node)));
    return (Loop)
        Rewriter.statements(
                steady,
                stmt ->
                    stmt instanceof If choice && choice.condition().equals(Const.FALSE)
                        ? List.of(new Block(new Label("scope"), choice.otherwise(), choice.span()))
                        : List.of(stmt))
            .get(0);
  }

  /** Vectors that are aligned only in some steps make those no faster, as their threads are few. */
  private static List<Stmt> withoutFitfulVectors(List<Stmt> loop) {
    Set<Var> varying = Walk.assigned(loop);
    Walk.statements(loop, Let.class).stream()
        .filter(let -> let.value() != null && Walk.mentions(let.value(), varying))
        .forEach(let -> varying.add(let.variable()));
    Predicate<Expr> isFitful =
        part ->
            part instanceof Op op
                && op.operator() == Operator.BIT_AND
                && Walk.mentions(op, varying);
    Predicate<Expr> isAligned = part -> part instanceof Op op && op.operator() == Operator.ALIGNED;
    return Rewriter.statements(
        loop,
        stmt ->
            List.of(
                stmt instanceof If choice && Walk.contains(choice.condition(), isFitful)
                    ? Nodes.mapExpressions(
                        choice,
                        test ->
                            Rewriter.expressions(
                                test, part -> isAligned.test(part) ? Const.FALSE : part))
                    : stmt));
  }

  private static List<Stmt> replay(Foresight foresight, Set<Var> liveAfter) {
    List<Stmt> replay = Tidy.run(foresight.replay());
    return Collections.disjoint(Walk.carried(replay), liveAfter) ? List.of() : replay;
  }

  /** The copies to the caller that come just before a return. */
  private static List<Stmt> deliveries(Loop loop, Stmt exit) {
    for (Stmt holder : Walk.statements(List.of(loop))) {
      for (List<Stmt> body : Nodes.bodies(holder)) {
        if (body.contains(exit)) {
          return body.stream()
              .filter(stmt -> stmt instanceof Transfer copy && copy.side() == Stmt.Side.CALLER)
              .toList();
        }
      }
    }
    return List.of();
  }

  private void launch(
      Loop loop,
      List<Launch> launches,
      ResidentKernel resident,
      Foresight.Findings found,
      Code host) {
    Span span = loop.span();
    Map<Var, Var> workspaces = new HashMap<>();
    found
        .rooms()
        .forEach(
            (array, room) ->
                workspaces.put(
                    array, host.array(array.name(), array.scalar(), Stmt.Space.HEAP, room)));
    Map<Expr, Kernel.Parameter> arguments = resident.arguments();
    List<Expr> args =
        arguments.keySet().stream()
            .map(argument -> Rewriter.substitute(argument, workspaces))
            .toList();
    List<Expr> fixed =
        launches.stream()
            .filter(one -> !Steps.strides(one))
            .map(one -> one.block().get(0))
            .distinct()
            .toList();
    Unsuited.unless(fixed.size() <= 1);
    // Many steps, or large ones, keep more values at hand than a full block has registers for.
    boolean isLarge =
        launches.size() > MOST_STEPS_OF_A_FULL_BLOCK
            || Registers.held(resident.body()) > MOST_HELD_BY_A_FULL_BLOCK;
    int roomy = Math.max(2 * Machine.WARP, tuning.mostResidentBlock() / (isLarge ? 2 : 1));
    int most = fixed.isEmpty() ? roomy : (int) ((Const) fixed.get(0)).bits();
    // A block on each multiprocessor, since with more the barrier costs more.
    Expr warps = divUp(found.widest(), integer(Machine.WARP * tuning.multiprocessors()));
    Expr threads =
        fixed.isEmpty()
            ? host.let(
                "threads",
                cast(
                    Scalar.INT,
                    min(mul(max(warps, integer(2)), integer(Machine.WARP)), integer(most))))
            : integer(most);
    Kernel kernel =
        new Kernel(
            routine.signature().methodName() + "_resident",
            "All the loop's steps, with a barrier over the grid after each.",
            List.copyOf(arguments.values()),
            resident.body(),
            most,
            1,
            span);
    long sharedBytes =
        resident.body().stream()
            .filter(Steps::isShared)
            .mapToLong(
                stmt ->
                    ((Const) Steps.elements((Alloc) stmt)).bits()
                        * ((Alloc) stmt).array().scalar().bytes())
            .sum();
    Unsuited.unless(
        kernel.isResident()
            && sharedBytes <= MOST_SHARED_BYTES
            && kernel.parameterBytes() <= Kernel.PORTABLE_PARAMETER_BYTES);
    KernelTerms.launch(
        kernel, op(Operator.GRID_BLOCKS, found.widest(), threads), threads, args, host);
  }
}
