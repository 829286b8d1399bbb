package dev.gridstride.analysis;

import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Alloc;
import dev.gridstride.ir.Stmt.ArrayCopy;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Spawn;
import dev.gridstride.ir.Var;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which array variables may name one buffer where each loop, launch or copy starts. Following the
 * flow keeps two swapped buffers apart, which {@link Origins} cannot.
 */
public final class Aliases {
  /** Two variables, in either order. */
  public record Pair(Var first, Var second) {
    boolean has(Var variable) {
      return first == variable || second == variable;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Pair that
          && has(that.first)
          && has(that.second)
          && that.has(first)
          && that.has(second);
    }

    @Override
    public int hashCode() {
      return first.hashCode() ^ second.hashCode();
    }
  }

  /** {@code names} share a buffer if the caller passed one array as both of {@code arguments}. */
  private record Link(Pair names, @Nullable Pair arguments) {}

  /** The links that hold at one place. */
  public static final class Sharing {
    /** Where the host has tested that different names are different buffers. */
    public static final Sharing NONE = new Sharing();

    private final Set<Link> links = new LinkedHashSet<>();

    /** Whether the program itself may have made these two name one buffer. */
    public boolean byProgram(Var first, Var second) {
      return first == second || links.contains(new Link(new Pair(first, second), null));
    }

    /** The same, for a loop that can fall back on the host, and so need refuse no caller. */
    public Sharing allByProgram() {
      Sharing all = new Sharing();
      links.forEach(link -> all.links.add(new Link(link.names(), null)));
      return all;
    }

    /** The pairs of parameters that, passed one array, make these two name one buffer. */
    public List<Pair> byCaller(Var first, Var second) {
      Pair names = new Pair(first, second);
      return links.stream()
          .filter(link -> link.names().equals(names))
          .map(Link::arguments)
          .filter(Objects::nonNull)
          .toList();
    }
  }

  private final IdentityHashMap<Stmt, Sharing> before = new IdentityHashMap<>();
  private final Map<Label, Set<Link>> jumps = new HashMap<>();

  public Aliases(Routine routine) {
    Set<Link> links = new LinkedHashSet<>();
    List<Var> arrays =
        routine.parameters().stream()
            .map(Routine.Parameter::variable)
            .filter(v -> v.rank() > 0)
            .toList();
    for (int k = 0; k < arrays.size(); k++) {
      for (Var other : arrays.subList(k + 1, arrays.size())) {
        if (other.type().equals(arrays.get(k).type())) {
          Pair pair = new Pair(arrays.get(k), other);
          links.add(new Link(pair, pair));
        }
      }
    }
    flow(routine.body(), links);
  }

  public Sharing before(Stmt stmt) {
    return Objects.requireNonNull(before.get(stmt));
  }

  private void flow(List<? extends Stmt> body, Set<Link> links) {
    for (Stmt stmt : body) {
      if (stmt instanceof Loop || stmt instanceof Spawn || stmt instanceof ArrayCopy) {
        before.computeIfAbsent(stmt, s -> new Sharing()).links.addAll(links);
      }
      if (stmt instanceof If branch) {
        Set<Link> otherwise = new LinkedHashSet<>(links);
        flow(branch.then(), links);
        flow(branch.otherwise(), otherwise);
        links.addAll(otherwise);
      } else if (stmt instanceof Loop loop) {
        loop(loop, links);
      } else if (stmt instanceof Block block) {
        flow(block.body(), links);
        links.addAll(jumps.getOrDefault(block.label(), Set.of()));
      } else if (stmt instanceof Spawn spawn) {
        flow(spawn.body(), new LinkedHashSet<>(links));
      } else {
        simple(stmt, links);
      }
    }
    for (Stmt stmt : body) {
      Var ended = Nodes.declared(stmt);
      if (ended != null && ended.rank() > 0) {
        bind(ended, null, links);
      }
    }
  }

  private void loop(Loop loop, Set<Link> links) {
    boolean grew = true;
    while (grew) {
      Set<Link> round = new LinkedHashSet<>(links);
      flow(loop.body(), round);
      round.addAll(jumps.getOrDefault(loop.label(), Set.of()));
      grew = links.addAll(round);
      flow(loop.updates(), round);
      grew |= links.addAll(round);
    }
  }

  private void simple(Stmt stmt, Set<Link> links) {
    Label target = Effects.target(stmt);
    if (target != null) {
      jumps.computeIfAbsent(target, label -> new LinkedHashSet<>()).addAll(links);
    } else if (stmt instanceof Let let && let.variable().rank() > 0) {
      bind(let.variable(), let.value(), links);
    } else if (stmt instanceof Assign assign && assign.variable().rank() > 0) {
      bind(assign.variable(), assign.value(), links);
    } else if (stmt instanceof Alloc alloc) {
      bind(alloc.array(), null, links);
    }
  }

  private static void bind(Var handle, @Nullable Expr value, Set<Link> links) {
    Var source = value == null ? null : Origins.base(value);
    if (source == handle) {
      return;
    }
    links.removeIf(link -> link.names().has(handle));
    if (source != null) {
      for (Link link : List.copyOf(links)) {
        if (link.names().has(source)) {
          Var other = link.names().first() == source ? link.names().second() : link.names().first();
          links.add(new Link(new Pair(handle, other), link.arguments()));
        }
      }
      links.add(new Link(new Pair(handle, source), null));
    }
  }
}
