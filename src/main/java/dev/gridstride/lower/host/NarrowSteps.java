package dev.gridstride.lower.host;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.allOf;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.le;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.unwidened;
import static dev.gridstride.ir.Exprs.wide;

import dev.gridstride.analysis.Counted;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Expr.Length;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Kernel;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Var;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Has the steps of a resident kernel count and subscript with ints. A short step spends much of its
 * time on that arithmetic, and no loop with a step of 2^30 iterations is resident.
 */
final class NarrowSteps {
  private final SwappedArrays swapped;
  private final Set<Expr> needs = new LinkedHashSet<>();

  NarrowSteps(SwappedArrays swapped) {
    this.swapped = swapped;
  }

  /** What the host must test before the loop. */
  Expr needs() {
    return allOf(needs);
  }

  /** The statements of the launch's kernel. */
  List<Stmt> body(Launch launch) {
    Map<Var, Var> matrices = new HashMap<>();
    for (int k = 0; k < launch.args().size(); k++) {
      if (launch.args().get(k) instanceof Var array
          && array.rank() > 1
          && !swapped.isWorkspace(array)) {
        matrices.put(launch.kernel().parameters().get(k).variable(), array);
      }
    }
    return Rewriter.expressions(
        Steps.strides(launch) ? withIntCounters(launch) : launch.kernel().body(),
        part -> {
          if (part instanceof Index place && matrices.containsKey(place.array())) {
            Expr flat = place.indices().get(0);
            Expr narrow = flat.type() == Scalar.LONG ? inInts(flat) : null;
            if (narrow != null) {
              needs.add(isNarrow(matrices.get(place.array())));
              return new Index(place.array(), List.of(narrow), place.span());
            }
          }
          return part;
        });
  }

  private Expr isNarrow(Var array) {
    Expr elements =
        IntStream.range(0, array.rank())
            .mapToObj(d -> swapped.steady(new Length(array, d)))
            .reduce(wide(1), Exprs::mul);
    return le(elements, integer(Integer.MAX_VALUE));
  }

  /** A flat subscript, whose terms are none of them negative; null if it has a long of its own. */
  private static @Nullable Expr inInts(Expr flat) {
    if (unwidened(flat).type() == Scalar.INT) {
      return unwidened(flat);
    }
    if (!(flat instanceof Op op)
        || (op.operator() != Operator.ADD_NO_WRAP && op.operator() != Operator.MUL_NO_WRAP)) {
      return null;
    }
    Expr left = inInts(op.arg(0));
    Expr right = inInts(op.arg(1));
    return left == null || right == null ? null : op(op.operator(), left, right);
  }

  private static List<Stmt> withIntCounters(Launch launch) {
    Kernel kernel = launch.kernel();
    Op blocks = (Op) launch.grid().get(0);
    int position = launch.args().indexOf(blocks.arg(0));
    if (position < 0 || !blocks.arg(1).equals(launch.block().get(0))) {
      return kernel.body();
    }
    Var count = kernel.parameters().get(position).variable();
    return Rewriter.statements(
        kernel.body(),
        stmt -> {
          Counted form = stmt instanceof Loop loop ? Counted.of(loop) : null;
          if (form == null) {
            return List.of(stmt);
          }
          boolean strides =
              form.counter().type() == Scalar.LONG
                  && form.bound() == count
                  && form.tested() == form.counter()
                  && form.comparison() == Operator.LT
                  && unwidened(form.start()).equals(op(Operator.THREAD_INDEX))
                  && unwidened(form.step()).equals(op(Operator.THREAD_COUNT));
          return List.of(strides ? withIntCounter((Loop) stmt, form.counter(), count) : stmt);
        });
  }

  private static Loop withIntCounter(Loop loop, Var wide, Var count) {
    Var counter = new Var(wide.name(), Scalar.INT);
    List<Stmt> body =
        Rewriter.expressions(
            Rewriter.substitute(loop.body(), Map.of(wide, cast(Scalar.LONG, counter))),
            part ->
                part instanceof Op op
                        && (op.operator() == Operator.DIV_NO_WRAP
                            || op.operator() == Operator.REM_NO_WRAP)
                        && unwidened(op.arg(0)) == counter
                        && unwidened(op.arg(1)).type() == Scalar.INT
                    ? cast(op.scalar(), op(op.operator(), counter, unwidened(op.arg(1))))
                    : part);
    return loop.withHeader(
            new Let(counter, op(Operator.THREAD_INDEX), loop.span()),
            lt(counter, cast(Scalar.INT, count)),
            List.of(new Assign(counter, add(counter, op(Operator.THREAD_COUNT)), loop.span())))
        .withBody(body);
  }
}
