package dev.gridstride;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.gridstride.compile.TranslatedEntry;
import dev.gridstride.compile.Translator;
import dev.gridstride.ir.Stmt;
import dev.gridstride.sim.Counters;
import dev.gridstride.sim.Event;
import dev.gridstride.sim.SimOptions;
import dev.gridstride.sim.Statistics;
import dev.gridstride.testing.Steps;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Holds each benchmark program to what makes it fast, as the simulator counts it at the least sizes
 * that take its fast kernels. No timing in CI could show that.
 */
@Execution(ExecutionMode.CONCURRENT)
final class BudgetsTest {
  private static final Path PROGRAMS = Path.of("benchmarks/programs");
  private static final int SECTOR_BYTES = 32;

  /** At the sizes that are timed, each of their steps is a launch. */
  private static final Set<String> LONG_STEPS = Set.of("Heat3d", "Life");

  /**
   * The most that a call may take.
   *
   * @param waits the times that the host waits for the device, or copies to it
   * @param traffic the sectors that its warps ask for, over those that its arguments fill
   * @param leastThreads of its widest launch
   */
  private record Budget(
      String program,
      int launches,
      int waits,
      double traffic,
      int leastThreads,
      List<Object> arguments) {
    Budget(
        String program,
        int launches,
        int waits,
        double traffic,
        int leastThreads,
        Object... arguments) {
      this(program, launches, waits, traffic, leastThreads, List.of(arguments));
    }
  }

  private static List<Budget> budgets() {
    Random random = new Random(1);
    int[] rowStart = new int[2001];
    for (int row = 0; row < 2000; row++) {
      rowStart[row + 1] =
          rowStart[row] + (int) Math.min(3000, 4 * Math.pow(random.nextDouble(), -1 / 1.3));
    }
    int entries = rowStart[2000];
    int[] band = IntStream.rangeClosed(0, 2048).map(row -> 5 * row).toArray();
    int[] diagonals =
        IntStream.range(0, 5 * 2048).map(k -> Math.floorMod(k / 5 + k % 5 - 2, 2048)).toArray();
    double[] poisson =
        IntStream.range(0, 5 * 2048).mapToDouble(k -> k % 5 == 2 ? 4.01 : -1).toArray();
    return List.of(
        new Budget("Grey", 1, 0, 2.0, 1024, bytes(3 << 14), bytes(1 << 14)),
        new Budget("BoxBlur", 1, 0, 3.3, 8000, floats(256, 512), floats(256, 512)),
        new Budget("Gaussian", 2, 0, 4.8, 8000, floats(256, 512), floats(9), floats(256, 512)),
        new Budget("Convolve7", 1, 0, 40, 16384, floats(262, 518), floats(7, 7), floats(256, 512)),
        new Budget("Median", 1, 0, 4.3, 4096, bytes(130, 1040), bytes(130, 1040)),
        new Budget("Sobel", 1, 0, 3.5, 2048, bytes(130 * 1040), bytes(130 * 1040), 1040, 130),
        new Budget("Heat3d", 2, 0, 8.3, 16384, floats(58, 58, 58), floats(58, 58, 58), 0.1f, 2),
        new Budget("Heat3d", 2, 0, 8.3, 8000, floats(56, 56, 56), floats(56, 56, 56), 0.1f, 2),
        new Budget("Life", 2, 1, 14.5, 4096, bytes(130, 1040), 2),
        new Budget("SmallGrid", 1, 0, 30, 768, floats(34, 34), floats(34, 34), 10),
        new Budget("Softmax", 1, 0, 1.1, 2048, floats(32, 1024), floats(32, 1024)),
        new Budget(
            "LayerNorm",
            1,
            0,
            2.2,
            2048,
            floats(32, 1024),
            floats(1024),
            floats(1024),
            floats(32, 1024)),
        new Budget(
            "Attention",
            3,
            0,
            52,
            8192,
            floats(2, 128, 32),
            floats(2, 128, 32),
            floats(2, 128, 32),
            floats(2, 128, 32)),
        new Budget(
            "Linear",
            1,
            0,
            6.6,
            2048,
            floats(256, 16),
            floats(128, 16),
            floats(128),
            floats(256, 128)),
        new Budget(
            "BatchedMatMul",
            1,
            0,
            12.5,
            8192,
            floats(512, 16, 16),
            floats(512, 16, 16),
            floats(512, 16, 16)),
        new Budget(
            "ConvLayer",
            1,
            0,
            5.6,
            8192,
            floats(2, 2, 32, 32),
            floats(64, 2, 3, 3),
            floats(2, 64, 32, 32)),
        new Budget("NBody", 1, 0, 6.0, 512, floats(500, 3), floats(500), floats(500, 3)),
        new Budget(
            "BlackScholes",
            1,
            0,
            2.5,
            4096,
            doubles(4096),
            doubles(4096),
            doubles(4096),
            0.02,
            0.3,
            doubles(4096),
            doubles(4096)),
        new Budget("KMeans", 3, 1, 11.7, 8192, floats(8192, 8), floats(32, 8), new int[8192], 1),
        new Budget(
            "Nearest",
            1,
            0,
            4.6,
            8192,
            floats(8192, 8),
            floats(64, 8),
            new int[8192],
            floats(8192)),
        new Budget("Covariance", 2, 0, 8.6, 4096, doubles(32, 256), doubles(256, 256)),
        new Budget("Draws", 1, 0, 1.1, 16384, new float[1 << 16], 7),
        new Budget("Sorts", 12, 0, 21.1, 2048, new Random(1).ints(1 << 15).toArray()),
        new Budget("Transforms", 1, 0, 2.1, 4096, floats(64, 1024), floats(64, 1024)),
        new Budget("Lu", 255, 1, 128, 512, doubles(64, 64), new int[64]),
        new Budget("Fft", 2, 1, 19.7, 1024, floats(8, 1024, 2), floats(8, 1024, 2)),
        new Budget(
            "SparseMatVec",
            1,
            1,
            7.4,
            1024,
            rowStart,
            random.ints(entries, 0, 2000).toArray(),
            floats(entries),
            floats(2000),
            floats(2000)),
        new Budget(
            "ConjugateGradient",
            22,
            6,
            25.2,
            1024,
            band,
            diagonals,
            poisson,
            doubles(2048),
            doubles(2048),
            1e-9,
            5),
        new Budget(
            "PageRank",
            8,
            1,
            26,
            1024,
            random.ints(8192, 0, 512).toArray(),
            random.ints(8192, 0, 512).toArray(),
            doubles(512),
            3),
        new Budget(
            "GroupSum",
            2,
            1,
            1.2,
            2048,
            random.ints(1 << 15, 0, 100).toArray(),
            doubles(1 << 15),
            doubles(100)),
        new Budget("FloydWarshall", 1, 0, 88, 128, filled(int.class, 32, 32)),
        new Budget("EditDistance", 1, 1, 1955, 192, bytes(150), bytes(150)),
        new Budget("EditTable", 3, 1, 7300, 64, bytes(100), bytes(100)),
        new Budget(
            "CountingSort",
            7,
            2,
            14.8,
            1024,
            random.ints(1 << 13, 0, 1000).toArray(),
            floats(1 << 13),
            1000,
            floats(1 << 13)),
        new Budget("RadixSort", 28, 5, 92, 1024, random.ints(1 << 13, 0, 1 << 30).toArray()),
        new Budget(
            "SummedArea",
            3,
            0,
            3.0,
            4096,
            filled(int.class, 256, 256),
            filled(int.class, 256, 256)),
        new Budget("RowSums", 1, 0, 2.1, 4096, floats(4096, 8), floats(4096)),
        new Budget("RowSums", 2, 0, 1.2, 2048, floats(2, 50_000), floats(2)),
        new Budget("RowMaxima", 1, 0, 1.3, 2048, floats(256, 100), floats(256)),
        new Budget("RowScans", 1, 0, 2.2, 2048, floats(2048, 8), floats(2048, 8)),
        new Budget("RowScans", 2, 0, 1.7, 1024, floats(1, 50_000), floats(1, 50_000)),
        new Budget("Softmax", 3, 0, 2.8, 1024, floats(1, 50_000), floats(1, 50_000)));
  }

  @TestFactory
  Stream<DynamicTest> eachProgramKeepsToItsBudget() {
    return budgets().stream().map(budget -> dynamicTest(budget.program(), () -> check(budget)));
  }

  @Test
  void everyProgramHasABudget() throws IOException {
    assertThat(budgets())
        .map(budget -> budget.program() + ".java")
        .hasSameElementsAs(sources().stream().map(file -> file.getFileName().toString()).toList());
  }

  private static List<Path> sources() throws IOException {
    try (Stream<Path> files = Files.walk(PROGRAMS)) {
      return files
          .filter(file -> file.toString().endsWith(".java") && !file.startsWith(CliffsTest.PAIRS))
          .toList();
    }
  }

  private static Path source(String program) throws IOException {
    return sources().stream()
        .filter(file -> file.endsWith(program + ".java"))
        .findFirst()
        .orElseThrow();
  }

  private static void check(Budget budget) throws IOException {
    TranslatedEntry entry =
        new Translator(Translator.Options.DEFAULT)
            .translate(List.of(source(budget.program())))
            .translatedEntries()
            .get(0);
    Statistics statistics = new Statistics();
    (LONG_STEPS.contains(budget.program()) ? Steps.apart(entry) : entry)
        .simulate(
            SimOptions.DEFAULT
                .withCallerSide(Stmt.Side.DEVICE)
                .withCheckers(false)
                .withCounters(true),
            statistics,
            budget.arguments().toArray());
    List<Event.Launch> launches = statistics.events(Event.Launch.class);
    long waits = statistics.events().stream().filter(BudgetsTest::crossesTheBus).count();
    double sectors = statistics.counters().stream().mapToLong(Counters::globalTransactions).sum();
    double traffic = sectors * SECTOR_BYTES / bytesOf(budget.arguments().toArray());
    long threads =
        launches.stream()
            .mapToLong(launch -> launch.blocks() * launch.threadsPerBlock())
            .max()
            .orElse(0);
    assertThat(launches).as("launches").hasSizeLessThanOrEqualTo(budget.launches());
    assertThat(waits).as("waits").isLessThanOrEqualTo(budget.waits());
    assertThat(traffic).as("traffic").isLessThanOrEqualTo(budget.traffic());
    assertThat(threads).as("threads").isGreaterThanOrEqualTo(budget.leastThreads());
  }

  private static boolean crossesTheBus(Event event) {
    return event instanceof Event.Wait
        || event instanceof Event.Peek
        || (event instanceof Event.Copy copy && copy.direction() != Event.Direction.WITHIN_DEVICE);
  }

  private static long bytesOf(Object value) {
    if (value instanceof Object[] parts) {
      return Arrays.stream(parts).mapToLong(BudgetsTest::bytesOf).sum();
    }
    int each = value instanceof byte[] ? 1 : value instanceof double[] ? 8 : 4;
    return value.getClass().isArray() ? (long) each * Array.getLength(value) : 0;
  }

  private static Object bytes(int... sizes) {
    return filled(byte.class, sizes);
  }

  static Object floats(int... sizes) {
    return filled(float.class, sizes);
  }

  private static Object doubles(int... sizes) {
    return filled(double.class, sizes);
  }

  private static Object filled(Class<?> element, int... sizes) {
    Object array = Array.newInstance(element, sizes);
    fill(array, new Random(Arrays.hashCode(sizes)));
    return array;
  }

  private static void fill(Object array, Random random) {
    for (int k = 0; k < Array.getLength(array); k++) {
      if (array instanceof Object[] rows) {
        fill(rows[k], random);
      } else {
        Array.setByte(array, k, (byte) (1 + random.nextInt(99)));
      }
    }
  }
}
