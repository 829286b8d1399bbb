package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.op;

import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Loop;
import java.util.List;
import java.util.Objects;

/**
 * The columns of a wide rectangle that may lie outside their loop's range. A row of rectangles then
 * starts at an aligned element and needs no frame, which would write its sectors a second time.
 *
 * @param left the number of the rectangle's first column, from {@code -head}
 * @param count the loop's iterations
 */
record Overhang(Expr left, Expr count, int head, int width) {
  Expr has(Expr column) {
    return op(Operator.IN_RANGE, add(left, column), count);
  }

  Expr isWhole() {
    return and(has(integer(0)), has(integer(width - 1)));
  }

  /** A rectangle's loop over its rows, in which only the columns that exist run. */
  List<Stmt> guard(List<Stmt> rectangle) {
    Loop rows = (Loop) rectangle.get(0);
    Spread columns = Objects.requireNonNull(Spread.of(rows.body().get(0)));
    Stmt guarded = new If(has(columns.index()), columns.body(), rows.span());
    return List.of(rows.withBody(List.of(columns.loop().withBody(List.of(guarded)))));
  }
}
