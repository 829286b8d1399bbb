package dev.gridstride.plan.schedule;

import static dev.gridstride.ir.Exprs.allOf;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.ge;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.le;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.wide;

import dev.gridstride.analysis.Access;
import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Coverage;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.LoopFacts;
import dev.gridstride.analysis.Poly;
import dev.gridstride.analysis.Reduction;
import dev.gridstride.analysis.Spelling;
import dev.gridstride.analysis.State;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Expr.Length;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Alloc;
import dev.gridstride.ir.Stmt.Atomic;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.plan.legality.Accumulator;
import dev.gridstride.plan.legality.Bins;
import dev.gridstride.plan.legality.Cells;
import dev.gridstride.plan.legality.Guard;
import dev.gridstride.plan.legality.Level;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.legality.Speculation;
import dev.gridstride.plan.legality.Strides;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Teams} schedules of a nest. */
final class TeamOffers {
  private static final String NAME = "several threads for each iteration";

  /** Regrouping a sum costs its exactness, so sharing a loop must save this much. */
  private static final double MOST_RELATIVE_TIME = 0.7;

  private static final int MOST_SHARED_BYTES = 40 * 1024;
  private static final int LEAST_COLUMN_ROWS = 128;

  /**
   * So few threads leave most of a card idle, which is worth regrouping a sum that is this long.
   */
  private static final int MOST_STARVED_ITEMS = 4096;

  private static final int LEAST_REGROUPED_LENGTH = 1 << 14;
  private static final int LEAST_RELAXED_LENGTH = 512;
  private static final int COLUMN_GROUP = 8;
  private static final int MOST_UNROLLED_ITERATIONS = 8;

  /** Room for a counter that doubles, and for a step of twice its size. */
  private static final int MOST_STAGE_LENGTH = 1 << 28;

  private final Nest nest;
  private final Machine machine;
  private final Map<Label, Nest> inner;
  private final List<Stmt> item;
  private final State host;
  private final List<Level> order;

  private TeamOffers(Nest nest, Map<Label, Nest> inner, Machine machine) {
    this.nest = nest;
    this.inner = inner;
    this.machine = machine;
    item = nest.innermost().loop().body();
    host = nest.running();
    order = Strides.threadOrder(nest);
  }

  /**
   * @param flat the price with a thread for each iteration
   * @param atAnyPrice for tests: whether to offer even a slow schedule, if it is exact
   * @param onlyForFew whether another schedule serves many items. A team then shares the outermost
   *     loop that it can
   */
  static List<Offer> of(
      Speculation fast, Cost flat, boolean atAnyPrice, boolean onlyForFew, Machine machine) {
    if (Walk.statements(fast.nest().innermost().loop().body(), Loop.class).stream()
        .allMatch(InnerNests::isShort)) {
      return List.of();
    }
    Expr assumed = sizeAssumption(fast.nest());
    Nest nest =
        Cells.promotedWhereLoopsRun(
            assumed.equals(Const.TRUE)
                ? fast.nest()
                : fast.nest().assuming(assumed).withoutProvedChecks());
    String obstacle = obstacle(nest);
    InnerNests loops = obstacle == null ? new InnerNests(nest, onlyForFew) : null;
    if (loops == null || loops.obstacle != null) {
      String why = Objects.requireNonNull(loops == null ? obstacle : loops.obstacle);
      return List.of(new Offer.Declined(NAME, why));
    }
    Expr running = Cells.loopsRun(fast.nest());
    return new TeamOffers(nest, loops.found, machine)
        .offers(
            Guard.joined(Stream.of(fast.condition(), assumed, running)),
            flat,
            atAnyPrice,
            onlyForFew);
  }

  /** Bounds the sizes that end a loop which is not counted, such as one whose counter doubles. */
  private static Expr sizeAssumption(Nest nest) {
    List<Expr> conditions = new ArrayList<>();
    for (Loop loop : Walk.statements(nest.innermost().loop().body(), Loop.class)) {
      if (nest.facts().of(loop).induction() == null
          && loop.condition() instanceof Op test
          && test.operator().mirrored() != null
          && test.arg(0).type() == Scalar.INT) {
        test.args().stream()
            .map(nest.facts().of(loop).head()::value)
            .filter(nest.entry()::canName)
            .map(
                end ->
                    new Spelling(nest.entry()).atLeastZero(Poly.of(MOST_STAGE_LENGTH).minus(end)))
            .filter(Objects::nonNull)
            .forEach(conditions::add);
      }
    }
    return allOf(conditions);
  }

  /** What keeps a team's threads from running an item in step. */
  private static @Nullable String obstacle(Nest nest) {
    List<Stmt> body = nest.innermost().loop().body();
    if (nest.isVouched() || nest.levels().stream().anyMatch(l -> l.loop().info().blockSize() > 0)) {
      return "`@Parallel` gives each iteration one thread";
    }
    if (!Bins.in(nest).isEmpty()
        || !nest.sharedVariables().isEmpty()
        || nest.hasOrderedThreads()
        || nest.accumulators().stream().anyMatch(Accumulator::atomic)
        || Walk.statements(body, Atomic.class).stream()
            .anyMatch(atomic -> atomic.old() != null || !(atomic.target() instanceof Index))) {
      return "its iterations share their updates through atomics";
    }
    Set<Var> arrays = Walk.declared(body);
    arrays.removeIf(variable -> variable.rank() == 0);
    Walk.statements(body, Alloc.class).forEach(alloc -> arrays.remove(alloc.array()));
    if (!arrays.isEmpty() || Walk.assigned(body).stream().anyMatch(v -> v.rank() > 0)) {
      return "an iteration has array variables that change";
    }
    Set<Var> written = Effects.writtenArrays(body);
    for (Loop loop : Walk.statements(body, Loop.class)) {
      if (Effects.loads(loop).stream().anyMatch(load -> written.contains(load.array()))) {
        return "the test of the loop at line " + loop.span().line() + " reads what the nest writes";
      }
      if (nest.canFail() && !nest.facts().of(loop).surelyEnds(loop)) {
        return "the loop at line " + loop.span().line() + " might not end after an exception";
      }
    }
    return null;
  }

  private List<Offer> offers(Expr needs, Cost flat, boolean atAnyPrice, boolean onlyForFew) {
    Set<Var> selected = new HashSet<>();
    nest.accumulators().stream()
        .map(Accumulator::reduction)
        .filter(Reduction::isOrdered)
        .forEach(reduction -> selected.addAll(reduction.variables()));
    if (inner.values().stream()
        .anyMatch(one -> !Collections.disjoint(Walk.assigned(one.loop().body()), selected))) {
      return List.of(new Offer.Declined(NAME, "one search runs through both of its loops"));
    }
    Teams.Lengths lengths = new TeamLengths(nest, inner).find();
    Expr narrow = and(needs, TeamLengths.areNarrow(nest, inner, lengths));
    Map<Label, Loop> lanes = new HashMap<>();
    inner.values().stream()
        .map(one -> one.innermost().loop())
        .forEach(loop -> lanes.put(loop.label(), loop));
    Cost cost = Cost.of(nest, null, lanes);
    if (goesDownColumns() && mayGoDownColumns(lengths)) {
      return List.of(columns(narrow, lengths, cost));
    }
    boolean regroups = inner.values().stream().anyMatch(one -> !one.reassociated().isEmpty());
    boolean isMadeForTeams = inner.values().stream().anyMatch(one -> one.isVouched());
    if (!onlyForFew
        && (isMadeForTeams
            || (atAnyPrice && !regroups)
            || cost.time() <= MOST_RELATIVE_TIME * flat.time())) {
      return rows(narrow, Const.TRUE, lengths, cost);
    }
    if (regroups) {
      boolean relaxed = nest.loop().info().rounding() == LoopInfo.Rounding.RELAXED;
      Expr starved =
          and(
              le(nest.countOnHost(), integer(MOST_STARVED_ITEMS)),
              ge(
                  lengths.typical(),
                  integer(relaxed ? LEAST_RELAXED_LENGTH : LEAST_REGROUPED_LENGTH)));
      if (onlyForFew) {
        return rows(narrow, starved, lengths, cost);
      }
      boolean isWindow = Counted.constantWork(item).isPresent();
      return isWindow
          ? List.of()
          : List.of(new Offer.Declined(NAME, "it would regroup a sum, and reads memory no better"));
    }
    Expr few =
        and(
            le(nest.countOnHost(), integer(machine.fullGrid() / Machine.WARP)),
            ge(lengths.typical(), integer(LEAST_COLUMN_ROWS)));
    return rows(narrow, few, lengths, cost);
  }

  /** Whether each item streams through its own column. A window that slides is no column. */
  private boolean goesDownColumns() {
    List<Access> accesses = nest.accesses();
    for (Loop loop : Walk.statements(item, Loop.class)) {
      LoopFacts.Induction down = nest.facts().of(loop).induction();
      if (down != null
          && inner.containsKey(loop.label())
          && accesses.stream().anyMatch(access -> isColumn(access, down))) {
        return true;
      }
    }
    return false;
  }

  private boolean isColumn(Access access, LoopFacts.Induction down) {
    Poly pitch = Strides.along(access, down.iteration());
    return Strides.walks(access, order.get(order.size() - 1).induction())
        && !pitch.equals(Poly.ZERO)
        && order.stream()
            .map(level -> Strides.along(access, level.induction().iteration()))
            .noneMatch(
                own -> own.equals(Poly.ZERO) || own.equals(pitch) || own.equals(pitch.times(-1)));
  }

  /** A block holds many teams, so they must all take the same path to each barrier. */
  private boolean mayGoDownColumns(Teams.Lengths lengths) {
    return lengths.kind() == Teams.Lengths.Kind.EQUAL
        && !nest.canFail()
        && nest.threadArrays().isEmpty()
        && Effects.exits(item).isEmpty()
        && new TeamPaths(nest, inner).areAlike()
        && inner.values().stream().allMatch(one -> one.guards().isEmpty());
  }

  private Offer.Version columns(Expr needs, Teams.Lengths lengths, Cost cost) {
    Teams teams =
        new Teams(
            Teams.Layout.COLUMNS,
            order.stream().map(nest.levels()::indexOf).toList(),
            inner,
            lengths,
            new Teams.Staging.None(),
            isLight() ? COLUMN_GROUP : 1,
            1,
            true,
            new TeamPaths(nest, inner).phases(),
            new TeamPaths(nest, inner).endsInLoop());
    Expr pays =
        and(
            ge(lengths.typical(), integer(LEAST_COLUMN_ROWS)),
            le(nest.countOnHost(), integer(machine.fullGrid() / 4)));
    return new Offer.Version(needs, pays, nest, teams, cost);
  }

  private List<Offer> rows(Expr needs, Expr pays, Teams.Lengths lengths, Cost cost) {
    TeamPaths paths = new TeamPaths(nest, inner);
    boolean equal = lengths.kind() == Teams.Lengths.Kind.EQUAL;
    int widest =
        Stream.concat(
                nest.accesses().stream().map(Access::array), nest.threadArrays().keySet().stream())
            .mapToInt(array -> array.scalar().bytes())
            .max()
            .orElse(1);
    boolean walks = inner.values().stream().allMatch(one -> one.levels().size() == 1);
    int width = isLight() && equal && walks ? Math.min(4, Machine.VECTOR_BYTES / widest) : 1;
    int turns = isLight() ? machine.teams().turns() : 1;
    List<Integer> asWritten = IntStream.range(0, order.size()).boxed().toList();
    BiFunction<Teams.Staging, Expr, Offer> version =
        (staging, fits) -> {
          boolean stays = !(staging instanceof Teams.Staging.None);
          boolean skewed = lengths.kind() == Teams.Lengths.Kind.SKEWED;
          boolean wholeWarps =
              staging instanceof Teams.Staging.Shared
                  || staging instanceof Teams.Staging.Workspace
                  || !paths.areAlike()
                  || (skewed && !paths.mayIdle());
          int inFlight =
              skewed && !stays && turns > 1
                  ? inFlight(machine.skew())
                  : stays || inner.size() == 1
                      ? turns
                      : Math.min(turns, machine.teams().turnsOfSeveral());
          Teams teams =
              new Teams(
                  Teams.Layout.ROWS,
                  asWritten,
                  inner,
                  stays && skewed
                      ? new Teams.Lengths(Teams.Lengths.Kind.UNEQUAL, lengths.typical())
                      : lengths,
                  staging,
                  width,
                  inFlight,
                  wholeWarps,
                  stays ? 0 : paths.phases(),
                  paths.endsInLoop());
          Expr longEnough = ge(lengths.typical(), integer(wholeWarps ? Machine.WARP / 2 : 2));
          return new Offer.Version(and(needs, fits), and(pays, longEnough), nest, teams, cost);
        };
    List<Offer> offers = new ArrayList<>();
    Map<Var, Expr> scratch = new LinkedHashMap<>(nest.threadArrays());
    inner.values().forEach(one -> scratch.keySet().removeAll(one.threadArrays().keySet()));
    Map<Var, Expr> shared = new LinkedHashMap<>(scratch);
    if (shared.isEmpty() && equal && turns > 1 && paths.areAllAtTop() && passesRowsOn()) {
      Expr fits = le(lengths.typical(), integer(machine.teams().mostLanes() * width * turns));
      offers.add(version.apply(new Teams.Staging.Registers(), fits));
    } else {
      stagedParts().forEach(shared::put);
    }
    if (!shared.isEmpty()) {
      Set<Var> overwritten = new HashSet<>(shared.keySet());
      overwritten.removeIf(
          array ->
              nest.threadArrays().containsKey(array)
                  || !Coverage.fillsBeforeReading(item, array, order.size(), nest.facts()));
      offers.add(version.apply(new Teams.Staging.Shared(shared, overwritten), fitsShared(shared)));
    }
    if (scratch.isEmpty()) {
      offers.add(version.apply(new Teams.Staging.None(), Const.TRUE));
    } else if (!fitsShared(shared).equals(Const.TRUE)) {
      offers.add(
          version.apply(new Teams.Staging.Workspace(scratch), fit(scratch, Machine.MOST_NARROW)));
    }
    return offers;
  }

  /** The iterations of a skewed row whose loads a thread starts together. */
  private int inFlight(Machine.Skew skew) {
    int bytes =
        inner.values().stream()
            .mapToInt(
                one ->
                    one.accesses().stream()
                        .map(Access::place)
                        .filter(place -> Walk.mentions(place, Walk.declared(List.of(one.loop()))))
                        .distinct()
                        .mapToInt(place -> Math.max(Integer.BYTES, place.scalar().bytes()))
                        .sum())
            .max()
            .orElse(0);
    return Math.max(
        1, Math.min(skew.inFlight(), 2 * Integer.BYTES * skew.inFlight() / Math.max(1, bytes)));
  }

  private static Expr fitsShared(Map<Var, Expr> elements) {
    return fit(elements, MOST_SHARED_BYTES);
  }

  private static Expr fit(Map<Var, Expr> elements, int bytes) {
    if (elements.size() == 1) {
      Map.Entry<Var, Expr> only = elements.entrySet().iterator().next();
      return le(only.getValue(), integer(bytes / only.getKey().scalar().bytes()));
    }
    return le(Teams.bytes(elements), integer(bytes));
  }

  private boolean isLight() {
    return inner.values().stream()
        .allMatch(
            one ->
                one.threadArrays().isEmpty()
                    && Cost.isLight(one.innermost().loop().body(), MOST_UNROLLED_ITERATIONS));
  }

  /** Whether two of the loops use one array. */
  private boolean passesRowsOn() {
    Set<Var> seen = new HashSet<>();
    return inner.values().stream()
        .flatMap(one -> Effects.accessedArrays(one.loop().body()).stream())
        .anyMatch(array -> !seen.add(array));
  }

  /** The arrays of which each item has a part to itself, and rewrites it stage after stage. */
  private Map<Var, Expr> stagedParts() {
    List<Expr> counters = nest.levels().stream().<Expr>map(Level::counter).toList();
    Set<Var> rewritten = new LinkedHashSet<>();
    Walk.statements(item, Loop.class).stream()
        .filter(loop -> !inner.containsKey(loop.label()))
        .flatMap(loop -> Walk.statements(loop.body(), Loop.class).stream())
        .filter(loop -> inner.containsKey(loop.label()) && !loop.span().isLibrary())
        .forEach(loop -> rewritten.addAll(Effects.writtenArrays(loop.body())));
    Map<Var, Expr> parts = new LinkedHashMap<>();
    nest.accessesByArray()
        .forEach(
            (array, accesses) -> {
              if (rewritten.contains(array)
                  && array.rank() > counters.size()
                  && accesses.stream()
                      .allMatch(
                          one ->
                              one.kind() != Access.Kind.ATOMIC
                                  && one.place()
                                      .indices()
                                      .subList(0, counters.size())
                                      .equals(counters))) {
                Expr elements = wide(1);
                for (int d = counters.size(); d < array.rank(); d++) {
                  Poly size = host.size(array, d);
                  elements =
                      mul(
                          elements,
                          size.isConstant() ? wide(size.constant()) : new Length(array, d));
                }
                parts.put(array, elements);
              }
            });
    return parts;
  }
}
