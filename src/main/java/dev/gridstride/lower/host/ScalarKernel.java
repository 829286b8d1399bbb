package dev.gridstride.lower.host;

import static dev.gridstride.ir.Exprs.element;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.number;

import dev.gridstride.analysis.Liveness;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Kernel;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Peek;
import dev.gridstride.ir.Stmt.Poke;
import dev.gridstride.ir.Stmt.Store;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Writes some of the host's statements as a kernel of one thread, whose variables live in cells.
 */
final class ScalarKernel {
  private ScalarKernel() {}

  /**
   * Adds the launch, after its copies.
   *
   * @param inCells the variables whose values are on the device already
   */
  static void launch(
      Routine routine, List<Stmt> source, Set<Var> inCells, UnaryOperator<Var> cell, Code host) {
    KernelTerms terms = new KernelTerms(length -> length);
    Code code = new Code(host.span());
    Set<Var> assigned = Walk.carried(source);
    for (Var variable : Walk.free(source)) {
      if (inCells.contains(variable)) {
        code.declare(
            terms.adopt(variable), terms.element(element(cell.apply(variable), integer(0))));
      } else if (assigned.contains(variable)) {
        Expr first =
            mayBeUnset(routine, variable)
                    && !new Liveness(source, assigned).atStart().contains(variable)
                ? number(variable.scalar(), 0)
                : terms.parameter(variable, "first_" + variable);
        code.declare(terms.adopt(variable), first);
      }
    }
    Walk.declared(source).forEach(terms::adopt);
    source.forEach(stmt -> inKernel(stmt, terms, code));
    List<Var> declared = source.stream().map(Nodes::declared).filter(Objects::nonNull).toList();
    for (Var variable : Stream.concat(assigned.stream(), declared.stream()).toList()) {
      if (assigned.contains(variable)
          || mentions(routine.body(), variable) > mentions(source, variable)) {
        terms.markWritten(Set.of(cell.apply(variable)));
        code.store(terms.element(element(cell.apply(variable), integer(0))), terms.of(variable));
      }
    }
    List<Stmt> body = Tidy.run(code.build());
    Map<Expr, Kernel.Parameter> arguments = terms.arguments(body);
    Kernel kernel =
        new Kernel(
            routine.signature().methodName() + "_scalars",
            "One thread does this, so that the host need not wait.",
            List.copyOf(arguments.values()),
            body,
            1,
            0,
            source.get(source.size() - 1).span());
    KernelTerms.launch(kernel, integer(1), integer(1), List.copyOf(arguments.keySet()), host);
  }

  static boolean mayBeUnset(Routine routine, Var variable) {
    return Walk.contains(
        routine.body(),
        stmt -> stmt instanceof Let let && let.variable() == variable && let.value() == null);
  }

  private static long mentions(List<Stmt> body, Var variable) {
    return Walk.expressions(body).stream().filter(variable::equals).count();
  }

  private static void inKernel(Stmt stmt, KernelTerms terms, Code code) {
    if (stmt instanceof Peek peek) {
      code.emit(new Let(terms.of(peek.result()), terms.element(peek.source()), peek.span()));
    } else if (stmt instanceof Poke poke) {
      terms.markWritten(Set.of(poke.target().array()));
      code.emit(
          new Store(terms.element(poke.target()), terms.expression(poke.value()), poke.span()));
    } else if (stmt instanceof Check check) {
      code.emit(Code.of(check.span(), own -> terms.check(check, Const.TRUE, own)));
    } else if (stmt instanceof If branch) {
      code.either(
          terms.expression(branch.condition()),
          then -> branch.then().forEach(inner -> inKernel(inner, terms, then)),
          otherwise -> branch.otherwise().forEach(inner -> inKernel(inner, terms, otherwise)));
    } else {
      code.emit(terms.header(stmt));
    }
  }
}
