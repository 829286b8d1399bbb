package dev.gridstride.lower.host;

import dev.gridstride.analysis.Comparisons;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Semantics;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates what a C++ compiler would see through, and warn of. */
final class Foregone {
  private Foregone() {}

  static Expr fold(Expr expr) {
    if (expr instanceof Op op) {
      if (op.operator().isApproximate() || op.args().isEmpty()) {
        return op;
      }
      Expr known = foregone(op);
      if (known != null) {
        return known;
      }
      Operator mirrored = op.operator().mirrored();
      if (mirrored != null && op.arg(0) instanceof Const && !(op.arg(1) instanceof Const)) {
        return Exprs.op(mirrored, List.of(op.arg(1), op.arg(0)), op.span());
      }
    }
    // A literal cannot spell a NaN's bits.
    Expr folded = Semantics.fold(expr);
    return folded instanceof Const known && Double.isNaN(known.doubleValue()) ? expr : folded;
  }

  private static @Nullable Expr foregone(Op op) {
    return switch (op.operator()) {
      case AND -> Comparisons.distinct(Exprs.and(op.arg(0), op.arg(1)), Operator.AND);
      case OR -> Comparisons.distinct(Exprs.or(op.arg(0), op.arg(1)), Operator.OR);
      case SELECT ->
          op.arg(1).equals(op.arg(2)) && op.scalar().isIntegral() && !Walk.loads(op.arg(0))
              ? op.arg(1)
              : Exprs.select(op.arg(0), op.arg(1), op.arg(2));
      case SHL, SHR, USHR ->
          Exprs.isConstant(op.arg(1), 0) && op.arg(0).type() == op.type() ? op.arg(0) : null;
      case ADD_NO_WRAP, SUB_NO_WRAP -> withOneConstant(op);
      case MAX -> withOneFloor(op);
      // The check before it has thrown, so any value will do.
      case DIV_NO_WRAP, REM_NO_WRAP -> cancels(op.arg(1)) ? Exprs.number(op.scalar(), 0) : null;
      case IN_RANGE ->
          op.arg(0) instanceof Const index && index.bits() >= 0
              ? fold(Exprs.gt(op.arg(1), index))
              : null;
      case EQ, NE, LT, LE, GT, GE -> op.arg(0).scalar().isFloating() ? null : comparison(op);
      default -> null;
    };
  }

  /** {@code 1 + top - 1} is {@code top}. */
  private static @Nullable Expr withOneConstant(Op op) {
    if (!op.scalar().isIntegral()
        || !(op.arg(1) instanceof Const outer)
        || !(op.arg(0) instanceof Op inner && inner.operator() == Operator.ADD_NO_WRAP)
        || !(inner.arg(0) instanceof Const first)) {
      return null;
    }
    long sum =
        first.bits() + (op.operator() == Operator.ADD_NO_WRAP ? outer.bits() : -outer.bits());
    return op.type() == Scalar.INT && sum == (int) sum
        ? Exprs.add(inner.arg(1), Exprs.integer((int) sum))
        : null;
  }

  private static @Nullable Expr withOneFloor(Op op) {
    return op.scalar().isIntegral()
            && op.arg(1) instanceof Const floor
            && op.arg(0) instanceof Op inner
            && inner.operator() == Operator.MAX
            && inner.arg(1) instanceof Const higher
            && higher.bits() >= floor.bits()
        ? inner
        : null;
  }

  private static boolean cancels(Expr expr) {
    return Exprs.unwidened(expr) instanceof Op op
        && (op.operator().wrapping() == Operator.SUB || op.operator() == Operator.BIT_XOR)
        && op.arg(0).equals(op.arg(1));
  }

  /** The outcome of comparing a value with itself, or with a constant past its type's range. */
  private static @Nullable Const comparison(Op op) {
    if (op.arg(0).equals(op.arg(1))) {
      return Semantics.apply(op.operator(), List.of(Exprs.wide(0), Exprs.wide(0)));
    }
    int side = op.arg(0) instanceof Const ? 0 : 1;
    Scalar type = Exprs.unwidened(op.arg(1 - side)).scalar();
    if (!(op.arg(side) instanceof Const bound) || !type.isIntegral()) {
      return null;
    }
    boolean equality = op.operator() == Operator.EQ || op.operator() == Operator.NE;
    if (equality && rulesOut(op.arg(1 - side), bound.bits())) {
      return Const.of(op.operator() == Operator.NE);
    }
    long nearest = Math.max(type.min(), Math.min(bound.bits(), type.max()));
    List<Const> outcomes = new ArrayList<>();
    for (long value : new long[] {type.min(), nearest, type.max()}) {
      List<Const> args = new ArrayList<>(List.of(Exprs.wide(value)));
      args.add(side, Exprs.wide(bound.bits()));
      outcomes.add(Semantics.apply(op.operator(), args));
    }
    return outcomes.stream().distinct().count() == 1 ? outcomes.get(0) : null;
  }

  /** Whether a mask keeps the expression from ever having this value. */
  private static boolean rulesOut(Expr expr, long value) {
    if (!(Exprs.unwidened(expr) instanceof Op op)) {
      return false;
    }
    for (Expr arg : op.args()) {
      if (arg instanceof Const mask
          && ((op.operator() == Operator.BIT_OR && (mask.bits() & ~value) != 0)
              || (op.operator() == Operator.BIT_AND && (value & ~mask.bits()) != 0))) {
        return true;
      }
    }
    return false;
  }
}
