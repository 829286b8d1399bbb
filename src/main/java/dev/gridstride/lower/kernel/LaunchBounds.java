package dev.gridstride.lower.kernel;

import dev.gridstride.analysis.Counted;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Report;
import dev.gridstride.ir.Stmt.WarpOp;
import dev.gridstride.ir.Walk;
import java.util.List;

/** Chooses the two numbers of a kernel's {@code __launch_bounds__}. */
final class LaunchBounds {
  private static final int MOST_THREADS = 1024;

  private LaunchBounds() {}

  /**
   * With no second bound, nvcc spills a few bytes to fit more threads. It does so where a full
   * block both checks and reduces, where a team's threads hold arrays, and where doubles are
   * divided or looped over, so those may use more registers.
   */
  static int leastBlocks(Region region, List<Stmt> body) {
    Region.Bounds bounds = region.bounds();
    boolean holdsArrays = region.threadArrays().size() > 1 && region.bounds().mostThreads() > 0;
    if (holdsArrays
        || (maxThreads(region) == MOST_THREADS
            && Walk.contains(body, Report.class::isInstance)
            && Walk.contains(body, WarpOp.class::isInstance))) {
      return Math.max(1, bounds.leastBlocks());
    }
    if (bounds.leastBlocks() > 0
        || Walk.expressions(body).stream().noneMatch(part -> part.type() == Scalar.DOUBLE)) {
      return bounds.leastBlocks();
    }
    boolean divides =
        Walk.expressions(body).stream()
            .anyMatch(
                part ->
                    part instanceof Op op
                        && op.operator() == Operator.DIV
                        && op.type() == Scalar.DOUBLE);
    boolean checks = Walk.contains(body, Report.class::isInstance);
    if (bounds.mostThreads() > 0) {
      return divides && (bounds.mostThreads() <= MOST_THREADS / 4 || checks) ? 2 : 0;
    }
    boolean loops =
        Walk.statements(body, Loop.class).stream()
            .anyMatch(
                loop -> loop.info().inSource() && Counted.constantWork(List.of(loop)).isEmpty());
    boolean isLight =
        Walk.expressions(body).stream()
            .noneMatch(part -> part instanceof Op op && op.operator().isApproximate());
    return loops || (divides && isLight) ? 1 : 0;
  }

  static int maxThreads(Region region) {
    double threads = 1;
    for (Expr size : region.block()) {
      threads *= size instanceof Const known ? known.doubleValue() : 0;
    }
    // Without a bound, nvcc may use more registers than a large block has.
    int most = region.bounds().mostThreads();
    return threads >= 1 && threads <= MOST_THREADS ? (int) threads : most > 0 ? most : MOST_THREADS;
  }
}
