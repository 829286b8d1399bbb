import dev.gridstride.lang.*;
import java.util.Arrays;
import java.util.Random;

// throws: an offset is missing, or lies outside the values
/** Loops that write stretches of an array, whose ends come from the data. */
public final class Segments {
  @EntryPoint
  public static void rowNumbers(int[] a, int[] start, int rows) {
    for (int row = 0; row < rows; row++) { //: strategy per row
      for (int k = start[row]; k < start[row + 1]; k++) {
        a[k] = a[k] * 3 + row;
      }
    }
  }

  @EntryPoint
  public static void addedBackwards(int[] a, int[] start, int rows) {
    for (int row = rows - 1; row >= 0; row--) { //: strategy per row
      for (int k = start[row + 1] - 1; k >= start[row]; k--) {
        a[k] += row;
      }
    }
  }

  @EntryPoint
  public static void centred(int[] a, int[] start, int rows) {
    for (int row = 1; row <= rows; row++) { //: parallel
      int from = start[row - 1];
      int to = start[row];
      int most = Integer.MIN_VALUE;
      for (int k = from; k < to; k++) {
        most = Math.max(most, a[k]);
      }
      for (int k = from; k < to; k++) {
        a[k] = most - a[k];
      }
    }
  }

  @EntryPoint
  public static void runningTotals(int[] a, int[] start, int rows) {
    for (int row = 0; row < rows; row++) { //: parallel
      for (int k = start[row] + 1; k < start[row + 1]; k++) {
        a[k] += a[k - 1];
      }
      for (int k = start[row]; k < start[row + 1]; k++) {
        a[k] ^= row;
      }
    }
  }

  @EntryPoint
  public static void reversed(int[] a, int[] start, int rows) {
    for (int row = 0; row < rows; row++) { //: parallel
      for (int i = start[row], j = start[row + 1] - 1; i < j; i++, j--) {
        int kept = a[i];
        a[i] = a[j];
        a[j] = kept;
      }
    }
  }

  @EntryPoint
  public static void filled(int[] a, int[] start, int rows) {
    for (int row = 0; row < rows; row++) { //: parallel
      Arrays.fill(a, start[row], start[row + 1], row);
    }
  }

  @EntryPoint
  public static void byEnds(int[] a, int[] end, int rows) {
    for (int row = 0; row < rows; row++) { //: parallel
      int from = row == 0 ? 0 : end[row - 1];
      for (int k = from; k < end[row]; k++) {
        a[k] = a[k] * 3 + row;
      }
    }
  }

  @EntryPoint
  public static void triples(int[] a, int[] start, int rows) {
    for (int row = 0; row < rows; row++) { //: parallel
      for (int k = start[row]; k < start[row + 1]; k++) {
        for (int c = 0; c < 3; c++) {
          a[3 * k + c] = a[3 * k + c] * 5 + row;
        }
      }
    }
  }

  @EntryPoint
  public static void readsTheNextRow(int[] a, int[] start, int rows) {
    for (int row = 0; row < rows; row++) { //: serial
      for (int k = start[row]; k < start[row + 1]; k++) {
        a[k] = a[k + 1] * 3;
      }
    }
  }

  @EntryPoint
  public static void includesItsEnd(int[] a, int[] start, int rows) {
    for (int row = 0; row < rows; row++) {
      for (int k = start[row]; k <= start[row + 1]; k++) {
        a[k] = a[k] * 3 + row;
      }
    }
  }

  @EntryPoint
  public static void everyOtherRow(int[] a, int[] start, int rows) {
    for (int row = 0; row < rows; row += 2) { //: parallel
      for (int k = start[row]; k < start[row + 1]; k++) {
        a[k] = a[k] * 3 + row;
      }
    }
  }

  @EntryPoint
  public static void upToAStoredCount(int[] a, int[] start, int rows) {
    for (int k = 0; k < start[1]; k++) { //: parallel
      a[k] = a[k] / 2;
    }
  }

  @EntryPoint
  public static void byStartAndLength(int[] a, int[] start, int[] length) {
    for (int row = 0; row < start.length; row++) { //: parallel
      for (int k = 0; k < length[row]; k++) {
        a[start[row] + k] = a[start[row] + k] * 3 + row;
      }
    }
  }

  @EntryPoint
  public static int unpacked(int[] a, int[] value, int[] length) {
    int next = 0;
    for (int run = 0; run < length.length; run++) { //: parallel
      for (int k = 0; k < length[run]; k++) {
        a[next++] = value[run];
      }
    }
    return next;
  }

  private static int[] values(int count) {
    return new Random(count).ints(count, -99, 99).toArray();
  }

  private static int[] skewed(int rows) {
    int[] start = new Random(rows).ints(rows + 1, 0, 9).toArray();
    start[rows / 2] = 1500;
    Arrays.parallelPrefix(start, Integer::sum);
    return start;
  }

  private static Object[][] offsets() {
    int[] both = {0, 4, 6, 8, 1, 1, 1, 1, 1};
    return new Object[][] {
      {values(9000), skewed(300), 300},
      {values(9000), skewed(3), 3},
      {values(0), new int[0], 0},
      {values(200), new int[] {0, 20, 10, 30, 5, 40, 40}, 6},
      {values(200), new int[] {40, 30, 20, 10}, 3},
      {values(200), new int[] {0, 5, 9}, Integer.MAX_VALUE},
      {values(200), new int[] {-2, 5, 9}, 2},
      {values(200), new int[] {0, 5, 201}, 2},
      {values(200), new int[] {0, 5, Integer.MAX_VALUE, Integer.MAX_VALUE}, 3},
      // Three times the second of these wraps round to 2.
      {values(200), new int[] {0, 9, 1431655766, 1431655770}, 3},
      {both, both, 3},
    };
  }

  private static Object[][] lengths() {
    int[] start = skewed(300);
    int[] length = new int[start.length];
    Arrays.setAll(length, row -> row < 300 ? start[row + 1] - start[row] : 0);
    int[] both = {3, 2, 1, 0, 0, 0, 0, 0};
    return new Object[][] {
      {values(9000), start, length},
      {values(99), new int[] {60, -1, 30, 0}, new int[] {30, 0, 30, 30}},
      {values(99), new int[] {0, 7, 29}, new int[] {30, -4, 30}},
      {values(99), new int[] {30, 0, 60, 35}, new int[] {9, 9, 9, 9}},
      {values(99), new int[] {0, Integer.MAX_VALUE}, new int[] {9, 9}},
      {values(99), new int[] {0, 9}, new int[] {9}},
      {both, new int[8], both},
    };
  }

  @Cases("rowNumbers")
  static Object[][] rowNumbersCases() {
    return offsets();
  }

  @Cases("addedBackwards")
  static Object[][] addedBackwardsCases() {
    return offsets();
  }

  @Cases("centred")
  static Object[][] centredCases() {
    return offsets();
  }

  @Cases("runningTotals")
  static Object[][] runningTotalsCases() {
    return offsets();
  }

  @Cases("reversed")
  static Object[][] reversedCases() {
    return offsets();
  }

  @Cases("filled")
  static Object[][] filledCases() {
    return offsets();
  }

  @Cases("byEnds")
  static Object[][] byEndsCases() {
    return offsets();
  }

  @Cases("triples")
  static Object[][] triplesCases() {
    return offsets();
  }

  @Cases("readsTheNextRow")
  static Object[][] readsTheNextRowCases() {
    return offsets();
  }

  @Cases("includesItsEnd")
  static Object[][] includesItsEndCases() {
    return offsets();
  }

  @Cases("everyOtherRow")
  static Object[][] everyOtherRowCases() {
    return offsets();
  }

  @Cases("upToAStoredCount")
  static Object[][] upToAStoredCountCases() {
    return offsets();
  }

  @Cases("byStartAndLength")
  static Object[][] byStartAndLengthCases() {
    return lengths();
  }

  @Cases("unpacked")
  static Object[][] unpackedCases() {
    return lengths();
  }
}
