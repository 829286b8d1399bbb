package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.allOf;
import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.le;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.op;

import dev.gridstride.analysis.Atom;
import dev.gridstride.analysis.Formulas;
import dev.gridstride.analysis.Poly;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Call;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.plan.schedule.Machine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out what the host must test for a kernel's wide accesses to be aligned. */
final class Alignment {
  final Formulas formulas = new Formulas();

  private final Declarations declarations;
  private final Map<Var, Var> views;
  private final Set<Expr> needs = new LinkedHashSet<>();

  /**
   * @param views for each flat view, the array behind it
   */
  Alignment(Declarations declarations, Map<Var, Var> views) {
    this.declarations = declarations;
    this.views = views;
  }

  Expr needs() {
    return allOf(needs);
  }

  /** The element's place in its whole array, as an int. */
  Expr position(Index element) {
    Expr flat = element.indices().get(0);
    for (int d = 1; d < element.indices().size(); d++) {
      flat = add(mul(flat, declarations.size(element.array(), d)), element.indices().get(d));
    }
    return flat;
  }

  /**
   * The host's tests that, but for its constant term, the value is a multiple of {@code elements}
   * in every thread; null if it need not be.
   *
   * @param own the variables that the kernel declares or assigns
   */
  @Nullable List<Expr> multiples(Poly value, int elements, Set<Var> own) {
    Map<List<Atom>, Poly> factors = new LinkedHashMap<>();
    value
        .terms()
        .forEach(
            (monomial, coefficient) -> {
              if (!monomial.isEmpty() && coefficient % elements != 0) {
                List<Atom> varying = monomial.stream().filter(a -> !isOnHost(a, own)).toList();
                Poly factor =
                    monomial.stream()
                        .filter(atom -> !varying.contains(atom))
                        .map(Poly::of)
                        .reduce(Poly.of(Math.abs(coefficient)), Poly::times);
                factors.merge(varying, coefficient < 0 ? factor.times(-1) : factor, Poly::plus);
              }
            });
    List<Expr> tests = new ArrayList<>();
    for (Poly factor : factors.values()) {
      if (factor.constant() != 0) {
        return null;
      }
      Poly positive = factor.terms().values().iterator().next() < 0 ? factor.times(-1) : factor;
      tests.add(isMultiple(formulas.spell(positive), elements));
    }
    return tests;
  }

  static Expr isMultiple(Expr value, int powerOfTwo) {
    return Tidy.simplified(eq(op(Operator.BIT_AND, value, integer(powerOfTwo - 1)), integer(0)));
  }

  private boolean isOnHost(Atom atom, Set<Var> own) {
    return !Walk.contains(
        formulas.meaning(atom),
        part ->
            part instanceof Index
                || part instanceof Call
                || (part instanceof Var variable && own.contains(variable))
                || (part instanceof Op op
                    && (op.operator().isKernelOnly() || op.operator().wrapping().divides())));
  }

  void require(Var array, List<Expr> tests) {
    needs.add(declarations.aligned(views.getOrDefault(array, array)));
    // A product of sizes is a multiple if one of them is.
    for (Expr test : tests) {
      if (needs.stream().noneMatch(known -> implies(known, test))) {
        needs.removeIf(known -> implies(test, known));
        needs.add(test);
      }
    }
  }

  /** The array's number of elements, as an int. */
  Expr elements(Var array) {
    return IntStream.range(0, array.rank())
        .mapToObj(d -> declarations.size(array, d))
        .reduce(integer(1), Exprs::mul);
  }

  /** Has the host see to it that no vector crosses the array's end, and that ints go past it. */
  void requireWholeVectors(Var array, int vector) {
    needs.add(le(declarations.elements(array), integer(Machine.MOST_NARROW)));
    require(array, List.of(isMultiple(declarations.size(array, array.rank() - 1), vector)));
  }

  private boolean implies(Expr known, Expr test) {
    if (!(known instanceof Op first
            && first.arg(0) instanceof Op factor
            && factor.args().size() == 2)
        || !(test instanceof Op second && second.arg(0) instanceof Op product)
        || !(factor.arg(1) instanceof Const mask && product.arg(1) instanceof Const wanted)) {
      return false;
    }
    Atom size = formulas.of(factor.arg(0)).asAtom();
    return size != null
        && mask.bits() >= wanted.bits()
        && formulas.of(product.arg(0)).without(size).equals(Poly.ZERO);
  }
}
