import dev.gridstride.lang.*;

// throws: an array is too short
/** Two loops have one range, or a later one is in range, only if no check fails. */
public final class FusedByItsOwnCheck {
  @EntryPoint
  public static int[] longerCopy(int n, int[] from, int[] to) {
    for (int i = 0; i < n; i++) {
      to[i] = from[i];
    }
    int[] first = new int[n];
    for (int i = 0; i < n; i++) {
      first[i] = from[i];
    }
    int[] second = new int[n];
    for (int i = 0; i < from.length; i++) {
      second[i] = from[i];
    }
    return n % 2 == 0 ? first : second;
  }

  @EntryPoint
  public static long mirroredTotal(int n, int[] values, int[] picks) {
    int[] picked = new int[n];
    for (int i = 0; i < n; i++) {
      picked[i] = values[i] + values[picks[i]];
    }
    long total = 0;
    for (int i = 0; i < n; i++) {
      total += picked[i] * values[n - 1 - i];
    }
    return total;
  }

  @Cases("longerCopy")
  static Object[][] copies() {
    return new Object[][] {{3, new int[6], new int[3]}, {3, new int[] {1, 2, 3}, new int[3]}};
  }

  @Cases("mirroredTotal")
  static Object[][] totals() {
    return new Object[][] {{400, new int[3], new int[400]}, {3, new int[] {1, 2, 3}, new int[] {2, 2, 0}}};
  }
}
