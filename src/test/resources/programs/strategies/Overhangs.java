import dev.gridstride.lang.*;
import java.util.Random;

// may reject: an array may be passed twice
/** Stencils whose loops start and end within a vector. No element outside their range changes. */
public final class Overhangs {
  @EntryPoint
  public static void volume(@Shape("d, h, w") float[][][] from, @Shape("d, h, w") float[][][] to) {
    for (int z = 1; z < from.length - 1; z++) { //: strategy 4 x 4
      for (int y = 1; y < from[0].length - 1; y++) {
        for (int x = 1; x < from[0][0].length - 1; x++) {
          to[z][y][x] = from[z - 1][y][x] - from[z + 1][y][x] + from[z][y - 1][x] * from[z][y][x + 1] - from[z][y][x - 1];
        }
      }
    }
  }

  /** The corners of the first and the last rectangle lie outside the array. */
  @EntryPoint
  public static void corners(@Shape("h, w") int[][] from, @Shape("3, 3") int[][] weights, @Shape("h, w") int[][] to) {
    for (int y = 1; y < from.length - 1; y++) { //: strategy 4 x 4
      for (int x = 1; x < from[0].length - 1; x++) {
        int sum = 0;
        for (int dy = -1; dy <= 1; dy++) {
          for (int dx = -1; dx <= 1; dx++) {
            sum += weights[dy + 1][dx + 1] * from[y + dy][x + dx];
          }
        }
        to[y][x] = sum;
      }
    }
  }

  /** A missing column would divide by zero, and the arrays may end within a vector. */
  @EntryPoint
  public static void flat(int[] from, int[] to, int h, int w, int end) {
    for (int y = 0; y < h; y++) { //: parallel
      for (int x = 3; x < end; x++) {
        to[y * w + x] = (from[y * w + x - 3] + from[y * w + x + 2]) / (x - 2);
      }
    }
  }

  @EntryPoint
  public static void doubles(@Shape("h, w") double[][] from, @Shape("h, w") double[][] to, @Shape("h, w") float[][] slope) {
    for (int y = 0; y < from.length - 1; y++) { //: parallel
      for (int x = 1; x < from[0].length; x++) {
        to[y][x] = from[y][x - 1] + from[y + 1][x];
        slope[y][x] = (float) (from[y][x] - from[y][x - 1]);
      }
    }
  }

  @Cases("volume")
  static Object[][] volumeCases() {
    return new Object[][] {volumes(12, 111, 132), volumes(4, 11, 20), volumes(3, 6, 4), volumes(5, 10, 21)};
  }

  @Cases("corners")
  static Object[][] cornersCases() {
    return new Object[][] {
      {ints(262, 516, 1), ints(3, 3, 2), ints(262, 516, 3)},
      {ints(10, 24, 1), ints(3, 3, 2), ints(10, 24, 3)},
      {ints(6, 4, 1), ints(3, 3, 2), ints(6, 4, 3)},
    };
  }

  @Cases("flat")
  static Object[][] flatCases() {
    return new Object[][] {
      {ints(1, 260 * 520, 1)[0], ints(1, 260 * 520, 2)[0], 260, 520, 518},
      {ints(1, 8 * 24, 1)[0], ints(1, 8 * 24, 2)[0], 8, 24, 21},
      {ints(1, 8 * 24 - 1, 1)[0], ints(1, 8 * 24 - 3, 2)[0], 8, 24, 21},
      {ints(1, 8 * 24, 1)[0], ints(1, 8 * 24, 2)[0], 8, 24, 4},
    };
  }

  @Cases("doubles")
  static Object[][] doublesCases() {
    return new Object[][] {planes(261, 512), planes(9, 16), planes(9, 15)};
  }

  private static Object[] planes(int h, int w) {
    Random random = new Random(w);
    double[][] from = new double[h][];
    double[][] to = new double[h][];
    for (int y = 0; y < h; y++) {
      from[y] = random.doubles(w).toArray();
      to[y] = random.doubles(w).toArray();
    }
    return new Object[] {from, to, new float[h][w]};
  }

  private static Object[] volumes(int d, int h, int w) {
    Random random = new Random(w);
    float[][][][] both = new float[2][d][h][w];
    for (float[][][] volume : both) {
      for (float[][] layer : volume) {
        for (float[] row : layer) {
          for (int x = 0; x < w; x++) {
            row[x] = random.nextFloat();
          }
        }
      }
    }
    return new Object[] {both[0], both[1]};
  }

  private static int[][] ints(int h, int w, long seed) {
    Random random = new Random(seed);
    int[][] rows = new int[h][];
    for (int y = 0; y < h; y++) {
      rows[y] = random.ints(w, -1000, 1000).toArray();
    }
    return rows;
  }
}
