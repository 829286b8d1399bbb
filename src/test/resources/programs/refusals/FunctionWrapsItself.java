import dev.gridstride.lang.*;
import java.util.function.IntUnaryOperator;

public final class FunctionWrapsItself {
  @EntryPoint
  public static void apply(int[] values, boolean negate) {
    IntUnaryOperator step = x -> x + 1;
    if (negate) {
      step = step.andThen(x -> -x); //: refuse
    }
    for (int i = 0; i < values.length; i++) {
      values[i] = step.applyAsInt(values[i]);
    }
  }
}
