import dev.gridstride.lang.*;

/** A record's own {@code equals}: NaN equals NaN, and the two zeroes differ. */
public final class EqualRecords {
  record Sample(double value, float scale, byte channel, boolean valid, char unit) {}

  @EntryPoint
  public static boolean[] repeats(double[] values) {
    boolean[] same = new boolean[values.length];
    int[] calls = {0};
    for (int i = 1; i < values.length; i++) { //: parallel
      same[i] = sample(values[i], i).equals(sample(values[i - 1], i - 1));
    }
    same[0] = sample(1, calls[0] += 3).equals(sample(1, calls[0] += 2));
    return same;
  }

  record Cell(int x, long y) {}

  @EntryPoint
  public static int matches(Cell[] cells, int kind) {
    Object wanted = kind == 0 ? null : kind == 1 ? sample(1, 1) : new Cell(kind, 1);
    int count = 0;
    for (Cell cell : cells) { //: parallel
      if (cell.equals(wanted) || cell.equals(null)) {
        count++;
      }
    }
    return count;
  }

  @Cases("matches")
  static Object[][] cells() {
    Cell[] cells = new Cell[200];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = new Cell(i % 5, i % 2);
    }
    return new Object[][] {{cells, 0}, {cells, 1}, {cells, 3}};
  }

  private static Sample sample(double value, int i) {
    return new Sample(value, (float) -value, (byte) (i / 4), i % 16 != 15, 'm');
  }

  @Cases("repeats")
  static Object[][] cases() {
    double[] pattern = {0.0, -0.0, -0.0, 1, Double.NaN, Double.longBitsToDouble(-1), 2, 2, 2};
    double[] values = new double[300];
    for (int i = 0; i < values.length; i++) {
      values[i] = pattern[i % pattern.length];
    }
    return new Object[][] {{values}};
  }
}
