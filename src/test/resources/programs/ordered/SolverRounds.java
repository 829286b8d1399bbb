import dev.gridstride.lang.*;
import java.util.Random;

// throws: a column is out of range, or a divisor is zero
// may reject: an array may be passed twice
/** Rounds whose scalars stay on the device. Their sums are of integers, and so exact. */
public final class SolverRounds {
  /** The product takes in its dot, the update of x moves on, and the host waits beside the last loop. */
  @EntryPoint
  public static int descend(int[] start, int[] columns, @Shape("n") long[] b, @Shape("n") long[] x, int limit) {
    int n = b.length;
    long[] r = b.clone();
    long[] p = b.clone();
    long[] q = new long[n];
    long left = 1;
    int rounds = 0;
    while (rounds < limit && left % 5 != 0) {
      for (int row = 0; row < n; row++) { //: parallel
        long sum = 0;
        for (int k = start[row]; k < start[row + 1]; k++) {
          sum += p[columns[k] + rounds / 2];
        }
        q[row] = sum;
      }
      long along = 0;
      for (int i = 0; i < n; i++) { //: strategy fused
        along += p[i] * q[i];
      }
      long alpha = along >>> 7;
      for (int i = 0; i < n; i++) { //: parallel
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
      }
      long next = 0;
      for (int i = 0; i < n; i++) { //: strategy fused
        next += r[i] * r[i];
      }
      long beta = next ^ left;
      for (int i = 0; i < n; i++) { //: parallel
        p[i] = r[i] + beta * p[i];
      }
      left = next;
      rounds++;
    }
    return rounds;
  }

  /** The first of the greatest rows wins, whichever team took it. */
  @EntryPoint
  public static int greatestRow(int[] start, int[] columns, @Shape("n") long[] b, @Shape("n") long[] sums) {
    for (int row = 0; row < b.length; row++) { //: parallel
      long sum = 0;
      for (int k = start[row]; k < start[row + 1]; k++) {
        sum += b[columns[k]];
      }
      sums[row] = sum & 7;
    }
    int best = -1;
    long most = -1;
    for (int row = 0; row < b.length; row++) { //: parallel
      if (sums[row] > most) {
        most = sums[row];
        best = row;
      }
    }
    return best;
  }

  /** The store into x stays where it is if x may be r. The last loop throws after the count is known. */
  @EntryPoint
  public static int scale(@Shape("n") int[] x, @Shape("n") int[] r, @Shape("n") int[] p, int limit) {
    int rounds = 0;
    while (true) {
      int odd = 0;
      for (int i = 0; i < x.length; i++) { //: parallel
        x[i] += p[i];
        r[i] += 3;
        odd += r[i] & 1;
      }
      int shift = odd & 3;
      for (int i = 0; i < x.length; i++) { //: parallel
        p[i] = (p[i] + shift) / (r[i] - 9);
      }
      if (++rounds >= limit || odd == 2) {
        return rounds;
      }
    }
  }

  @Cases("descend")
  static Object[][] descendCases() {
    return new Object[][] {system(1300, 4, 4), system(1300, 1, 4), system(40, 3, 6), system(0, 1, 2), system(700, 4, 0)};
  }

  @Cases("greatestRow")
  static Object[][] greatestRowCases() {
    Object[] large = system(1300, 4, 0);
    Object[] small = system(9, 1, 0);
    return new Object[][] {{large[0], large[1], large[2], large[3]}, {small[0], small[1], small[2], small[3]}};
  }

  @Cases("scale")
  static Object[][] scaleCases() {
    int[] same = new Random(1).ints(700, 100, 999).toArray();
    return new Object[][] {
      {new int[700], new Random(2).ints(700, 10, 99).toArray(), new Random(3).ints(700).toArray(), 5},
      {same, same, new Random(4).ints(700, 0, 9).toArray(), 3},
      {new int[3], new int[] {10, 12, 11}, new int[] {7, 8, 9}, 5},
      {new int[300], new int[300], new int[300], 5},
      {new int[300], new int[300], new int[300], 3},
    };
  }

  /** Mostly short rows, with some for a warp and one for a block. A column's room runs out in round {@code 2 * room}. */
  private static Object[] system(int n, int room, int limit) {
    Random random = new Random(n);
    int[] start = new int[n + 1];
    for (int row = 0; row < n; row++) {
      start[row + 1] = start[row] + (row == n / 2 ? 1100 : row % 97 == 5 ? 70 : random.nextInt(7));
    }
    int[] columns = random.ints(start[n], 0, Math.max(1, n + 1 - room)).toArray();
    return new Object[] {start, columns, random.longs(n).toArray(), new long[n], limit};
  }
}
