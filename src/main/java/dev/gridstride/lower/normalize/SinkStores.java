package dev.gridstride.lower.normalize;

import static dev.gridstride.ir.Exprs.isConstant;

import dev.gridstride.analysis.Aliases;
import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Jumps;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Spawn;
import dev.gridstride.ir.Stmt.Store;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Moves a store from one pointwise loop to the next, where that loop reads its operands anyway and
 * the first then need not.
 *
 * <pre>
 * for (i) { x[i] += a * p[i]; r[i] -= a * q[i]; }      for (i) r[i] -= a * q[i];
 * for (i) p[i] = r[i] + b * p[i];                      for (i) { x[i] += a * p[i]; p[i] = r[i] + b * p[i]; }
 * </pre>
 */
public final class SinkStores {
  private final Routine routine;
  private @Nullable Aliases aliases;

  private SinkStores(Routine routine) {
    this.routine = routine;
  }

  public static Routine run(Routine source) {
    SinkStores pass = new SinkStores(source.withBody(Prove.distinct(source.body())));
    return source.withBody(pass.scope(pass.routine.body()));
  }

  private List<Stmt> scope(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>(body);
    for (int k = 0; k < body.size(); k++) {
      if (body.get(k) instanceof Loop first && isPointwise(first)) {
        int next = k + 1;
        while (next < body.size()
            && body.get(next) instanceof Let let
            && let.variable().rank() == 0
            && Effects.loads(let).isEmpty()) {
          next++;
        }
        Store moved =
            next < body.size() && body.get(next) instanceof Loop second && isPointwise(second)
                ? storeToMove(first, second)
                : null;
        if (moved != null) {
          Loop second = (Loop) body.get(next);
          result.set(
              k, first.withBody(first.body().stream().filter(own -> !own.equals(moved)).toList()));
          List<Stmt> renamed =
              Rewriter.rename(List.of(moved), Map.of(counter(first), counter(second)));
          result.set(next, second.withBody(Jumps.joined(renamed, second.body())));
          k = next;
        }
      } else if (!(body.get(k) instanceof Spawn)) {
        result.set(k, Nodes.mapBodies(body.get(k), this::scope));
      }
    }
    return result;
  }

  private static Var counter(Loop loop) {
    return Objects.requireNonNull(loop.counter()).variable();
  }

  /** Whether the loop runs straight through, and each iteration has only its own elements. */
  private static boolean isPointwise(Loop loop) {
    return Counted.of(loop) != null
        && loop.info().order() != LoopInfo.Order.SERIAL
        && loop.body().stream()
            .allMatch(
                stmt ->
                    (stmt instanceof Store
                            || stmt instanceof Let
                            || stmt instanceof Assign
                            || stmt instanceof Check)
                        && Nodes.bound(stmt).stream().allMatch(variable -> variable.rank() == 0))
        && Walk.expressions(List.of(loop)).stream()
            .allMatch(
                part ->
                    !(part instanceof Index place)
                        || place.indices().equals(List.of(counter(loop))));
  }

  private @Nullable Store storeToMove(Loop first, Loop second) {
    if (counter(first).type() != counter(second).type()) {
      return null;
    }
    Set<Var> changing = Walk.assigned(Jumps.joined(first.body(), second.body()));
    changing.addAll(Walk.declared(first.body()));
    List<Stmt> header = List.of(first.withBody(List.of()));
    Loop renamed = (Loop) Rewriter.rename(header, Map.of(counter(first), counter(second))).get(0);
    Counted own = Counted.of(renamed);
    Counted other = Objects.requireNonNull(Counted.of(second));
    if (own == null
        || !own.start().equals(other.start())
        || !renamed.condition().equals(second.condition())
        || !isConstant(own.step(), 1)
        || !isConstant(other.step(), 1)
        || own.subtracts() != other.subtracts()
        || Walk.expressions(header).stream()
            .anyMatch(part -> part instanceof Index || changing.contains(part))) {
      return null;
    }
    return Walk.statements(first.body(), Store.class).stream()
        .filter(store -> !Walk.mentions(store.value(), changing) && pays(store, first, second))
        .findFirst()
        .orElse(null);
  }

  /**
   * Whether the store's operands are the second loop's, and no other statement meets its arrays.
   */
  private boolean pays(Store store, Loop first, Loop second) {
    List<Stmt> rest = new ArrayList<>(first.body());
    rest.remove(store);
    Set<Var> own = Effects.accessedArrays(List.of(store));
    Set<Var> operands = new HashSet<>(own);
    operands.remove(store.target().array());
    Set<Var> staying = Effects.accessedArrays(rest);
    if (operands.isEmpty()
        || staying.isEmpty()
        || !Effects.accessedArrays(second.body()).containsAll(operands)) {
      return false;
    }
    if (aliases == null) {
      aliases = new Aliases(routine);
    }
    Aliases.Sharing sharing = aliases.before(first);
    BiPredicate<Var, Var> mayBeOne =
        (a, b) -> a == b || sharing.byProgram(a, b) || !sharing.byCaller(a, b).isEmpty();
    return own.stream().noneMatch(a -> staying.stream().anyMatch(b -> mayBeOne.test(a, b)))
        && Effects.accessedArrays(second.body()).stream()
            .noneMatch(b -> mayBeOne.test(store.target().array(), b));
  }
}
