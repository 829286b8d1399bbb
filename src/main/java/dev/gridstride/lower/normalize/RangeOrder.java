package dev.gridstride.lower.normalize;

import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.ge;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.le;
import static dev.gridstride.ir.Exprs.max;
import static dev.gridstride.ir.Exprs.min;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.or;
import static dev.gridstride.ir.Exprs.select;

import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Var;

/** Tests that ranges of subscripts are apart, in a loop that has a scan for its only recurrence. */
public final class RangeOrder {
  private static final int NOT_RISING = 1;
  private static final int NOT_FALLING = 2;

  private final Var breaks;
  private final Var top;
  private final Var bottom;

  public RangeOrder(Code beforeLoop) {
    breaks = beforeLoop.let("broken_orders", integer(0));
    top = beforeLoop.let("top", integer(Integer.MIN_VALUE));
    bottom = beforeLoop.let("bottom", integer(Integer.MAX_VALUE));
  }

  /**
   * Takes the next range, if it occurs. Both ends belong to it.
   *
   * @param wraps whether those ends are not its true ones
   */
  public void add(Var occurs, Var low, Var high, Expr wraps, Code step) {
    Expr broken =
        op(
            Operator.BIT_OR,
            select(or(wraps, le(low, top)), integer(NOT_RISING), integer(0)),
            select(or(wraps, ge(high, bottom)), integer(NOT_FALLING), integer(0)));
    step.assign(breaks, op(Operator.BIT_OR, breaks, select(occurs, broken, integer(0))));
    step.assign(top, max(top, select(occurs, high, integer(Integer.MIN_VALUE))));
    step.assign(bottom, min(bottom, select(occurs, low, integer(Integer.MAX_VALUE))));
  }

  /** After the loop: false only if each range lies above those before it, or each below. */
  public Expr mayOverlap() {
    return eq(breaks, integer(NOT_RISING | NOT_FALLING));
  }
}
