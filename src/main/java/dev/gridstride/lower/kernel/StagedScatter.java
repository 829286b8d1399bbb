package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.element;
import static dev.gridstride.ir.Exprs.ge;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.isConstant;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.max;
import static dev.gridstride.ir.Exprs.min;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.ne;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.select;
import static dev.gridstride.ir.Exprs.sub;

import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Jumps;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Atomic;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.Break;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Store;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.lower.normalize.Body;
import dev.gridstride.plan.legality.KeyedCursors;
import dev.gridstride.plan.schedule.Machine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The last step of a {@link RankedScatter}, for a loop that only stores by its ranks. A block runs
 * a tile of iterations and keeps their stores in shared memory, each in the slot that it has among
 * the tile's keys in order. Neighbouring threads then store to neighbouring elements.
 */
final class StagedScatter {
  private static final int TURNS = 8;
  private static final int MOST_BYTES = 36 * 1024;
  private static final Expr LANE = op(Operator.THREAD_X);
  private static final Expr WARP = integer(Machine.WARP);
  private static final Expr NONE = integer(-1);

  private final Loop loop;
  private final KeyedCursors keyed;
  private final List<Store> stores;

  /** The iterations of a block: a power of two. */
  final int tile;

  private StagedScatter(Loop loop, KeyedCursors keyed, List<Store> stores, int tile) {
    this.loop = loop;
    this.keyed = keyed;
    this.stores = stores;
    this.tile = tile;
  }

  /** Null unless each iteration makes a few such stores, and shares nothing else. */
  static @Nullable StagedScatter of(Loop loop, KeyedCursors keyed, Machine machine) {
    List<Stmt> body = keyed.ranked();
    List<Store> stores =
        Walk.statements(body, Store.class).stream()
            .filter(store -> keyed.scattered().contains(store.target().array()))
            .toList();
    boolean suits =
        !stores.isEmpty()
            && Set.copyOf(stores).size() == stores.size()
            && Walk.carried(body).isEmpty()
            && !Walk.contains(body, Atomic.class::isInstance)
            && Walk.statements(body, Loop.class).stream()
                .allMatch(inner -> Effects.writtenArrays(inner.body()).isEmpty())
            && Walk.statements(body).stream()
                .flatMap(stmt -> Effects.loads(stmt).stream())
                .noneMatch(load -> keyed.scattered().contains(load.array()));
    int bytes =
        stores.stream()
            .map(store -> store.target().array())
            .mapToInt(array -> array.scalar().bytes() + array.rank() * Integer.BYTES)
            .sum();
    int most = machine.steps().mostStagedItems();
    int tile = suits ? Math.min(most, Integer.highestOneBit(MOST_BYTES / bytes)) : 0;
    return tile >= Math.max(most / 4, Machine.WARP * TURNS)
        ? new StagedScatter(loop, keyed, stores, tile)
        : null;
  }

  int threads() {
    return tile / TURNS;
  }

  /**
   * For the warp that ranks a tile: what turns a key's ranks into slots, if {@code areSorted}.
   *
   * @param start a key's cursor before the tile; {@code end} after it
   */
  Var shifts(
      Expr kinds, Expr areSorted, UnaryOperator<Expr> start, UnaryOperator<Expr> end, Code code) {
    Expr size =
        kinds instanceof Const
            ? min(kinds, integer(tile / 4))
            : select(areSorted, kinds, integer(1));
    Var shifts = code.array("shifts", Scalar.INT, Stmt.Space.SHARED, max(size, integer(1)));
    boolean rises = keyed.step() > 0;
    Code scan = new Code(code.span());
    scan.note("A key's slots follow those of the lesser keys.");
    Var earlier = scan.let("earlier", integer(0));
    scan.range(
        "first_key",
        integer(0),
        kinds,
        WARP,
        (step, first) -> {
          Var key = step.let("key", add(first, LANE));
          Expr found =
              op(Operator.SUB, (rises ? end : start).apply(key), (rises ? start : end).apply(key));
          Var items = step.let("items", select(lt(key, kinds), found, integer(0)));
          Var upTo = sumAlongWarp(items, step);
          Expr shift =
              op(
                  rises ? Operator.SUB : Operator.ADD,
                  add(earlier, sub(upTo, items)),
                  start.apply(key));
          step.when(lt(key, kinds), real -> real.store(element(shifts, key), shift));
          Var all = step.warp("all", Stmt.WarpKind.SHUFFLE, upTo, integer(Machine.WARP - 1));
          step.assign(earlier, add(earlier, all));
        });
    code.when(areSorted, sorted -> sorted.emit(scan.build()));
    return shifts;
  }

  private static Var sumAlongWarp(Var term, Code code) {
    Var sum = code.let("up_to", term);
    code.loop(
        "gap",
        integer(1),
        gap -> lt(gap, WARP),
        gap -> mul(gap, integer(2)),
        LoopInfo.UNROLLED,
        (step, gap) -> {
          Var other = step.warp("other", Stmt.WarpKind.SHUFFLE_UP, sum, gap);
          step.when(ge(LANE, gap), later -> later.assign(sum, add(sum, other)));
        });
    return sum;
  }

  /** What a store leaves in its slot. A first subscript of -1 stands for no store. */
  private record Staged(Var array, List<Var> subscripts, Var values) {}

  /**
   * @param ranks for each iteration
   * @param slots for each iteration, if {@code areSorted}; else it takes its own
   */
  List<Stmt> kernel(Expr count, Var ranks, Var slots, Expr areSorted) {
    Code code = new Code(loop.span());
    Map<Store, Staged> staged = new LinkedHashMap<>();
    stores.forEach(store -> staged.put(store, allocate(store.target().array(), code)));
    eachSlot(
        code,
        (step, slot) ->
            staged
                .values()
                .forEach(one -> step.store(element(one.subscripts().get(0), slot), NONE)));
    code.barrier();
    Var first = code.let("first_item", mul(op(Operator.BLOCK_X), integer(tile)));
    Var ownRanks = code.array("own_ranks", Scalar.INT, Stmt.Space.LOCAL, integer(TURNS));
    Var ownSlots = code.array("own_slots", Scalar.INT, Stmt.Space.LOCAL, integer(TURNS));
    code.unrolled(
        "turn",
        TURNS,
        (step, turn) -> {
          Var item = step.let("item", min(add(first, own(turn)), sub(count, integer(1))));
          step.store(element(ownRanks, turn), element(ranks, item));
          step.store(
              element(ownSlots, turn),
              select(areSorted, cast(Scalar.INT, element(slots, item)), own(turn)));
        });
    code.unrolled(
        "turn",
        TURNS,
        (step, turn) -> {
          Var item = step.let("item", add(first, own(turn)));
          step.when(
              lt(item, count),
              real ->
                  iteration(item, element(ownRanks, turn), element(ownSlots, turn), staged, real));
        });
    code.barrier();
    eachSlot(code, (step, slot) -> staged.values().forEach(one -> flush(one, slot, step)));
    return code.build();
  }

  private Staged allocate(Var array, Code code) {
    List<Var> subscripts =
        IntStream.range(0, array.rank())
            .mapToObj(d -> code.array(array + "_at", Scalar.INT, Stmt.Space.SHARED, integer(tile)))
            .toList();
    return new Staged(
        array,
        subscripts,
        code.array(array + "_staged", array.scalar(), Stmt.Space.SHARED, integer(tile)));
  }

  private Expr own(Var turn) {
    return add(mul(turn, integer(threads())), op(Operator.THREAD_X));
  }

  private void eachSlot(Code code, BiConsumer<Code, Var> body) {
    code.unrolled("turn", TURNS, (step, turn) -> body.accept(step, step.let("slot", own(turn))));
  }

  private void iteration(Var item, Expr rank, Expr place, Map<Store, Staged> staged, Code code) {
    Counted form = Objects.requireNonNull(Counted.of(loop));
    Var slot = new Var("slot", Scalar.INT);
    code.declare(form.counter(), Body.counter(form, item, isConstant(form.step(), 1)));
    List<Stmt> body =
        Rewriter.statements(
            keyed.ranked(),
            stmt -> {
              if (stmt instanceof Let let && let.variable() == keyed.rank()) {
                return List.of(
                    new Let(keyed.rank(), rank, let.span()), new Let(slot, place, let.span()));
              }
              Staged room = staged.get(stmt);
              return room == null
                  ? List.of(stmt)
                  : Code.of(stmt.span(), own -> stage((Store) stmt, room, slot, own));
            });
    Label next = new Label("next");
    Expr order = cast(Scalar.LONG, item);
    code.emit(
        new Block(
            next,
            KernelFailures.report(
                Jumps.withoutContinue(body, loop.label(), loop.span()),
                order,
                order,
                new Break(next, loop.span())),
            loop.span()));
  }

  private static void stage(Store store, Staged room, Var slot, Code code) {
    BlockReduce.store(code, room.subscripts(), slot, store.target().indices());
    code.store(element(room.values(), slot), store.value());
  }

  private static void flush(Staged one, Var slot, Code code) {
    List<Expr> at = BlockReduce.load(one.subscripts(), slot);
    code.when(
        ne(at.get(0), NONE),
        made -> made.store(new Index(one.array(), at, code.span()), element(one.values(), slot)));
  }
}
