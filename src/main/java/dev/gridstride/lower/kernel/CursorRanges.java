package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.element;
import static dev.gridstride.ir.Exprs.ge;
import static dev.gridstride.ir.Exprs.gt;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.ne;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.or;

import dev.gridstride.analysis.Effects;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Var;
import dev.gridstride.lower.normalize.RangeOrder;
import dev.gridstride.plan.legality.KeyedCursors;
import java.util.Map;

/** The test, for a {@link RankedScatter}, that no two cursors store into the same elements. */
final class CursorRanges {
  private CursorRanges() {}

  /**
   * False only if the ranges of the keys that occur rise with the key, or all fall.
   *
   * @param ends the cursors' last values
   */
  static Expr overlap(KeyedCursors keyed, Expr offset, Expr kinds, Var ends, Code host) {
    RangeOrder order = new RangeOrder(host);
    host.range(
        "key",
        integer(0),
        kinds,
        integer(1),
        (step, key) -> {
          Expr own = Rewriter.substitute(offset, Map.of(keyed.key(), key));
          // Where a load would fail, so does the iteration that makes it, before it stores.
          Expr shift = step.named("offset", Effects.guarded(own));
          Expr start = element(keyed.cursors(), key);
          Expr last = op(Operator.SUB, element(ends, key), integer(keyed.step()));
          Var low = step.let("low", op(Operator.ADD, keyed.step() > 0 ? start : last, shift));
          Var high = step.let("high", op(Operator.ADD, keyed.step() > 0 ? last : start, shift));
          Var occurs = step.let("occurs", ne(start, element(ends, key)));
          Expr wraps =
              keyed.spacing() == 1
                  ? gt(low, high)
                  : or(
                      gt(low, high),
                      or(
                          lt(low, integer(0)),
                          ge(high, integer(Integer.MAX_VALUE / keyed.spacing()))));
          order.add(occurs, low, high, wraps, step);
        });
    return order.mayOverlap();
  }
}
