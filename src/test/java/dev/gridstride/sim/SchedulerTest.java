package dev.gridstride.sim;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.element;
import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.not;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.wide;
import static dev.gridstride.sim.Programs.BLOCK;
import static dev.gridstride.sim.Programs.GLOBAL;
import static dev.gridstride.sim.Programs.ONE;
import static dev.gridstride.sim.Programs.THREAD;
import static dev.gridstride.sim.Programs.ZERO;
import static dev.gridstride.sim.Programs.assertClean;
import static dev.gridstride.sim.Programs.assertFault;
import static dev.gridstride.sim.Programs.at;
import static dev.gridstride.sim.Programs.ints;
import static dev.gridstride.sim.Programs.kernel;
import static dev.gridstride.sim.Programs.launch;
import static dev.gridstride.sim.Programs.launching;
import static dev.gridstride.sim.Programs.lock;
import static dev.gridstride.sim.Programs.returning;
import static dev.gridstride.sim.Programs.routine;
import static dev.gridstride.sim.Programs.run;
import static dev.gridstride.sim.Programs.spinWhile;
import static dev.gridstride.sim.Programs.unlock;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.gridstride.api.KernelFault;
import dev.gridstride.api.KernelFault.Kind;
import dev.gridstride.ir.AtomicOp;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Failure;
import dev.gridstride.ir.Helper;
import dev.gridstride.ir.Kernel;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Side;
import dev.gridstride.ir.Stmt.Space;
import dev.gridstride.ir.Stmt.WarpKind;
import dev.gridstride.ir.Var;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SchedulerTest {
  private static final SimOptions SHORT = SimOptions.DEFAULT.withStepLimit(200_000);

  private final Var a = ints("a");
  private final Var b = ints("b");

  private List<Integer> tickets(long seed) {
    Routine routine =
        launching(
            3,
            40,
            List.of(a, b),
            code ->
                code.range(
                    "k",
                    ZERO,
                    integer(2),
                    ONE,
                    (loop, k) ->
                        loop.store(
                            element(b, loop.fetch("slot", AtomicOp.ADD, element(a, ZERO), ONE)),
                            GLOBAL)));
    int[] order = new int[240];
    run(routine, SimOptions.DEFAULT.withSeed(seed), new int[1], order);
    return Arrays.stream(order).boxed().toList();
  }

  @Test
  void aSeedReplaysExactlyAndSeedsDiffer() {
    assertThat(tickets(7)).isEqualTo(tickets(7));
    List<List<Integer>> orders = LongStream.range(0, 20).mapToObj(this::tickets).toList();
    assertThat(orders).doesNotHaveDuplicates();
    assertThat(orders.stream().map(order -> order.get(0) / 40).distinct())
        .containsExactlyInAnyOrder(0, 1, 2);
    assertThat(orders)
        .as("preempted between two atomics")
        .anyMatch(order -> !order.get(0).equals(order.get(1)));
  }

  @Test
  void threadsKnowTheirPlaceInThreeDimensions() {
    Kernel kernel =
        kernel(
            List.of(a),
            code -> {
              Expr number = ZERO;
              for (String axis : List.of("Z", "Y", "X")) {
                number =
                    add(
                        mul(number, op(Operator.valueOf("GRID_DIM_" + axis))),
                        op(Operator.valueOf("BLOCK_" + axis)));
              }
              for (String axis : List.of("Z", "Y", "X")) {
                number =
                    add(
                        mul(number, op(Operator.valueOf("BLOCK_DIM_" + axis))),
                        op(Operator.valueOf("THREAD_" + axis)));
              }
              code.store(element(a, number), op(Operator.LANE));
            });
    Routine routine =
        routine(
            List.of(a),
            List.of(),
            host ->
                host.emit(
                    List.of(
                        new Stmt.Launch(
                            kernel,
                            List.of(integer(2), integer(3), integer(4)),
                            List.of(integer(5), integer(3), integer(4)),
                            ZERO,
                            List.of(a),
                            at(1)),
                        returning())));
    int[] lanes = new int[24 * 60];
    run(routine, SimOptions.DEFAULT.withCallerSide(Side.DEVICE), lanes);
    assertThat(lanes).isEqualTo(IntStream.range(0, lanes.length).map(k -> k % 60 % 32).toArray());
  }

  @Test
  void everyBlockCanWaitForAllTheOthers() {
    Routine routine =
        launching(
            40,
            2,
            List.of(a, b),
            code -> {
              code.when(
                  eq(code.fetch("arrived", AtomicOp.ADD, element(a, ZERO), ONE), integer(79)),
                  last -> last.atomic(AtomicOp.STORE, element(b, ZERO), ONE));
              spinWhile(code, true, AtomicOp.ADD, element(b, ZERO), ZERO);
            });
    assertThat(assertClean(routine, 1, 1)[0]).containsExactly(80);
  }

  @Test
  void atomicsThatChangeNothingAreNoDeadlock() {
    Routine routine =
        launching(
            6,
            2,
            List.of(a),
            code ->
                code.range(
                    "k",
                    ZERO,
                    integer(3000),
                    ONE,
                    (loop, k) -> loop.atomic(AtomicOp.MAX, element(a, ZERO), ONE)));
    assertThat(assertClean(routine, 1)[0]).containsExactly(1);
  }

  @Test
  void aLockThatIsNeverReleasedIsADeadlock() {
    assertThat(assertFault(Kind.DEADLOCK, launching(9, 33, List.of(a), code -> lock(code, a)), 1))
        .contains("waits for a[0]", "Demo.java:2");
  }

  @Test
  void aSpinWithAWrappingCounterIsStillADeadlock() {
    Routine routine =
        launching(
            1,
            2,
            List.of(a),
            code -> {
              Var rounds = code.let("rounds", ZERO);
              code.repeatWhile(
                  Const.TRUE,
                  (loop, label) -> {
                    loop.assign(rounds, op(Operator.BIT_AND, add(rounds, ONE), integer(255)));
                    loop.atomic(AtomicOp.LOAD, element(a, ZERO));
                  });
            });
    assertFault(Kind.DEADLOCK, routine, 1);
  }

  @Test
  void aBarrierUnderALockIsADeadlock() {
    Routine routine =
        launching(
            1,
            2,
            List.of(a),
            code -> {
              lock(code, a);
              code.barrier();
              unlock(code, a);
            });
    assertFault(Kind.DEADLOCK, routine, 1);
  }

  private static void forever(Code code) {
    code.repeatWhile(Const.TRUE, (loop, label) -> {});
  }

  @Test
  void endlessLoopsMeetTheStepLimit() {
    Helper helper =
        new Helper(
            "stuck", List.of(), Scalar.INT, Code.of(at(3), SchedulerTest::forever), false, at(3));
    Stmt emptyLaunch = launch(kernel(List.of(), code -> {}), 1, 1, 0, List.of());
    for (Routine routine :
        List.of(
            launching(50, 32, List.of(), SchedulerTest::forever),
            launching(
                2,
                64,
                List.of(),
                code -> code.repeatWhile(Const.TRUE, (loop, label) -> loop.barrier())),
            launching(1, 1, List.of(), code -> code.let("x", new Expr.Call(helper, List.of()))),
            launching(Integer.MAX_VALUE, 1024, List.of(), code -> {}),
            routine(List.of(), List.of(), SchedulerTest::forever),
            routine(
                List.of(),
                List.of(),
                host -> host.repeatWhile(Const.TRUE, (loop, label) -> loop.emit(emptyLaunch))))) {
      KernelFault fault = catchThrowableOfType(KernelFault.class, () -> run(routine, SHORT));
      assertThat(fault.kind()).isEqualTo(Kind.STEP_LIMIT);
      assertThat(fault).hasMessageContaining("--step-limit");
    }
  }

  @Test
  void aLoopThatCountsToABoundIsNotChargedForItsLaunches() {
    Kernel busy =
        kernel(
            List.of(),
            code -> code.range("k", ZERO, integer(1000), ONE, (loop, k) -> loop.barrier()));
    Routine routine =
        routine(
            List.of(a),
            List.of(),
            host -> {
              host.loop(
                  "row",
                  ZERO,
                  row -> Exprs.lt(Exprs.add(row, ONE), integer(5000)),
                  row -> Exprs.add(row, ONE),
                  LoopInfo.GENERATED,
                  (loop, row) -> loop.emit(launch(busy, 1, 1, 0, List.of())));
              host.emit(new Stmt.Return(List.of(), host.span()));
            });
    assertThatNoException()
        .isThrownBy(() -> run(routine, SimOptions.DEFAULT.withStepLimit(4_000_000), new int[1]));
  }

  @Test
  void theStepLimitIsForEachBlock() {
    Routine routine =
        launching(
            40,
            1,
            List.of(a),
            code ->
                code.range(
                    "k",
                    ZERO,
                    integer(100_000),
                    ONE,
                    (loop, k) -> loop.store(element(a, BLOCK), k)));
    int[] last = new int[40];
    run(routine, SHORT, last);
    assertThat(last).containsOnly(99_999);
  }

  @Test
  void onlyAHostLoopWithNoBoundIsChargedForItsLaunches() {
    Kernel busy =
        kernel(List.of(), code -> code.range("k", ZERO, integer(2000), ONE, (loop, k) -> {}));
    Stmt launch = launch(busy, 1, 1, 0, List.of());
    Routine counted =
        routine(
            List.of(),
            List.of(),
            host -> {
              host.range("step", ZERO, integer(5000), ONE, (loop, step) -> loop.emit(launch));
              host.emit(returning());
            });
    Routine open =
        routine(
            List.of(),
            List.of(),
            host -> host.repeatWhile(Const.TRUE, (loop, label) -> loop.emit(launch)));
    SimOptions options = SimOptions.DEFAULT.withStepLimit(4_000_000);
    Statistics passed = new Statistics();
    run(counted, options, passed);
    assertThat(passed.events()).hasSize(5000);
    Statistics stopped = new Statistics();
    assertThatThrownBy(() -> run(open, options, stopped)).isInstanceOf(KernelFault.class);
    assertThat(stopped.events()).hasSizeBetween(4096, 4999);
  }

  @Test
  void barriersMustBeTheSameAndReachedByAll() {
    Expr some = lt(THREAD, integer(40));
    assertThat(
            assertFault(
                Kind.BARRIER_DIVERGENCE,
                launching(
                    1, 64, List.of(), code -> code.either(some, Code::barrier, Code::barrier))))
        .contains("thread 0 of block 0 waits here", "thread 40 of block 0 waits here instead");
    assertThat(
            assertFault(
                Kind.BARRIER_DIVERGENCE,
                launching(1, 64, List.of(), code -> code.when(some, Code::barrier))))
        .contains("thread 40 of block 0 has left the kernel");
    Consumer<Code> vote = code -> code.warp("any", WarpKind.ANY, Const.TRUE, ZERO);
    assertFault(
        Kind.BARRIER_DIVERGENCE,
        launching(1, 64, List.of(), code -> code.either(some, vote, vote)));
    assertFault(
        Kind.BARRIER_DIVERGENCE,
        launching(1, 64, List.of(), code -> code.either(some, vote, Code::barrier)));
  }

  private static void fail(Code code, int line, Expr order) {
    Failure failure = new Failure(Failure.ARITHMETIC, "/ by zero", "zero", at(line));
    code.emit(List.of(new Stmt.Report(failure, cast(Scalar.LONG, order), at(line)), returning()));
  }

  private static void assertFailsAt(int line, Routine routine) {
    for (long seed : LongStream.range(0, 10).toArray()) {
      assertThatThrownBy(() -> run(routine, SimOptions.DEFAULT.withSeed(seed), new int[1]))
          .isInstanceOf(ArithmeticException.class)
          .hasMessageContaining("Demo.java:" + line);
    }
  }

  @Test
  void theFailureOfLeastOrderWinsOverLaterFaults() {
    assertFailsAt(
        8,
        launching(
            9,
            8,
            List.of(a),
            code -> {
              code.when(eq(THREAD, integer(5)), early -> fail(early, 7, GLOBAL));
              code.barrier();
              code.store(element(a, ZERO), ONE);
              code.when(eq(GLOBAL, ONE), late -> fail(late, 8, GLOBAL));
            }));
  }

  @Test
  void aThreadMayFailWhileItHoldsALock() {
    assertFailsAt(
        7,
        launching(
            9,
            8,
            List.of(a),
            code -> {
              lock(code, a);
              fail(code, 7, GLOBAL);
            }));
  }

  @Test
  void aLoopThatPollsForFailureLetsTheFailingBlockStart() {
    assertFailsAt(
        7,
        launching(
            20,
            1,
            List.of(a),
            code -> {
              code.when(eq(BLOCK, integer(19)), last -> fail(last, 7, ZERO));
              code.repeatWhile(not(op(Operator.FAILED_BEFORE, wide(1))), (loop, label) -> {});
            }));
  }

  @Test
  void launchesPastTheLimitsAreInvalid() {
    Kernel idle = kernel(List.of(), code -> {});
    Kernel tiled =
        kernel(List.of(), code -> code.array("tile", Scalar.INT, Space.SHARED, integer(8192)));
    assertThat(assertFault(Kind.INVALID_LAUNCH, launching(idle, 1, 1025, 0, List.of())))
        .contains("1025 threads");
    assertFault(Kind.INVALID_LAUNCH, launching(idle, 1, 0, 0, List.of()));
    assertFault(Kind.INVALID_LAUNCH, launching(idle, -1, 1, 0, List.of()));
    assertThat(assertFault(Kind.INVALID_LAUNCH, launching(tiled, 1, 1, 16_385, List.of())))
        .contains("49153 bytes");
    assertClean(launching(tiled, 1, 1024, 16_384, List.of()));
    assertClean(launching(idle, 0, 2000, 0, List.of()));
  }
}
