package dev.gridstride.plan.schedule;

import static dev.gridstride.ir.Exprs.allOf;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.ge;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.le;

import dev.gridstride.analysis.Access;
import dev.gridstride.analysis.Atom;
import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Extremes;
import dev.gridstride.analysis.LoopFacts;
import dev.gridstride.analysis.Poly;
import dev.gridstride.analysis.Spelling;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Atomic;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.plan.legality.Cells;
import dev.gridstride.plan.legality.Guard;
import dev.gridstride.plan.legality.Hoisting;
import dev.gridstride.plan.legality.Interior;
import dev.gridstride.plan.legality.Level;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.legality.Speculation;
import dev.gridstride.plan.legality.Strides;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Tiled} schedules of a nest. */
final class TileOffers {
  private static final String NAME = "a rectangle of iterations for each thread";

  /** Of a rectangle's unrolled statements: more would outgrow the instruction cache. */
  private static final int MOST_OPERATIONS = 20_000;

  private static final int MOST_PLAIN_ROWS = 4;

  private TileOffers() {}

  /**
   * @param vectorised whether a flat schedule already moves vectors
   */
  static List<Offer> of(Speculation fast, Cost flat, boolean vectorised, Machine machine) {
    Nest nest = fast.nest();
    boolean isLine = nest.levels().size() == 1;
    if ((isLine && !mayHaveWindow(nest)) || nest.isVouched() || hasBlockSize(nest)) {
      return List.of();
    }
    String obstacle = obstacle(nest);
    if (obstacle != null) {
      return vectorised || isLine ? List.of() : List.of(new Offer.Declined(NAME, obstacle));
    }
    Interior interior = Interior.of(nest);
    Expr running = Cells.loopsRun(interior.nest());
    Nest inside = Cells.promotedWhereLoopsRun(interior.nest());
    if (inside.canFail()) {
      int line = Hoisting.open(inside.loop()).get(0).span().line();
      return vectorised || isLine
          ? List.of()
          : List.of(new Offer.Declined(NAME, "line " + line + " may throw anywhere in the nest"));
    }
    if (!canBePlaced(inside, nest)) {
      return List.of();
    }
    List<Level> levels = Strides.threadOrder(inside);
    List<Integer> order = levels.stream().map(inside.levels()::indexOf).toList();
    Level across = levels.get(levels.size() - 1);
    Level down = levels.get(Math.max(0, levels.size() - 2));
    Map<Label, Expr> windows = SlidingLoops.in(inside, List.of(down, across));
    boolean reuses = reuses(inside, down.induction(), across.induction());
    double unrolled = unrolledOperations(inside.innermost().loop().body());
    boolean light = Flat.isLight(inside);
    if (isLine ? !SlidingLoops.any(inside, across) : !reuses && (vectorised || !light)) {
      return List.of();
    }
    Expr needs =
        Guard.joined(
            Stream.of(
                fast.condition(),
                interior.needs(),
                running,
                nest.isAtMost(Machine.MOST_NARROW),
                allOf(
                    windows.values().stream()
                        .map(
                            taps ->
                                and(ge(taps, integer(0)), le(taps, integer(Machine.MOST_NARROW))))
                        .toList())));
    Expr pays = ge(nest.countOnHost(), integer(machine.tiles().leastIterations()));
    List<Offer> offers = new ArrayList<>();
    boolean overhangs =
        !isLine
            && reuses
            && mayOverhang(
                inside,
                across.induction(),
                nest.levels().get(order.get(order.size() - 1)).induction());
    List<Integer> widths = widths(inside, across.induction(), reuses, overhangs);
    if (isLine) {
      widths =
          widths.stream()
              .filter(width -> width > 1)
              .map(width -> Math.max(width, machine.tiles().lineWidth()))
              .toList();
    } else if (!windows.isEmpty()) {
      widths = List.of(1);
    }
    for (int width : widths) {
      int height = isLine ? 1 : width == 1 ? machine.tiles().rows() : machine.tiles().wideRows();
      height = reuses && levels.size() == 2 ? height : Math.min(height, MOST_PLAIN_ROWS);
      while (height > 1 && unrolled * height * width > MOST_OPERATIONS) {
        height /= 2;
      }
      Expr roomy =
          and(
              ge(nest.levels().get(order.get(order.size() - 1)).trips(), integer(4 * width)),
              ge(
                  nest.levels().get(order.get(Math.max(0, order.size() - 2))).trips(),
                  integer(2 * height)));
      if (unrolled * height * width <= MOST_OPERATIONS) {
        offers.add(
            new Offer.Version(
                needs,
                and(pays, roomy),
                nest,
                new Tiled(
                    order,
                    height,
                    width,
                    overhangs ? Math.floorMod(across.induction().start().constant(), width) : 0,
                    inside,
                    reuses,
                    windows),
                flat.sharing(reuses ? 1 - 1.0 / height : 0)));
      }
    }
    return offers;
  }

  /**
   * Whether a short stencil's loop starts within a vector and has no border of its own. Narrow
   * elements are too many to test one by one, and a reduction is slower for the tests.
   */
  private static boolean mayOverhang(
      Nest inside, LoopFacts.Induction across, LoopFacts.Induction whole) {
    Set<Var> written = Effects.writtenArrays(inside.loop().body());
    return inside.accumulators().isEmpty()
        && across.start().isConstant()
        && across.start().constant() % (Machine.VECTOR_BYTES / Integer.BYTES) != 0
        && across.start().equals(whole.start())
        && across.trips().equals(whole.trips())
        && Counted.constantWork(inside.innermost().loop().body()).isPresent()
        && inside.accesses().stream()
            .allMatch(
                one ->
                    one.array().scalar().bytes() >= Integer.BYTES
                        && written.contains(one.array()) == (one.kind() == Access.Kind.WRITE));
  }

  /** Whether the host can write where the interior starts, and how long it is. */
  private static boolean canBePlaced(Nest inside, Nest whole) {
    Spelling spelling = new Spelling(inside.running());
    return IntStream.range(0, whole.levels().size())
        .allMatch(
            d -> {
              LoopFacts.Induction part = inside.levels().get(d).induction();
              LoopFacts.Induction all = whole.levels().get(d).induction();
              return (part.trips().equals(all.trips()) || spelling.asInt(part.trips()) != null)
                  && spelling.asInt(part.start().minus(all.start())) != null
                  && spelling.asInt(part.start()) != null;
            });
  }

  private static boolean mayHaveWindow(Nest nest) {
    return nest.accumulators().isEmpty()
        && Walk.contains(nest.innermost().loop().body(), Loop.class::isInstance);
  }

  private static boolean hasBlockSize(Nest nest) {
    return nest.levels().stream().anyMatch(level -> level.loop().info().blockSize() > 0);
  }

  private static @Nullable String obstacle(Nest nest) {
    if (Walk.contains(nest.loop().body(), Atomic.class::isInstance)) {
      return "its iterations share their updates through atomics";
    }
    if (nest.accumulators().stream().anyMatch(one -> one.reduction().isOrdered())) {
      return "its search must meet the candidates in order";
    }
    if (!nest.threadArrays().isEmpty()
        || Walk.declared(nest.loop().body()).stream().anyMatch(variable -> variable.rank() > 0)) {
      return "each iteration has an array of its own";
    }
    boolean plain =
        nest.levels().stream()
            .map(Level::induction)
            .allMatch(
                loop ->
                    loop.step().equals(Poly.of(1))
                        && loop.form().counter().type() == Scalar.INT
                        && nest.entry().canName(loop.start()));
    return plain ? null : "its loops do not step by 1 over a rectangle";
  }

  /** Whether iterations that are neighbours in a rectangle read some of the same elements. */
  private static boolean reuses(Nest nest, LoopFacts.Induction down, LoopFacts.Induction across) {
    Extremes extremes = new Extremes(nest.loop(), nest.facts());
    Set<Var> written = Effects.writtenArrays(nest.loop().body());
    Set<Atom> levels =
        nest.levels().stream().map(l -> l.induction().iteration()).collect(Collectors.toSet());
    return nest.accessesByArray().entrySet().stream()
        .filter(one -> !written.contains(one.getKey()))
        .map(
            one ->
                one.getValue().stream()
                    .filter(access -> Strides.moves(access, down) || Strides.moves(access, across))
                    .map(Strides::position)
                    .distinct()
                    .toList())
        .anyMatch(
            places ->
                places.size() > 1
                    || places.stream()
                        .anyMatch(at -> !levels.containsAll(extremes.iterations(at))));
  }

  /**
   * A vector's width first, where elements are narrow, a loop inside would load each alone, or
   * windows overlap. In a volume, rows are too short for the wider frame that vectors would leave.
   */
  private static List<Integer> widths(
      Nest nest, LoopFacts.Induction across, boolean reuses, boolean overhangs) {
    IntSummaryStatistics bytes =
        nest.accesses().stream()
            .filter(access -> Strides.isContiguous(access, across.iteration()))
            .mapToInt(access -> access.array().scalar().bytes())
            .summaryStatistics();
    boolean hasLongLoop = Counted.constantWork(nest.innermost().loop().body()).isEmpty();
    // A vector needs alignment, and the bits of a floating sum must not depend on that.
    boolean wide =
        bytes.getCount() > 0
            && (bytes.getMin() < Scalar.INT.bytes()
                || hasLongLoop
                || (reuses && (nest.levels().size() <= 2 || overhangs)))
            && nest.reassociated().isEmpty()
            && across.start().isConstant();
    return wide ? List.of(Machine.VECTOR_BYTES / bytes.getMax(), 1) : List.of(1);
  }

  /** The size of an iteration's code once its short loops are unrolled. */
  private static double unrolledOperations(List<Stmt> body) {
    double total = 0;
    for (Stmt stmt : body) {
      Counted form = stmt instanceof Loop loop ? Counted.of(loop) : null;
      long copies = form != null && Unrolling.isUnrolled(form) ? form.constantTrips().orElse(1) : 1;
      for (Expr expr : Hoisting.isSettled(stmt) ? List.<Expr>of() : Nodes.expressions(stmt)) {
        total += Walk.expressions(expr).stream().mapToInt(Unrolling::size).sum();
      }
      total +=
          copies * Nodes.bodies(stmt).stream().mapToDouble(TileOffers::unrolledOperations).sum();
    }
    return total;
  }
}
