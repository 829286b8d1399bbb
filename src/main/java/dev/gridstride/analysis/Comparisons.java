package dev.gridstride.analysis;

import static dev.gridstride.ir.Exprs.unwidened;
import static dev.gridstride.ir.Exprs.wide;

import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Length;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Var;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Drops the comparisons of a chain of {@code &&} or {@code ||} that another one decides. */
public final class Comparisons {
  private static final Expr ZERO = wide(0);

  /** The test {@code greater - lesser >= least}. */
  private record Gap(Expr greater, Expr lesser, long least) {}

  private record Shifted(Expr base, long offset) {}

  private Comparisons() {}

  /** Leaves the chain as it is unless each of its parts is safe to evaluate without the others. */
  public static Expr distinct(Expr chain, Operator joint) {
    List<Expr> parts = parts(chain, joint);
    Map<List<Expr>, Expr> deciding = new LinkedHashMap<>();
    for (Expr part : parts) {
      Gap gap = gap(part);
      if (gap == null) {
        return chain;
      }
      deciding.merge(
          List.of(gap.greater(), gap.lesser()),
          part,
          (earlier, later) -> {
            long rise = gap.least() - Objects.requireNonNull(gap(earlier)).least();
            return (joint == Operator.AND ? rise > 0 : rise < 0) ? later : earlier;
          });
    }
    return deciding.size() == parts.size()
        ? chain
        : deciding.values().stream()
            .reduce(joint == Operator.AND ? Exprs::and : Exprs::or)
            .orElseThrow();
  }

  private static List<Expr> parts(Expr chain, Operator joint) {
    return chain instanceof Op op && op.operator() == joint
        ? op.args().stream().flatMap(arg -> parts(arg, joint).stream()).toList()
        : List.of(chain);
  }

  private static @Nullable Gap gap(Expr test) {
    if (!(test instanceof Op op)
        || !Set.of(Operator.LT, Operator.LE, Operator.GT, Operator.GE).contains(op.operator())) {
      return null;
    }
    boolean rises = op.operator() == Operator.LT || op.operator() == Operator.LE;
    Shifted greater = shifted(op.arg(rises ? 1 : 0));
    Shifted lesser = shifted(op.arg(rises ? 0 : 1));
    int strict = op.operator() == Operator.LT || op.operator() == Operator.GT ? 1 : 0;
    return greater == null || lesser == null
        ? null
        : new Gap(greater.base(), lesser.base(), lesser.offset() - greater.offset() + strict);
  }

  /** An int variable, a length or nothing, plus a constant that is added as a long. */
  private static @Nullable Shifted shifted(Expr value) {
    Expr plain = unwidened(value);
    if (plain.type() == Scalar.INT) {
      return plain instanceof Const known
          ? new Shifted(ZERO, known.bits())
          : plain instanceof Var
                  || (plain instanceof Length length && length.array() instanceof Var)
              ? new Shifted(plain, 0)
              : null;
    }
    if (plain.type() == Scalar.LONG
        && plain instanceof Op sum
        && sum.operator().wrapping() == Operator.ADD
        && unwidened(sum.arg(1)) instanceof Const added
        && added.type() == Scalar.INT) {
      Shifted inner = shifted(sum.arg(0));
      return inner == null ? null : new Shifted(inner.base(), inner.offset() + added.bits());
    }
    return null;
  }
}
