import dev.gridstride.lang.*;
import java.util.stream.IntStream;

/** A search's length and its start are those from before its cursors moved. */
public final class SearchMovesItsOwnBounds {
  @EntryPoint
  public static int countingDown(int[] values, int key) {
    int found = -1;
    int i = 0;
    int left = values.length;
    for (; left >= 1; left--, i++) { //: parallel
      if (values[i] == key) {
        found = i;
        break;
      }
    }
    return found * 1000 + left;
  }

  @EntryPoint
  public static int fromACursor(int[] values, int key) {
    int found = -1;
    int at = key % 3;
    for (int i = at; i < values.length; i++) { //: parallel
      if (values[i] == key) {
        found = i;
        break;
      }
      at += 2;
    }
    return found * 1000 + at;
  }

  @Cases("countingDown")
  static Object[][] cases() {
    int[] values = IntStream.range(0, 300).toArray();
    return new Object[][] {{values, 7}, {values, 200}, {values, 299}, {values, 300}};
  }

  @Cases("fromACursor")
  static Object[][] cursorCases() {
    return cases();
  }
}
