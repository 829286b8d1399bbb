package dev.gridstride.lower.normalize;

import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.isConstant;

import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Definitions;
import dev.gridstride.analysis.Formulas;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Walk;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The numbers from {@code base + first + skipped} to below {@code base + last + beyond}, which an
 * iteration of some loop seems to keep to. Each part is a formula of {@link EarlyLoads}.
 *
 * @param stride what subscripts multiply those numbers by
 * @param isChained whether each iteration's range starts where a neighbour's ends
 */
record ClaimedRange(
    Expr base, Expr first, Expr last, int skipped, int beyond, Expr stride, boolean isChained) {
  private static final Expr ZERO = integer(0);

  /** The guesses, those that are quickest to test first. */
  static List<ClaimedRange> in(Loop loop, Counted form) {
    EarlyLoads known = new EarlyLoads(loop, form);
    List<Loop> inner = Walk.statements(loop.body(), Loop.class);
    Expr stride = inner.stream().flatMap(one -> strides(one, known)).findFirst().orElse(integer(1));
    boolean skipsNone = isConstant(form.step(), 1) || isConstant(form.step(), -1);
    return Stream.concat(
            skipsNone ? between(loop, known, stride) : Stream.empty(),
            inner.stream().flatMap(one -> walked(one, known, stride)))
        .distinct()
        .toList();
  }

  /** From {@code start[i]} to {@code start[i + 1]}, wherever the loop loads both. */
  private static Stream<ClaimedRange> between(Loop loop, EarlyLoads known, Expr stride) {
    List<Index> loads =
        Walk.expressions(loop.body()).stream()
            .filter(Index.class::isInstance)
            .map(known::formula)
            .filter(formula -> formula instanceof Index load && known.isBeside(load))
            .map(Index.class::cast)
            .distinct()
            .toList();
    return loads.stream()
        .flatMap(
            first ->
                loads.stream()
                    .filter(last -> follows(last, first))
                    .map(last -> new ClaimedRange(ZERO, first, last, 0, 0, stride, true)));
  }

  private static boolean follows(Index next, Index load) {
    Formulas spelled = new Formulas();
    return next.array() == load.array()
        && spelled.of(next.indices().get(0)).equals(spelled.of(load.indices().get(0)).plus(1));
  }

  /** What the inner loop's counter runs through, plus what each of its stores adds to that. */
  private static Stream<ClaimedRange> walked(Loop inner, EarlyLoads known, Expr stride) {
    Counted form = Counted.of(inner);
    Expr start = form == null ? null : known.formula(form.start());
    Expr bound = form == null ? null : known.formula(form.bound());
    if (form == null || start == null || bound == null) {
      return Stream.empty();
    }
    Expr first = form.ascends() ? start : bound;
    Expr last = form.ascends() ? bound : start;
    int skipped = form.ascends() || form.inclusive() ? 0 : 1;
    int beyond = form.ascends() && !form.inclusive() ? 0 : 1;
    Stream<Expr> bases =
        storedAt(inner, form)
            .map(at -> Tidy.simplified(Rewriter.substitute(at, Map.of(form.counter(), ZERO))))
            .map(known::formula)
            .filter(Objects::nonNull);
    return Stream.concat(Stream.of(ZERO), bases)
        .filter(base -> known.followsData(base) || known.followsData(first))
        .map(base -> new ClaimedRange(base, first, last, skipped, beyond, stride, false));
  }

  /** The {@code d} of {@code a[j * d + c]}, where {@code j} starts at a loaded number. */
  private static Stream<Expr> strides(Loop inner, EarlyLoads known) {
    Counted form = Counted.of(inner);
    Expr start = form == null ? null : known.formula(form.start());
    if (form == null || start == null || !known.followsData(start)) {
      return Stream.empty();
    }
    Formulas spelled = new Formulas();
    return storedAt(inner, form)
        .map(at -> spelled.spell(spelled.of(at).coefficient(spelled.atom(form.counter()))))
        .map(known::formula)
        .filter(factor -> factor != null && !Walk.loads(factor) && !isConstant(factor, 0));
  }

  private static Stream<Expr> storedAt(Loop inner, Counted form) {
    Definitions inside = Definitions.in(inner.body());
    return Walk.statements(inner.body()).stream()
        .map(Nodes::written)
        .filter(Objects::nonNull)
        .flatMap(place -> place.indices().stream())
        .map(inside::expand)
        .filter(at -> at.type() == Scalar.INT && Walk.mentions(at, Set.of(form.counter())));
  }
}
