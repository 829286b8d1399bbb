package dev.gridstride.lower.normalize;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.allOf;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.ge;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.isConstant;
import static dev.gridstride.ir.Exprs.le;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.ne;
import static dev.gridstride.ir.Exprs.not;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.or;
import static dev.gridstride.ir.Exprs.select;
import static dev.gridstride.ir.Exprs.wide;

import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Facts;
import dev.gridstride.analysis.Jumps;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Another form of a loop whose bounds, or those of its inner loops, come from the data. It loads
 * them once. It may also claim a range for each iteration, which a loop before it tests for
 * overlap:
 *
 * <pre>
 * for (row) for (int k = start[row]; k &lt; start[row + 1]; k++) values[k] *= scale[row];
 * </pre>
 *
 * Any range is safe to claim. The planner must still prove that the iterations keep to theirs.
 *
 * @param before for the host
 * @param sources the arrays of the bounds, which the loop must not write under another name
 * @param test sets the variable of {@code condition}; empty if nothing is claimed
 */
public record Segments(
    List<Stmt> before, Loop loop, List<Var> sources, List<Stmt> test, Expr condition) {
  private static final int MOST_CLAIMS = 3;

  /** The forms whose ranges lie end to end. Unlike windows, those are all but sure to be apart. */
  public static List<Segments> chained(Loop loop) {
    Counted form = Counted.of(loop);
    return form == null
        ? List.of()
        : ClaimedRange.in(loop, form).stream()
            .filter(ClaimedRange::isChained)
            .limit(MOST_CLAIMS)
            .map(range -> claiming(loop, form, range))
            .toList();
  }

  /** The forms to try, those that assume the least first. */
  public static List<Segments> of(Loop loop) {
    Counted form = Counted.of(loop);
    if (form == null) {
      return List.of();
    }
    List<Segments> found = new ArrayList<>();
    if (Walk.statements(List.of(loop), Loop.class).stream()
        .anyMatch(one -> Walk.loads(one.condition()))) {
      EarlyLoads early = withBounds(loop, form);
      if (!early.arrays().isEmpty()) {
        found.add(finished(early, early.beforeLoop(), List.of(), List.of(), Const.TRUE));
      }
    }
    ClaimedRange.in(loop, form).stream()
        .limit(MOST_CLAIMS)
        .forEach(range -> found.add(claiming(loop, form, range)));
    return found;
  }

  public List<Stmt> testIf(Expr guard) {
    return test.isEmpty()
        ? test
        : Prove.distinct(Code.of(loop.span(), code -> code.when(guard, then -> then.emit(test))));
  }

  private static EarlyLoads withBounds(Loop loop, Counted form) {
    EarlyLoads early = new EarlyLoads(loop, form);
    for (Loop one : Walk.statements(List.of(loop), Loop.class)) {
      Counted own = Counted.of(one);
      if (own != null && Walk.loads(own.bound())) {
        Expr bound = early.formula(own.bound());
        if (bound != null) {
          early.move(bound, own.counter() + "_end");
        }
      }
    }
    return early;
  }

  private static Segments claiming(Loop loop, Counted form, ClaimedRange range) {
    EarlyLoads early = withBounds(loop, form);
    Expr base = early.move(range.base(), "base");
    Expr first = early.move(range.first(), "first");
    Expr last = early.move(range.last(), "last");
    Expr low = sum(base, first, range.skipped());
    Expr end = sum(base, last, range.beyond());
    Expr occurs = lt(low, end);
    Expr fits = fits(low, end, range.stride());

    Code before = new Code(loop.span());
    before.emit(early.beforeLoop());
    Var apart = before.let("ranges_are_apart", Const.FALSE);
    Code test = new Code(loop.span());
    test.note("See that no two iterations have ranges that overlap.");
    Code step = new Code(loop.span());
    step.emit(early.inIteration(false));
    Expr overlap;
    Expr promise;
    if (range.isChained()) {
      promise = and(le(first, last), fits);
      Var broken = test.let("broken_order", integer(0));
      step.assign(broken, op(Operator.BIT_OR, broken, select(promise, integer(0), integer(1))));
      overlap = ne(broken, integer(0));
    } else {
      promise = or(not(occurs), fits);
      RangeOrder order = new RangeOrder(test);
      order.add(
          step.let("occurs", occurs),
          step.let("low", cast(Scalar.INT, low)),
          step.let("high", op(Operator.SUB, cast(Scalar.INT, end), integer(1))),
          not(fits),
          step);
      overlap = order.mayOverlap();
    }
    test.emit(overSameCounter(early.rest(), form, step.build()));
    test.assign(apart, not(overlap));
    List<Stmt> claims =
        Stream.of(promise, op(Operator.OWN_RANGE, form.counter(), low, end))
            .<Stmt>map(claim -> new Check(claim, Facts.GUARANTEED, loop.span()))
            .toList();
    return finished(early, before.build(), claims, test.build(), apart);
  }

  /** The test that no subscript in or beside the range wraps. */
  private static Expr fits(Expr low, Expr end, Expr stride) {
    Expr most = wide(Integer.MAX_VALUE);
    return allOf(
        List.of(
            ge(low, wide(0)),
            lt(end, most),
            isConstant(stride, 1) ? Const.TRUE : lt(mul(end, cast(Scalar.LONG, stride)), most)));
  }

  /** As a long, so that it does not wrap. */
  private static Expr sum(Expr base, Expr number, int more) {
    return Tidy.simplified(
        add(add(cast(Scalar.LONG, base), cast(Scalar.LONG, number)), wide(more)));
  }

  private static List<Stmt> overSameCounter(Loop loop, Counted form, List<Stmt> body) {
    Loop own =
        new Loop(
            new Label("range"),
            loop.counter(),
            loop.condition(),
            loop.updates(),
            body,
            LoopInfo.GENERATED,
            loop.span());
    Var counter = new Var("range", form.counter().type());
    return Rewriter.withFreshVariables(
        Rewriter.rename(List.of(own), Map.of(form.counter(), counter)));
  }

  private static Segments finished(
      EarlyLoads early, List<Stmt> before, List<Stmt> claims, List<Stmt> test, Expr condition) {
    Loop rest = early.rest();
    List<Stmt> body = Jumps.joined(Jumps.joined(early.inIteration(true), claims), rest.body());
    return new Segments(
        before,
        (Loop) Prove.distinct(List.of(rest.withBody(body))).get(0),
        early.arrays(),
        test,
        condition);
  }
}
