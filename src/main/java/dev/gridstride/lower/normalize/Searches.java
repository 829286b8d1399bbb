package dev.gridstride.lower.normalize;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.isConstant;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.max;
import static dev.gridstride.ir.Exprs.min;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.not;
import static dev.gridstride.ir.Exprs.number;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.sub;
import static dev.gridstride.ir.Exprs.wide;

import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Facts;
import dev.gridstride.analysis.Jumps;
import dev.gridstride.analysis.LoopFacts;
import dev.gridstride.analysis.State;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Span;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Alloc;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Atomic;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.Break;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Continue;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Spawn;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.plan.schedule.Machine;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A loop that leaves early, and does nothing until it does, is a search for its first such
 * iteration. Kernels look for that one, in stretches that grow so that an early match ends the
 * work, and the host then runs it alone. An iteration that would throw counts as a match.
 *
 * <pre>
 * for (i = 0; i &lt; n; i++)        first = n;
 *   if (a[i] == x) return i;     for (stretches, while first == n)
 *                                  for (i in stretch) if (a[i] == x) first = min(first, i);
 *                                if (first &lt; n) { i = first; if (a[i] == x) return i; }
 * </pre>
 */
public final class Searches {
  private static final int FIRST_STRETCH = 1 << 16;
  private static final int GROWTH = 16;

  private Searches() {}

  /** Statements that mean the same as the loop; none if it is no search. */
  public static List<Stmt> rewrite(Loop written, State before) {
    Loop source = LoopTests.withBoundAlone(written);
    if (Effects.earlyExits(source).isEmpty()
        || source.info().order() == LoopInfo.Order.SERIAL
        || (source.counter() != null && Counted.of(source) == null)) {
      return List.of();
    }
    Cursors.Rewritten plain =
        new Cursors(Set.of(), false).rewrite(source, new Preheader(before, false, source.span()));
    Loop loop = (Loop) Prove.distinct(List.of(plain.loop())).get(0);
    Facts facts = plain.before().facts(loop);
    LoopFacts.Induction induction = facts.of(loop).induction();
    if (induction == null
        || Walk.statements(loop.body(), Loop.class).stream()
            .anyMatch(one -> !facts.of(one).surelyEnds(one))
        || Walk.helpers(loop.body()).stream()
            .anyMatch(h -> Counted.constantWork(h.body()).isEmpty())) {
      return List.of();
    }
    State state = plain.before().state();
    Scalar type = state.fits(induction.trips(), Scalar.INT) ? Scalar.INT : Scalar.LONG;
    Expr trips = plain.before().spell(induction.trips(), type);
    Var first = new Var("first", type);
    Var number = new Var(induction.form().counter() + "_step", type);
    List<Stmt> test = matching(loop.body(), loop, first, number);
    if (trips == null || !onlyFinds(test, first)) {
      return List.of();
    }
    Code code = new Code(source.span());
    code.emit(plain.before().statements());
    Expr candidates = state.isAtLeastZero(induction.trips()) ? trips : max(trips, number(type, 0));
    // The count is needed after the cursors have moved, and may be one of them.
    Expr count =
        Walk.mentions(candidates, plain.steps().keySet())
            ? code.let("candidates", candidates)
            : code.named("candidates", candidates);
    code.declare(first, count);
    Expr counter = Body.counter(induction.form(), number, isConstant(induction.form().step(), 1));
    List<Stmt> iteration =
        Jumps.joined(List.of(new Let(induction.form().counter(), counter, loop.span())), test);
    search(loop.withBody(Rewriter.withFreshVariables(iteration)), number, first, count, code);
    plain
        .steps()
        .forEach(
            (cursor, step) ->
                code.assign(
                    cursor,
                    op(
                        Operator.ADD,
                        cursor,
                        Tidy.simplify(op(Operator.MUL, cast(cursor.scalar(), first), step)))));
    code.when(lt(first, count), found -> replay(source, first, found));
    return Prove.distinct(Tidy.run(code.build()));
  }

  /** The statements, in which whatever leaves the loop notes the iteration and goes on. */
  private static List<Stmt> matching(List<Stmt> body, Loop loop, Var first, Var number) {
    Span span = loop.span();
    List<Stmt> match =
        List.of(new Assign(first, min(first, number), span), new Continue(loop.label(), span));
    List<Stmt> leaving = Effects.earlyExits(loop);
    List<Stmt> rewritten = new ArrayList<>();
    for (int k = 0; k < body.size(); k++) {
      List<Stmt> rest = body.subList(k, body.size());
      if (Effects.neverCompletes(rest) && leaving.containsAll(Effects.exits(rest))) {
        return Jumps.joined(rewritten, match);
      }
      Stmt stmt = body.get(k);
      rewritten.add(
          stmt instanceof Check check
              ? new If(not(check.condition()), match, check.span())
              : Nodes.mapBodies(stmt, nested -> matching(nested, loop, first, number)));
    }
    return rewritten;
  }

  private static boolean onlyFinds(List<Stmt> test, Var first) {
    return Walk.carried(test).equals(Set.of(first))
        && Effects.writtenArrays(test).isEmpty()
        && !Walk.contains(
            test,
            s ->
                s instanceof Atomic
                    || s instanceof Alloc
                    || s instanceof Spawn
                    || s instanceof Stmt.Print);
  }

  private static void search(Loop iteration, Var number, Var first, Expr count, Code code) {
    Scalar type = first.scalar();
    Var from = code.let("from", number(type, 0));
    Var stretch = code.let("stretch", wide(FIRST_STRETCH));
    code.repeatWhile(
        and(lt(from, count), eq(first, count)),
        (round, label) -> {
          Var start = round.let("start", from);
          Var end = round.let("end", add(start, cast(type, min(stretch, sub(count, start)))));
          round.emit(Rebase.counting(iteration, number, end, iteration.body()).withStart(start));
          round.assign(from, end);
          round.assign(stretch, min(mul(stretch, integer(GROWTH)), integer(Machine.MOST_NARROW)));
        });
  }

  /** The matching iteration, which is sure to leave the loop or to throw. */
  private static void replay(Loop source, Var first, Code code) {
    Counted form = Counted.of(source);
    if (form != null) {
      code.declare(form.counter(), Body.counter(form, first, isConstant(form.step(), 1)));
    }
    Label end = new Label("found");
    List<Stmt> once =
        Rewriter.statements(
            source.body(),
            stmt ->
                List.of(
                    Effects.target(stmt) == source.label() ? new Break(end, stmt.span()) : stmt));
    code.emit(new Block(end, once, source.span()));
  }
}
