package dev.gridstride.lower;

import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.op;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gridstride.api.KernelFault;
import dev.gridstride.compile.TranslatedEntry;
import dev.gridstride.compile.Translator;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Walk;
import dev.gridstride.sim.Event;
import dev.gridstride.sim.SimOptions;
import dev.gridstride.sim.Statistics;
import dev.gridstride.testing.MarkedProgram;
import dev.gridstride.testing.Snippets;
import dev.gridstride.testing.Steps;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Serial loops around kernels: what the host waits for, and what the grid's barriers do. */
final class TimeLoopsTest {
  private static final SimOptions ON_DEVICE = SimOptions.DEFAULT.withCallerSide(Stmt.Side.DEVICE);

  private static final String COUNT_DOWN =
      """
      @EntryPoint static void run(int[] fuel, int[] out, int steps) {
        for (int t = 0; t < steps; t++) {
          for (int i = 0; i < fuel.length; i++) fuel[i]--;
          for (int i = 0; i < fuel.length; i++)
            out[i] += 1000 / fuel[fuel.length - 1 - i];
          for (int i = 0; i < fuel.length; i++)
            out[i] += 1000 / fuel[i / 2];
        }
      }""";

  private static TranslatedEntry benchmark(String name) {
    return new Translator(Translator.Options.DEFAULT)
        .translate(List.of(Path.of("benchmarks/programs/java", name + ".java")))
        .translatedEntries()
        .get(0);
  }

  private static Statistics run(TranslatedEntry entry, Object... arguments) {
    Statistics statistics = new Statistics();
    entry.simulate(ON_DEVICE, statistics, arguments);
    return statistics;
  }

  private static long waits(Statistics statistics) {
    return statistics.events().stream()
        .filter(
            event ->
                event instanceof Event.Wait
                    || event instanceof Event.Peek
                    || (event instanceof Event.Copy copy
                        && copy.direction() == Event.Direction.TO_HOST))
        .count();
  }

  private static TranslatedEntry withBarriers(
      TranslatedEntry entry, Function<Stmt, List<Stmt>> instead) {
    Function<Stmt, List<Stmt>> rule =
        stmt ->
            stmt instanceof Stmt.Sync sync && sync.kind() == Stmt.SyncKind.GRID
                ? instead.apply(stmt)
                : List.of(stmt);
    List<Stmt> body =
        Rewriter.statements(
            entry.lowered().body(),
            stmt ->
                List.of(
                    stmt instanceof Launch launch
                        ? launch.withKernel(
                            launch
                                .kernel()
                                .withBody(Rewriter.statements(launch.kernel().body(), rule)))
                        : stmt));
    return entry.withLowered(entry.lowered().withBody(body));
  }

  private static void assertSteady(String program, int waits, IntFunction<Object[]> forSteps) {
    TranslatedEntry entry = benchmark(program);
    for (int steps : List.of(2, 100)) {
      Statistics resident = run(entry, forSteps.apply(steps));
      assertThat(resident.events(Event.Launch.class)).hasSize(1);
      assertThat(waits(resident)).isEqualTo(waits);
      assertThat(waits(run(Steps.apart(entry), forSteps.apply(steps)))).isEqualTo(waits);
    }
  }

  @Test
  void aHundredStepsWaitAsOftenAsTwo() {
    assertSteady("SmallGrid", 0, steps -> new Object[] {new float[9][9], new float[9][9], steps});
    assertSteady(
        "EditDistance", 1, steps -> new Object[] {new byte[steps / 2], new byte[steps / 2 - 1]});
    assertSteady("FloydWarshall", 0, steps -> new Object[] {new int[steps][steps]});
  }

  @Test
  void conjugateGradientWaitsOnceForEachIteration() {
    int n = 40;
    int[] rowStart = IntStream.rangeClosed(0, n).toArray();
    double[] diagonal = IntStream.rangeClosed(1, n).asDoubleStream().toArray();
    TranslatedEntry solver = benchmark("ConjugateGradient");
    IntToLongFunction waits =
        limit ->
            waits(run(solver, rowStart, rowStart, diagonal, diagonal, new double[n], 0.0, limit));
    assertThat(waits.applyAsLong(12) - waits.applyAsLong(2)).isEqualTo(10);
  }

  @Test
  void aTotalThatOnlyKernelsNeedCostsNoWait() {
    TranslatedEntry entry =
        Snippets.translate(
                """
                @EntryPoint static void run(float[] x) {
                  float total = 0;
                  for (float value : x) total += value;
                  float share = 1 / total;
                  for (int i = 0; i < x.length; i++) x[i] *= share;
                }""")
            .entry("run");
    float[] x = {1, 3, 4};
    assertThat(waits(run(entry, (Object) x))).isZero();
    assertThat(x).containsExactly(0.125f, 0.375f, 0.5f);
  }

  @Test
  void anExceptionInStep57KeepsItsLine() {
    TranslatedEntry entry = Snippets.translate(COUNT_DOWN).entry("run");
    int[] fuel = new int[200];
    Arrays.fill(fuel, 500);
    fuel[3] = 57;
    for (TranslatedEntry form : List.of(entry, Steps.apart(entry))) {
      run(form, fuel.clone(), new int[200], 56);
      assertThatThrownBy(() -> run(form, fuel.clone(), new int[200], 100))
          .isInstanceOf(ArithmeticException.class)
          .hasMessageEndingWith("(Snippet.java:6)");
    }
  }

  @Test
  void bothFormsGroupASumAlike() {
    TranslatedEntry entry =
        Snippets.translate(
                """
                @EntryPoint static float run(float[] x, int steps) {
                  float total = 0;
                  for (int t = 0; t < steps; t++) {
                    for (int i = 0; i < x.length; i++) total += x[i] / (t + 1);
                  }
                  return total;
                }""")
            .entry("run");
    float[] x = new float[9001];
    Random random = new Random(1);
    IntStream.range(0, x.length).forEach(i -> x[i] = (float) random.nextGaussian());
    Statistics statistics = new Statistics();
    assertThat(entry.simulate(ON_DEVICE.withMaxBlocks(2), statistics, x, 3))
        .isEqualTo(Steps.apart(entry).simulate(ON_DEVICE, new Statistics(), x, 3));
    assertThat(statistics.events(Event.Launch.class)).hasSize(1);
  }

  @Test
  void theCheckersFindAMissingOrDividedBarrier() {
    TranslatedEntry entry = benchmark("SmallGrid");
    Expr isFirst = eq(op(Operator.BLOCK_X), integer(0));
    Map<KernelFault.Kind, Function<Stmt, List<Stmt>>> faults =
        Map.of(
            KernelFault.Kind.DATA_RACE,
            barrier -> List.of(new Stmt.Sync(Stmt.SyncKind.BLOCK, barrier.span())),
            KernelFault.Kind.DEADLOCK,
            barrier -> List.of(new If(isFirst, List.of(barrier), barrier.span())),
            KernelFault.Kind.BARRIER_DIVERGENCE,
            barrier ->
                List.of(
                    new If(
                        isFirst,
                        List.of(barrier),
                        List.of(new Stmt.Sync(Stmt.SyncKind.GRID, barrier.span())),
                        barrier.span())));
    faults.forEach(
        (kind, instead) ->
            assertThatThrownBy(
                    () ->
                        run(
                            withBarriers(entry, instead),
                            new float[20][20],
                            new float[20][20],
                            kind == KernelFault.Kind.DATA_RACE ? 2 : 1))
                .isInstanceOfSatisfying(
                    KernelFault.class, fault -> assertThat(fault.kind()).isEqualTo(kind)));
  }

  @Test
  void aSolversRoundIsFourLaunchesAndItsWaitIsAnnouncedBeforeTheLast() {
    TranslatedEntry entry =
        MarkedProgram.named("ordered/SolverRounds").translate().entry("descend");
    int[] start = IntStream.rangeClosed(0, 600).map(row -> 3 * row).toArray();
    long[] b = new Random(1).longs(600).toArray();
    Statistics statistics = run(entry, start, new int[1800], b, new long[600], 1);

    assertThat(statistics.events(Event.Launch.class))
        .map(launch -> launch.kernel().name())
        .as("the clones, the product with its dot, their total, the residual, the direction")
        .hasSize(5)
        .noneMatch(name -> name.endsWith("_scalars"));
    assertThat(statistics.events(Event.Launch.class).get(3).kernel().parameters())
        .map(parameter -> parameter.variable().name())
        .contains("r", "q")
        .doesNotContain("x", "p");
    assertThat(Walk.statements(entry.lowered().body()))
        .filteredOn(
            stmt ->
                stmt instanceof Stmt.Announce
                    || stmt instanceof Stmt.Peek
                    || stmt instanceof Launch)
        .<Class<?>>map(Object::getClass)
        .endsWith(Stmt.Announce.class, Launch.class, Launch.class, Stmt.Peek.class);
  }
}
