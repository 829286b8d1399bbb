package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.div;
import static dev.gridstride.ir.Exprs.divUp;
import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.min;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.rem;
import static dev.gridstride.ir.Exprs.sub;

import dev.gridstride.analysis.Jumps;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Span;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Tier;
import dev.gridstride.ir.Var;
import java.util.List;
import java.util.function.Function;

/** Deals the iterations of each spread over the grid to its threads, in a grid-stride loop. */
final class GridSpreads {
  private static final Expr THREAD = op(Operator.THREAD_INDEX);
  private static final Expr THREADS = op(Operator.THREAD_COUNT);

  /**
   * @param width the consecutive iterations that a thread takes together
   * @param head the iterations before the first such group
   * @param unrolled whether a group becomes a spread over {@link Tier#THREAD}
   * @param ordered whether each thread must take one unbroken run of iterations
   * @param backward whether the groups are taken from the last
   */
  record Dealing(int width, int head, boolean unrolled, boolean ordered, boolean backward) {
    static final Dealing ONE_BY_ONE = new Dealing(1, 0, false, false, false);
  }

  private GridSpreads() {}

  static List<Stmt> lower(List<Stmt> body, Dealing dealing) {
    return Rewriter.statements(
        body,
        stmt -> {
          Spread spread = Spread.of(stmt);
          return spread == null || spread.tier() != Tier.GRID
              ? List.of(stmt)
              : Code.of(stmt.span(), code -> deal(spread, dealing, code));
        });
  }

  private static void deal(Spread spread, Dealing dealing, Code code) {
    Expr count = spread.count();
    Expr one = integer(1);
    if (dealing.ordered()) {
      Var share = code.let("share", divUp(cast(Scalar.LONG, count), THREADS));
      Var from = code.let("from", min(mul(share, THREAD), count));
      code.emit(spread.range(from, min(add(from, share), count), one));
      return;
    }
    if (dealing.width() == 1) {
      Loop loop = spread.range(THREAD, count, THREADS);
      code.emit(
          dealing.unrolled() ? loop.withBody(lanes(1, lane -> loop.body(), code.span())) : loop);
      return;
    }
    Expr head = integer(dealing.head());
    Expr width = integer(dealing.width());
    if (dealing.head() > 0) {
      code.note("The first few elements, up to an aligned one.");
      code.when(
          eq(THREAD, integer(0)),
          first -> first.emit(spread.range(integer(0), min(count, head), one)));
    }
    if (!dealing.unrolled()) {
      code.range(
          "first",
          add(mul(cast(Scalar.LONG, THREAD), width), head),
          count,
          mul(cast(Scalar.LONG, THREADS), width),
          (group, first) -> group.emit(spread.range(first, min(add(first, width), count), one)));
      return;
    }
    Var groups = code.let("groups", div(sub(count, head), width));
    code.range(
        "group",
        THREAD,
        groups,
        THREADS,
        (step, group) -> {
          if (dealing.backward()) {
            step.note("Start where the kernel before ended, which is still in the cache.");
          }
          Expr taken =
              dealing.backward() ? step.let("from_end", sub(sub(groups, one), group)) : group;
          Var first = step.let("first", add(mul(taken, width), head));
          step.emit(
              lanes(
                  dealing.width(),
                  lane ->
                      Jumps.joined(
                          List.of(new Let(spread.index(), add(first, lane), step.span())),
                          spread.body()),
                  step.span()));
        });
    code.note("The last few elements, in the thread whose group they would be.");
    code.when(
        eq(THREAD, rem(groups, THREADS)),
        tail -> tail.emit(spread.range(add(mul(groups, width), head), count, one)));
  }

  private static List<Stmt> lanes(int width, Function<Var, List<Stmt>> body, Span span) {
    Var lane = new Var("lane", Scalar.INT);
    return Code.of(span, code -> code.spread(Tier.THREAD, lane, integer(width), body.apply(lane)));
  }
}
