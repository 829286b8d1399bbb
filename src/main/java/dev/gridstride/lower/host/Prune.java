package dev.gridstride.lower.host;

import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.Break;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Continue;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Iteration;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Return;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Removes what C++ compilers warn of and readers trip over: foregone conclusions, unreachable code,
 * unread variables and needless jumps. No result changes.
 */
final class Prune {
  private Prune() {}

  /**
   * @param end the jump that running off the end amounts to, if there is one
   */
  static List<Stmt> run(List<Stmt> body, @Nullable Stmt end) {
    List<Stmt> tidied =
        prune(Rewriter.expressions(UnreadVariables.declaredOnce(body), Foregone::fold), end);
    int size;
    do {
      size = Walk.statements(tidied).size();
      tidied = prune(UnreadVariables.remove(tidied), end);
    } while (Walk.statements(tidied).size() < size);
    return tidied;
  }

  private static List<Stmt> prune(List<Stmt> body, @Nullable Stmt end) {
    List<Stmt> kept = new ArrayList<>();
    for (int k = 0;
        k < body.size() && (kept.isEmpty() || !Effects.neverCompletes(kept.get(kept.size() - 1)));
        k++) {
      boolean last = k == body.size() - 1;
      prune(body.get(k), last ? end : null, last).forEach(stmt -> append(kept, stmt));
    }
    if (!kept.isEmpty() && isSameJump(kept.get(kept.size() - 1), end)) {
      kept.remove(kept.size() - 1);
    }
    return kept;
  }

  /** Two tests in a row that leave in the same way are one test. */
  private static void append(List<Stmt> kept, Stmt next) {
    int last = kept.size() - 1;
    if (last >= 0
        && kept.get(last) instanceof Check first
        && next instanceof Check second
        && first.failure().looksLike(second.failure())
        && first.failure().message().equals(second.failure().message())
        && first.details().equals(second.details())) {
      Expr both = Exprs.allOf(List.of(first.condition(), second.condition()));
      kept.set(last, first.withCondition(both, first.span()));
    } else if (last >= 0
        && kept.get(last) instanceof If first
        && next instanceof If second
        && first.otherwise().isEmpty()
        && second.otherwise().isEmpty()
        && first.span().equals(second.span())
        && Effects.neverCompletes(first.then())
        && first.then().equals(second.then())) {
      Expr either = Exprs.or(first.condition(), second.condition());
      kept.set(last, new If(either, first.then(), first.span()));
    } else {
      kept.add(next);
    }
  }

  private static List<Stmt> prune(Stmt stmt, @Nullable Stmt end, boolean last) {
    if (stmt instanceof If branch) {
      return prune(branch, end, last);
    }
    if (stmt instanceof Block block) {
      Stmt exit = new Break(block.label(), block.span());
      List<Stmt> body =
          end == null ? prune(block.body(), exit) : prune(redirect(block.body(), exit, end), end);
      boolean scoped = !last && body.stream().anyMatch(inner -> Nodes.declared(inner) != null);
      return scoped || Effects.breaks(body, block.label())
          ? List.of(new Block(block.label(), body, block.span()))
          : body;
    }
    if (stmt instanceof Loop loop) {
      Stmt once = onlyIteration(loop);
      if (once != null) {
        return prune(once, end, last);
      }
      Stmt exit = new Break(loop.label(), loop.span());
      List<Stmt> body = end instanceof Break ? redirect(loop.body(), end, exit) : loop.body();
      return loop.condition().equals(Const.FALSE)
          ? List.of()
          : List.of(loop.withBody(prune(body, new Continue(loop.label(), loop.span()))));
    }
    boolean idle =
        stmt instanceof Iteration
            || (stmt instanceof Stmt.Sync sync && sync.kind() == Stmt.SyncKind.LAST)
            || (stmt instanceof Check check && check.condition().equals(Const.TRUE));
    return idle ? List.of() : List.of(stmt);
  }

  private static List<Stmt> prune(If branch, @Nullable Stmt end, boolean last) {
    if (branch.condition() instanceof Const known) {
      List<Stmt> taken = known.bits() != 0 ? branch.then() : branch.otherwise();
      return prune(new Block(new Label("taken"), taken, branch.span()), end, last);
    }
    List<Stmt> then = unlessIdle(prune(branch.then(), end));
    List<Stmt> otherwise = unlessIdle(prune(branch.otherwise(), end));
    if (otherwise.isEmpty()
        && then.size() == 1
        && then.get(0) instanceof If inner
        && inner.otherwise().isEmpty()
        && inner.span().equals(branch.span())) {
      Expr both = Exprs.and(branch.condition(), inner.condition());
      return List.of(new If(both, inner.then(), branch.span()));
    }
    if (!then.isEmpty()) {
      return List.of(new If(branch.condition(), then, otherwise, branch.span()));
    }
    return otherwise.isEmpty()
        ? List.of()
        : List.of(new If(Exprs.not(branch.condition()), otherwise, branch.span()));
  }

  private static List<Stmt> unlessIdle(List<Stmt> way) {
    return way.stream().allMatch(Stmt.Note.class::isInstance) ? List.of() : way;
  }

  /** The body of a loop of ours that has one iteration; else null. */
  private static @Nullable Stmt onlyIteration(Loop loop) {
    Counted form = loop.info().inSource() && !loop.span().isLibrary() ? null : Counted.of(loop);
    if (form == null
        || form.constantTrips().orElse(0) != 1
        || Walk.assigned(loop.body()).contains(form.counter())
        || Effects.breaks(loop.body(), loop.label())
        || Effects.continues(loop.body(), loop.label())) {
      return null;
    }
    List<Stmt> body = Rewriter.substitute(loop.body(), Map.of(form.counter(), form.start()));
    body = Rewriter.expressions(body, part -> Foregone.fold(Tidy.simplify(part)));
    return new Block(new Label("scope"), Rewriter.withFreshVariables(body), loop.span());
  }

  private static List<Stmt> redirect(List<Stmt> body, Stmt jump, Stmt instead) {
    return Rewriter.statements(
        body, stmt -> List.of(isSameJump(stmt, jump) ? respanned(instead, stmt) : stmt));
  }

  private static Stmt respanned(Stmt jump, Stmt place) {
    if (jump instanceof Break exit) {
      return new Break(exit.target(), place.span());
    }
    return jump instanceof Continue next
        ? new Continue(next.target(), place.span())
        : new Return(List.of(), place.span());
  }

  private static boolean isSameJump(Stmt stmt, @Nullable Stmt jump) {
    return jump != null && Effects.isJump(stmt) && respanned(jump, stmt).equals(stmt);
  }
}
