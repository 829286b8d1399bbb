package dev.gridstride.plan.schedule;

import static dev.gridstride.ir.Exprs.allOf;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.op;

import dev.gridstride.analysis.Access;
import dev.gridstride.analysis.Claim;
import dev.gridstride.analysis.Claims;
import dev.gridstride.analysis.Poly;
import dev.gridstride.analysis.Positions;
import dev.gridstride.analysis.Reductions;
import dev.gridstride.analysis.Spelling;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Length;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Var;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.legality.Running;
import dev.gridstride.plan.legality.Scans;
import dev.gridstride.plan.legality.Speculation;
import dev.gridstride.plan.legality.Walked;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a whole tile runs where {@code condition} holds: its inputs stay in registers between the two
 * passes, and up to 16 bytes move at a time.
 *
 * @param passes without the checks that {@code condition} settles, or those of staged arrays
 * @param condition on the host, apart from alignment and overlap
 */
public record HeldScan(
    SinglePass.Passes passes,
    List<Walked> held,
    List<Staged> staged,
    ScanShape shape,
    Expr condition) {
  private static final int BYTES = 16;
  private static final int MOST_OFFSET = 1024;

  /**
   * An output with an element for each step of a counter, at subscript {@code counter + offset}. A
   * tile gathers its stretch in shared memory, so that the stores coalesce.
   *
   * @param most the elements that one iteration can add
   */
  public record Staged(Var array, Var counter, Expr offset, int most) {}

  static @Nullable HeldScan of(Nest general, List<Running> running) {
    if (!Flat.isLight(general)) {
      return null;
    }
    Speculation speculation = Speculation.of(general);
    Nest nest = speculation.nest();
    List<Expr> conditions = new ArrayList<>(Reductions.clauses(speculation.condition()));
    List<Walked> held = new ArrayList<>();
    for (Walked one : candidates(nest)) {
      Expr room = one.room(nest, nest.levels());
      if (room != null && !one.has(Access.Kind.ATOMIC)) {
        held.add(one);
        conditions.addAll(Reductions.clauses(and(one.condition(), room)));
      }
    }
    List<Var> otherOutputs =
        nest.accesses().stream()
            .filter(access -> access.kind() == Access.Kind.WRITE)
            .map(Access::array)
            .distinct()
            .filter(array -> held.stream().noneMatch(one -> one.array() == array))
            .toList();
    List<Staged> staged =
        otherOutputs.stream()
            .map(array -> stage(array, nest, running))
            .filter(Objects::nonNull)
            .toList();
    Nest unchecked = staged.isEmpty() ? nest : withoutChecksOf(staged, nest);
    int widest = held.stream().mapToInt(one -> one.array().scalar().bytes()).max().orElse(4);
    ScanShape grouped = shape(nest, held, BYTES / widest, running).staging(bytes(staged));
    // A thread that takes several iterations spreads out each store that is neither held nor
    // staged, which is several times slower. A tile that fails would leave gaps in what it stages.
    if (grouped != null
        && staged.size() == otherOutputs.size()
        && (staged.isEmpty() || !unchecked.canFail())) {
      return of(unchecked, running, held, staged, grouped, allOf(conditions));
    }
    return of(nest, running, held, List.of(), shape(nest, held, 1, running), allOf(conditions));
  }

  private static @Nullable HeldScan of(
      Nest nest,
      List<Running> running,
      List<Walked> held,
      List<Staged> staged,
      ScanShape shape,
      Expr condition) {
    SinglePass.Passes passes = SinglePass.Passes.of(nest, running);
    return passes == null ? null : new HeldScan(passes, held, staged, shape, condition);
  }

  /** Whether a group's elements of the array move in one access. */
  public boolean movesAtOnce(Walked one) {
    return shape.width() > 1 && one.offset() % shape.width() == shape.lead();
  }

  private static ScanShape shape(Nest nest, List<Walked> held, int width, List<Running> running) {
    // The cache makes up for a misaligned load, but not for a misaligned store.
    int offset =
        Stream.concat(held.stream().filter(one -> one.has(Access.Kind.WRITE)), held.stream())
            .mapToInt(Walked::offset)
            .findFirst()
            .orElse(0);
    int loadedBytes =
        held.stream()
            .filter(one -> one.has(Access.Kind.READ))
            .mapToInt(one -> one.array().scalar().bytes())
            .sum();
    return ScanShape.holding(nest, loadedBytes, width, offset % width, running);
  }

  /** The shared memory that one iteration may fill. */
  private static long bytes(List<Staged> staged) {
    return staged.stream().mapToLong(one -> (long) one.most() * one.array().scalar().bytes()).sum();
  }

  private static List<Walked> candidates(Nest nest) {
    List<Walked> held = new ArrayList<>(Walked.in(nest, nest.levels()));
    Poly iteration = Poly.of(nest.innermost().induction().iteration());
    nest.accessesByArray()
        .forEach(
            (array, accesses) -> {
              List<Poly> offsets =
                  accesses.stream()
                      .map(a -> a.state().value(a.place().indices().get(0)).minus(iteration))
                      .distinct()
                      .toList();
              Poly offset = offsets.get(0);
              if (nest.levels().size() == 1
                  && array.rank() == 1
                  && accesses.stream().allMatch(Access::hasSubscripts)
                  && offsets.size() == 1
                  && offset.isConstant()
                  && offset.constant() > 0
                  && offset.constant() <= MOST_OFFSET) {
                held.add(new Walked(array, accesses, (int) offset.constant(), Const.TRUE));
              }
            });
    return held;
  }

  /**
   * Null unless every step of one counter goes with a store at its value, and nothing else does.
   */
  private static @Nullable Staged stage(Var array, Nest nest, List<Running> running) {
    List<Access> stores = Objects.requireNonNull(nest.accessesByArray().get(array));
    if (array.rank() > 1
        || !stores.stream().allMatch(a -> a.hasSubscripts() && a.kind() == Access.Kind.WRITE)) {
      return null;
    }
    Loop loop = nest.innermost().loop();
    Claims claims = new Claims(loop, nest.facts());
    Positions positions = new Positions(loop.body());
    for (Var counter : Scans.variables(running)) {
      List<Claim> steps = claims.on(counter);
      OptionalLong most = claims.mostPerIteration(Set.of(counter));
      Set<Poly> offsets = new HashSet<>();
      boolean paired = steps.size() == stores.size() && most.isPresent();
      for (int k = 0; paired && k < steps.size(); k++) {
        Claim step = steps.get(k);
        Access store = stores.get(k);
        paired =
            step.amount().equals(Poly.of(1))
                && positions.implies(step.stmt(), store.stmt())
                && positions.implies(store.stmt(), step.stmt());
        Poly subscript = store.state().unwrapped(store.place().indices().get(0));
        offsets.add(subscript.minus(Objects.requireNonNull(step.old())));
      }
      Poly offset = paired && offsets.size() == 1 ? offsets.iterator().next() : null;
      Spelling spelling = new Spelling(nest.entry());
      Expr spelled =
          offset != null && nest.entry().canName(offset) && spelling.isExact(offset)
              ? spelling.of(offset)
              : null;
      if (spelled != null) {
        return new Staged(array, counter, cast(Scalar.INT, spelled), (int) most.getAsLong());
      }
    }
    return null;
  }

  /** The tile tests once that its whole stretch of each staged array exists. */
  private static Nest withoutChecksOf(List<Staged> staged, Nest nest) {
    Positions positions = new Positions(nest.innermost().loop().body());
    IdentityHashMap<Stmt, Stmt> covered = new IdentityHashMap<>();
    for (Access store : nest.accesses()) {
      if (staged.stream().anyMatch(one -> one.array() == store.array())) {
        Expr subscript = store.place().indices().get(0);
        Expr inRange = op(Operator.IN_RANGE, subscript, new Length(store.array(), 0));
        positions.before(store.stmt()).stream()
            .filter(
                stmt ->
                    stmt instanceof Check check
                        && check.condition().equals(inRange)
                        && positions.implies(check, store.stmt())
                        && nest.facts()
                            .before(check)
                            .unwrapped(subscript)
                            .equals(store.state().unwrapped(subscript)))
            .forEach(check -> covered.put(check, check));
      }
    }
    return nest.withIteration(
        Rewriter.statements(
            nest.innermost().loop().body(),
            stmt -> covered.containsKey(stmt) ? List.of() : List.of(stmt)));
  }
}
