package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.allOf;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.isConstant;

import dev.gridstride.analysis.Definitions;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Poly;
import dev.gridstride.ir.ArrayType;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Tier;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Vectorises a thread's unrolled iterations. Accesses to one array that lie a constant number of
 * rows and columns apart form a window, which is loaded into registers in wide accesses, worked on
 * there, and stored in wide accesses.
 *
 * <pre>
 * for (lane &lt; 4)                         copy&lt;4&gt;(x4, &amp;x[first]);
 *   y[first + lane] = x[first + lane];   for (lane &lt; 4) y4[lane] = x4[lane];
 *                                        copy&lt;4&gt;(&amp;y[first], y4);
 * </pre>
 *
 * <p>Different array variables must be different buffers, if one is written.
 */
final class Windows {
  private final NestKernels kernels;
  private final boolean vectors;
  private final Set<Var> inRange;
  private final Map<Var, Var> views;
  private final Alignment alignment;
  private final Set<Expr> narrow = new LinkedHashSet<>();
  private Set<Var> own = Set.of();
  private @Nullable Overhang overhang;

  /**
   * @param vectors false to need no alignment, and only start all of a small window's loads at once
   * @param inRange arrays in which even a conditional access is in range, and to a thread's own
   *     elements if it writes
   * @param views for each flat view, the array behind it; this adds its own
   */
  Windows(NestKernels kernels, boolean vectors, Set<Var> inRange, Map<Var, Var> views) {
    this.vectors = vectors;
    this.kernels = kernels;
    this.inRange = inRange;
    this.views = views;
    this.alignment = new Alignment(kernels.site().declarations(), views);
  }

  /** What the host must test. */
  Expr needs() {
    return and(allOf(narrow), alignment.needs());
  }

  boolean isInRange(Var array) {
    return inRange.contains(array);
  }

  /** Has the host see to it that the element, of an array of rank 1, starts a vector. */
  boolean requireAligned(Index element, int elements) {
    Poly position = alignment.formulas.of(alignment.position(element));
    List<Expr> tests =
        alignment.multiples(position, elements, kernels.site().declarations().others(element));
    if (tests == null || element.array().rank() > 1 || position.constant() % elements != 0) {
      return false;
    }
    alignment.require(element.array(), tests);
    return true;
  }

  /** The same for rectangles whose columns may not all exist. No array is both read and written. */
  List<Stmt> hold(List<Stmt> body, Overhang ends) {
    overhang = ends;
    return hold(body);
  }

  List<Stmt> hold(List<Stmt> body) {
    own = Walk.declared(body);
    own.addAll(Walk.assigned(body));
    return Rewriter.statements(
        scope(body, new Definitions(Definitions.changing(body))), Windows::withoutLoneLane);
  }

  private static List<Stmt> withoutLoneLane(Stmt stmt) {
    Spread spread = Spread.of(stmt);
    if (spread == null || !isConstant(spread.count(), 1)) {
      return List.of(stmt);
    }
    List<Stmt> body = Rewriter.substitute(spread.body(), Map.of(spread.index(), integer(0)));
    return Rewriter.withFreshVariables(body);
  }

  private List<Stmt> scope(List<Stmt> body, Definitions names) {
    List<Stmt> rewritten = new ArrayList<>();
    for (Stmt stmt : body) {
      names.learn(stmt);
      if (Spread.is(stmt, Tier.THREAD)) {
        rewritten.addAll(Code.of(stmt.span(), code -> hold((Loop) stmt, names, code)));
      } else {
        rewritten.add(Nodes.mapBodies(stmt, nested -> scope(nested, names)));
      }
    }
    return rewritten;
  }

  private void hold(Loop group, Definitions names, Code code) {
    Footprints accesses = new Footprints(group, names, alignment);
    Map<Var, List<Window>> byArray = new LinkedHashMap<>();
    List<Footprints.Use> uses = accesses.uses();
    for (Footprints.Use use : uses) {
      Var array = use.place().array();
      List<Window> windows = byArray.computeIfAbsent(array, a -> new ArrayList<>());
      if (use.isRegular()
          && (use.certain() || inRange.contains(array))
          && windows.stream().noneMatch(window -> window.add(use))) {
        Window window = new Window(use, alignment);
        windows.addAll(window.add(use) ? List.of(window) : List.of());
      }
    }
    List<Window> held = new ArrayList<>();
    byArray.forEach(
        (array, windows) -> {
          List<Footprints.Use> all = uses.stream().filter(u -> u.place().array() == array).toList();
          boolean written = all.stream().anyMatch(Footprints.Use::writes);
          boolean whole =
              windows.size() == 1
                  && windows.get(0).size() == all.size()
                  && (inRange.contains(array) || windows.get(0).isSurelyFilled());
          if (!written
              && Effects.writtenArrays(kernels.nest().loop().body())
                  .contains(views.getOrDefault(array, array))) {
            // Another thread may be writing in the gaps.
            windows.removeIf(Window::hasGaps);
          }
          if (!own.contains(array) && (!written || whole)) {
            windows.stream()
                .filter(window -> overhang == null || window.allow(overhang))
                .filter(
                    window ->
                        vectors
                            ? window.vectorise(own)
                            : !written && window.preload(kernels.machine().tiles().mostPreloaded()))
                .forEach(held::add);
          }
        });
    held.forEach(window -> window.load(view(window.array()), isOnlyStored(window), code));
    List<Stmt> iterations =
        accesses.rewritten(
            use ->
                held.stream()
                    .map(window -> window.register(use))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null));
    code.emit(overhang == null ? iterations : overhang.guard(iterations));
    held.forEach(window -> window.store(view(window.array()), code));
  }

  private boolean isOnlyStored(Window window) {
    Var array = views.getOrDefault(window.array(), window.array());
    return window.isOnlyWritten()
        && (window.isSurelyFilled() || (window.hasOnePlace() && kernels.isOnlyStored(array)));
  }

  private Var view(Var array) {
    if (array.rank() == 1) {
      return array;
    }
    narrow.add(kernels.site().declarations().isNarrow(array));
    return views.entrySet().stream()
        .filter(entry -> entry.getValue() == array)
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseGet(
            () -> {
              Var view = new Var(array.name(), new ArrayType(array.scalar(), 1));
              views.put(view, array);
              return view;
            });
  }
}
