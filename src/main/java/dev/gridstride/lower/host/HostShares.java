package dev.gridstride.lower.host;

import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.gt;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.isConstant;
import static dev.gridstride.ir.Exprs.op;

import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Stmt.Peek;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the host must still test of a check that it leaves to the device. */
final class HostShares {
  private final Routine routine;
  private final Set<Var> kept;

  /**
   * @param kept the results that stay on the device
   */
  HostShares(Routine routine, Set<Var> kept) {
    this.routine = routine;
    this.kept = kept;
  }

  /**
   * The host goes on after a check that it has left to the device, and proofs about its own values
   * may rest on that check. Gives all that the check can say of those; null if that is not plain.
   */
  @Nullable Expr of(Expr condition, Predicate<Expr> isOnDevice) {
    if (!(condition instanceof Op test) || test.args().size() != 2) {
      return null;
    }
    if (test.operator() == Operator.AND
        && test.arg(0) instanceof Op low
        && test.arg(1) instanceof Op high
        && low.operator() == Operator.GE
        && high.operator() == Operator.LT
        && low.arg(0).equals(high.arg(0))
        && isConstant(low.arg(1), 0)) {
      return of(op(Operator.IN_RANGE, high.arg(0), high.arg(1)), isOnDevice);
    }
    if (test.operator() == Operator.AND) {
      Expr first = of(test.arg(0), isOnDevice);
      Expr second = of(test.arg(1), isOnDevice);
      return first == null || second == null ? null : and(first, second);
    }
    Expr bound = test.arg(1);
    if (!(test.arg(0) instanceof Var tested)
        || !isOnDevice.test(tested)
        || !isOpaque(tested)
        || isOnDevice.test(bound)) {
      return null;
    }
    return switch (test.operator()) {
      case IN_RANGE -> gt(bound, integer(0));
      case GE, NE -> isConstant(bound, 0) ? Const.TRUE : null;
      default -> null;
    };
  }

  /** Whether no formula ties the variable to the host's values. */
  private boolean isOpaque(Var variable) {
    return Walk.statements(routine.body()).stream()
        .filter(stmt -> !(stmt instanceof Peek) && Nodes.bound(stmt).contains(variable))
        .flatMap(stmt -> Nodes.expressions(stmt).stream())
        .allMatch(
            value ->
                value instanceof Const
                    || value instanceof Var
                    || (value instanceof Op sum
                        && sum.operator() == Operator.ADD
                        && sum.arg(0) == variable
                        && kept.contains(sum.arg(1))));
  }
}
