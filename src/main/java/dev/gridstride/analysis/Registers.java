package dev.gridstride.analysis;

import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Alloc;
import java.util.List;

/** What a kernel's own arrays take of a thread's registers. */
public final class Registers {
  /** Those of a multiprocessor. */
  public static final int FILE = 65536;

  private Registers() {}

  /** The most that arrays of constant size hold at once. */
  public static int held(List<Stmt> body) {
    int own = 0;
    int most = 0;
    for (Stmt stmt : body) {
      if (stmt instanceof Alloc alloc && isHeld(alloc)) {
        int each = Math.max(1, alloc.array().scalar().bytes() / Integer.BYTES);
        own +=
            alloc.sizes().stream()
                .mapToInt(size -> (int) ((Const) size).bits())
                .reduce(each, (a, b) -> a * b);
      }
      int nested = Nodes.bodies(stmt).stream().mapToInt(Registers::held).max().orElse(0);
      most = Math.max(most, own + nested);
    }
    return most;
  }

  private static boolean isHeld(Alloc alloc) {
    return alloc.space() == Stmt.Space.LOCAL
        && alloc.sizes().stream().allMatch(Const.class::isInstance);
  }
}
