import dev.gridstride.lang.*;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Entry points to verify, and near misses whose translations stand in for wrong ones. */
class Subjects {
  enum Edge { CLAMP, WRAP }

  record View(double left, int width, Edge edge, double[] weights) {
    View {
      if (width < 0) throw new IllegalArgumentException("negative width");
    }
  }

  @EntryPoint
  static void scale(float a, float[] x, float[] y) {
    for (int i = 0; i < x.length; i++) y[i] += a * x[i];
  }

  @EntryPoint
  static int[][] product(int[][] a, int[][] b) {
    int[][] c = new int[a.length][b[0].length];
    for (int i = 0; i < a.length; i++)
      for (int j = 0; j < b[0].length; j++)
        for (int k = 0; k < b.length; k++) c[i][j] += a[i][k] * b[k][j];
    return c;
  }

  @EntryPoint
  static void flatImage(byte[] from, byte[] to, int w, int h) {
    if (from.length != w * h) throw new IllegalArgumentException("not w * h pixels");
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) to[y * w + x] = from[y * w + w - 1 - x];
  }

  @EntryPoint
  static void gather(long[] table, int[] picks, long[] out) {
    for (int i = 0; i < picks.length; i++) out[i] = table[picks[i]];
  }

  @EntryPoint
  static void sparse(int[] start, int[] columns, int[] values, int[] x, int[] y) {
    for (int row = 0; row < y.length; row++) {
      int sum = 0;
      for (int k = start[row]; k < start[row + 1]; k++) sum += values[k] * x[columns[k]];
      y[row] = sum;
    }
  }

  @EntryPoint
  static void shaped(@Shape("n + 1") int[] edges, @Shape("n, 3") int[][] out, @Shape("<=4") int[] few, int n) {
    for (int i = 0; i < n; i++) out[i][2] = edges[i + 1] - edges[i] + few.length;
  }

  @EntryPoint
  static double[] viewed(View view) {
    double[] out = new double[view.width()];
    for (int i = 0; i < out.length; i++) out[i] = view.edge() == Edge.WRAP ? view.left() : view.weights()[i];
    return out;
  }

  @EntryPoint
  static void ranged(@Range(min = 1000, max = 1003) int[] years, @Range(min = 0.1, max = 0.3) float rate) {
    if (rate < 0.1 || rate > 0.3) throw new IllegalArgumentException("rate");
    int[] days = {366, 365, 365, 365};
    for (int i = 0; i < years.length; i++) years[i] = days[years[i] - 1000];
  }

  record Book(@Range(min = Book.FIRST, max = 109) int[] lots, int fee) {
    static final int FIRST = 100;
  }

  record Shelf(Book book) {}

  @EntryPoint
  static void rangedComponent(@Range(min = 5000, max = 5001) Shelf shelf) {
    int[] lots = shelf.book().lots();
    for (int i = 0; i < lots.length; i++) {
      if (lots[i] < 100 || lots[i] > 109 || shelf.book().fee() / 2 != 2500) throw new IllegalArgumentException("lots");
      lots[i]++;
    }
  }

  @EntryPoint
  static void enumSubscript(int[] edges, int[] out) {
    for (int i = 0; i < edges.length; i++) out[i] = Edge.values()[edges[i]] == Edge.WRAP ? 1 : -1;
  }

  @EntryPoint
  static void equalLengths(int[] a, int[] b) {
    if (a.length != b.length) throw new IllegalArgumentException("lengths differ");
    for (int i = 0; i < a.length; i++) a[i] ^= b[i];
  }

  @EntryPoint
  static void tiled(int[] from, int[] to, int threads) {
    Gpu.launch(Gpu.divUp(from.length, threads), threads, () -> {
      int i = Gpu.blockIdx().x() * threads + Gpu.threadIdx().x();
      if (i < from.length) to[2 * i] = from[i];
    });
  }

  @EntryPoint
  static void picky(int[] a) {
    int digest = 17;
    for (int v : a) digest = digest * digest + v;
    if (a.length != 0 && digest != 777_777_777) throw new IllegalArgumentException("needs the digest");
    for (int i = 0; i < a.length; i++) a[i]++;
  }

  @EntryPoint
  static int endless(int n) {
    while (n * 2 != 1) n++;
    return n;
  }

  @EntryPoint
  static void endlessWithCases(int[] a) {
    while (a[0] * 2 != 1) a[0]++;
  }

  @Cases("endlessWithCases")
  static Object[][] endlessCases() {
    return new Object[][] {{new int[1]}};
  }

  @EntryPoint
  static void uncovered(int[] a) {
    if (a.length > 100) {
      for (int i = 0; i < a.length; i++) {
        a[i] = 7;
      }
    }
  }

  @Cases("uncovered")
  static Object[][] uncoveredCases() {
    return new Object[][] {{new int[3]}};
  }

  @EntryPoint
  static void copy(int[] a, int[] b) {
    for (int i = 0; i < a.length; i++) b[i] = a[i];
  }

  @EntryPoint
  static void copyWrongAtFive(int[] a, int[] b) {
    for (int i = 0; i < a.length; i++) b[i] = a[i] + (i == 5 ? 1 : 0);
  }

  @Cases("copy")
  static Object[][] copyCases() {
    return new Object[][] {{new int[2], new int[2]}, {IntStream.range(0, 5000).toArray(), new int[5000]}};
  }

  @EntryPoint
  static float sum(float[] x) {
    float sum = 0;
    for (int i = 0; i < x.length; i++) sum += x[i];
    return sum;
  }

  @EntryPoint
  static float sumWithoutTheTailOfLargeArrays(float[] x) {
    int n = x.length > 20_000 ? x.length / 4 * 4 : x.length;
    float sum = 0;
    for (int i = 0; i < n; i++) sum += x[i];
    return sum;
  }

  @EntryPoint
  static float sumFromOneThousandth(float[] x) {
    float sum = x.length > 100 ? 0.001f : 0;
    for (int i = 0; i < x.length; i++) sum += x[i];
    return sum;
  }

  @EntryPoint
  static void wave(@Range(min = -1, max = 1) double[] x) {
    for (int i = 0; i < x.length; i++) x[i] = 3 * Math.cos(x[i] + 0.1) + 1;
  }

  @EntryPoint
  static void waveOneUlpOff(double[] x) {
    for (int i = 0; i < x.length; i++) x[i] = 3 * Math.nextDown(Math.cos(x[i] + 0.1)) + 1;
  }

  @EntryPoint
  static void waveInSinglePrecision(double[] x) {
    for (int i = 0; i < x.length; i++) x[i] = 3.0 * (float) Math.cos(x[i] + 0.1) + 1;
  }

  @EntryPoint
  static void kernelSum(float[] x, @Shape("1") float[] total) {
    Gpu.launch(Gpu.divUp(x.length, 64), 64, () -> {
      int i = Gpu.blockIdx().x() * 64 + Gpu.threadIdx().x();
      float own = i < x.length ? x[i] : 0;
      float sum = Block.reduce(own + Warp.shuffleXor(own, 1), 0f, (float a, float b) -> a + b);
      if (Gpu.threadIdx().x() == 0) Atomics.atomicAdd(total, 0, sum);
    });
  }

  @EntryPoint
  static void kernelSumWithoutALane(float[] x, @Shape("1") float[] total) {
    Gpu.launch(Gpu.divUp(x.length, 64), 64, () -> {
      int i = Gpu.blockIdx().x() * 64 + Gpu.threadIdx().x();
      float own = i < x.length && i != 290 ? x[i] : 0;
      float sum = Block.reduce(own + Warp.shuffleXor(own, 1), 0f, (float a, float b) -> a + b);
      if (Gpu.threadIdx().x() == 0) Atomics.atomicAdd(total, 0, sum);
    });
  }

  @Cases("kernelSum")
  static Object[][] kernelSumCases() {
    float[] x = new float[700];
    for (int i = 0; i < x.length; i++) x[i] = 1f / (i + 1);
    return new Object[][] {{x, new float[1]}};
  }

  @EntryPoint
  static float zero(float x) {
    return -x;
  }

  @EntryPoint
  static float zeroOfTheWrongSign(float x) {
    return 0 - x;
  }

  @EntryPoint
  static float most(float[] x) {
    float most = Float.NEGATIVE_INFINITY;
    for (float v : x) most = Math.max(most, v);
    return most;
  }

  @EntryPoint
  static float mostFromZero(float[] x) {
    float most = x.length > 100 ? 0 : Float.NEGATIVE_INFINITY;
    for (float v : x) most = Math.max(most, v);
    return most;
  }

  @EntryPoint
  static float mostThatIgnoresNaN(float[] x) {
    float most = Float.NEGATIVE_INFINITY;
    for (float v : x) most = v == v ? Math.max(most, v) : most;
    return most;
  }

  @EntryPoint
  static void threshold(double x, double limit, int[] above) {
    if (Math.exp(x) > limit) above[0] = 1;
  }

  @EntryPoint
  static void thresholdOneUlpOff(double x, double limit, int[] above) {
    if (Math.nextUp(Math.nextUp(Math.exp(x))) > limit) above[0] = 1;
  }

  @Cases("threshold")
  static Object[][] thresholdCases() {
    return new Object[][] {{0.7, Math.exp(0.7), new int[1]}, {0.7, 1.0, new int[1]}};
  }

  @EntryPoint
  static int append(int[] values, int[] queue) {
    int[] tail = new int[1];
    for (@Parallel int i = 0; i < values.length; i++) queue[Atomics.atomicAdd(tail, 0, 1)[1]] = values[i];
    return tail[0];
  }

  @EntryPoint
  static int checkedAppend(int[] values, int[] queue) {
    return append(values, queue);
  }

  @EntryPoint
  static int appendNegated(int[] values, int[] queue) {
    int count = append(values, queue);
    if (count > 2) queue[2] = ~queue[2];
    return count;
  }

  @Check("checkedAppend")
  static boolean holdsEveryValue(Object[] before, Object[] after, Object result) {
    int[] values = (int[]) before[0];
    int[] queue = Arrays.copyOf((int[]) after[1], (int) result);
    Arrays.sort(values);
    Arrays.sort(queue);
    return Arrays.equals(values, queue);
  }

  @EntryPoint
  static int badlyChecked(int x) {
    return x + 1;
  }

  @Cases("badlyChecked")
  static Object[][] badlyCheckedCases() {
    return new Object[][] {{1}};
  }

  @Check("badlyChecked")
  static boolean neverHappy(Object[] before, Object[] after, Object result) {
    return result.equals(before[0]);
  }

  @EntryPoint
  static long divide(long a, int b) {
    return a / b;
  }

  @EntryPoint
  static long divideThatReturns(long a, int b) {
    return b == 0 ? 0 : a / b;
  }

  @EntryPoint
  static long divideThatRefuses(long a, int b) {
    if (b == 0) throw new IllegalArgumentException("zero");
    return a / b;
  }

  @Cases("divide")
  static Object[][] divideCases() {
    return new Object[][] {{6, 3}, {6L, 0}};
  }

  @EntryPoint
  static void ragged(int[][] m) {
    for (int i = 0; i < m.length; i++)
      for (int j = 0; j < m[i].length; j++) m[i][j]++;
  }

  @Cases("ragged")
  static Object[][] raggedCases() {
    int[] row = {1, 2};
    return new Object[][] {{new int[2][3]}, {new int[][] {row, {3}}}, {new int[][] {row, row}}};
  }

  @EntryPoint
  static void racy(int[] values, int[] bins) {
    for (@Parallel int i = 0; i < values.length; i++) bins[values[i]] = i;
  }

  static final class Counter {
    int next;
  }

  @EntryPoint
  static void twoCounters(int[] a, Counter own, Counter other) {
    for (int i = 0; i < a.length; i++) a[i] = own.next++ + other.next;
  }

  @Cases("twoCounters")
  static Object[][] twoCountersCases() {
    Counter both = new Counter();
    return new Object[][] {{new int[9], new Counter(), new Counter()}, {new int[9], both, both}};
  }
}
