package dev.gridstride.lower;

import static dev.gridstride.ir.Exprs.allOf;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.not;
import static dev.gridstride.ir.Exprs.op;

import dev.gridstride.analysis.Aliases;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Facts;
import dev.gridstride.analysis.Origins;
import dev.gridstride.analysis.State;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.lower.normalize.Marks;
import dev.gridstride.lower.normalize.Prove;
import dev.gridstride.lower.normalize.Restructured;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.legality.NestPlanner;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What it takes to run another form of a loop in its place: a guard, and the loop itself behind it.
 */
final class Restructurings {
  private Restructurings() {}

  /** The host could not test that a name which the loop itself binds overlaps no other. */
  static boolean canGuard(Loop loop) {
    return Effects.accessedArrays(List.of(loop)).stream()
        .noneMatch(new Origins(List.of(loop))::isHandle);
  }

  static boolean isParallel(Restructured rewritten, State before) {
    List<Stmt> body = Prove.distinct(rewritten.statements());
    Facts facts = new Facts(body, before.assuming(rewritten.guard()));
    return Walk.statements(body, Loop.class).stream()
        .filter(loop -> loop.label() == rewritten.parallel())
        .allMatch(
            loop ->
                NestPlanner.plan(loop, facts.before(loop), Aliases.Sharing.NONE) instanceof Nest);
  }

  /** The host's test that the loop writes none of the arrays under another name. */
  static Expr areApart(
      Loop loop, Collection<Var> arrays, Aliases.Sharing sharing, Set<Aliases.Pair> settled) {
    Set<Aliases.Pair> pairs = new LinkedHashSet<>();
    for (Var written : Effects.writtenArrays(loop.body())) {
      arrays.stream()
          .filter(
              other ->
                  other != written
                      && (sharing.byProgram(written, other)
                          || !sharing.byCaller(written, other).isEmpty()))
          .forEach(other -> pairs.add(new Aliases.Pair(written, other)));
    }
    pairs.removeAll(settled);
    return allOf(
        pairs.stream()
            .map(pair -> not(op(Operator.SAME_BUFFER, pair.first(), pair.second())))
            .toList());
  }

  /**
   * Statements that mean the same as the source. They run the other form if the guard holds and no
   * arrays overlap.
   *
   * @param rewritten may set the variable that it is given, to have the source run after all
   */
  static List<Stmt> guarded(
      Loop source, Expr guard, Function<Var, List<Stmt>> rewritten, Aliases.Sharing sharing) {
    Expr apart = areApart(source, Effects.accessedArrays(List.of(source)), sharing, Set.of());
    Var inOrder = new Var("in_order", Scalar.BOOLEAN);
    List<Stmt> kernels = rewritten.apply(inOrder);
    Consumer<Code> serial =
        code -> {
          code.note("The kernels' conditions do not hold: run in Java's order, on the host.");
          code.emit(Marks.serial(source));
        };
    Expr holds = and(guard, apart);
    Code code = new Code(source.span());
    if (Walk.assigned(kernels).contains(inOrder)) {
      code.declare(inOrder, Const.FALSE);
      code.either(
          holds, then -> then.emit(kernels), otherwise -> otherwise.assign(inOrder, Const.TRUE));
      code.when(inOrder, serial);
    } else {
      code.either(holds, then -> then.emit(kernels), serial);
    }
    return Prove.distinct(code.build());
  }
}
