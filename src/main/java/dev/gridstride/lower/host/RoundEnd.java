package dev.gridstride.lower.host;

import dev.gridstride.analysis.Effects;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Peek;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The end of a host loop's round: its last statement that launches, and the rest. If the rest
 * decides whether to go on by an earlier result, the host can wait for that while the last launch
 * runs.
 */
record RoundEnd(Loop loop, Stmt launches, List<Stmt> rest) {

  /** Null if the round ends in no launch, or in one that the host waits for anyway. */
  static @Nullable RoundEnd of(Loop loop) {
    List<Stmt> body = loop.body();
    for (int k = body.size() - 1; k >= 0; k--) {
      List<Stmt> last = List.of(body.get(k));
      if (Walk.contains(last, Launch.class::isInstance)) {
        return Walk.contains(last, Peek.class::isInstance) || !Effects.exits(last).isEmpty()
            ? null
            : new RoundEnd(loop, body.get(k), body.subList(k + 1, body.size()));
      }
    }
    return null;
  }

  /**
   * The one variable among these that decides; null if none does, or several would each cost a
   * wait.
   */
  @Nullable Var deciding(Set<Var> onDevice) {
    List<Var> deciding = onDevice.stream().filter(this::decides).toList();
    return deciding.size() == 1 && !Walk.assigned(List.of(launches)).contains(deciding.get(0))
        ? deciding.get(0)
        : null;
  }

  private boolean decides(Var variable) {
    Set<Var> following = new HashSet<>(Set.of(variable));
    for (Stmt stmt : rest) {
      List<Stmt> alone = List.of(stmt);
      if (!Collections.disjoint(Walk.used(alone), following)) {
        if (!Effects.exits(alone).isEmpty()) {
          return true;
        }
        following.addAll(Nodes.bound(stmt));
        following.addAll(Walk.carried(alone));
      } else {
        following.removeAll(Nodes.bound(stmt));
      }
    }
    return Walk.mentions(loop.condition(), following);
  }
}
