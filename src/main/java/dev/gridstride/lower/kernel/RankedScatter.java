package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.div;
import static dev.gridstride.ir.Exprs.divUp;
import static dev.gridstride.ir.Exprs.element;
import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.fasterIf;
import static dev.gridstride.ir.Exprs.ge;
import static dev.gridstride.ir.Exprs.gt;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.isConstant;
import static dev.gridstride.ir.Exprs.le;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.max;
import static dev.gridstride.ir.Exprs.min;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.not;
import static dev.gridstride.ir.Exprs.number;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.select;
import static dev.gridstride.ir.Exprs.sub;

import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Jumps;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.ArrayType;
import dev.gridstride.ir.AtomicOp;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Alloc;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Continue;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Store;
import dev.gridstride.ir.Stmt.Sync;
import dev.gridstride.ir.Var;
import dev.gridstride.lower.normalize.Body;
import dev.gridstride.lower.normalize.Marks;
import dev.gridstride.lower.normalize.Rebase;
import dev.gridstride.plan.legality.KeyedCursors;
import dev.gridstride.plan.schedule.Machine;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a loop with {@link KeyedCursors} in parallel, with the ranks that Java's order gives.
 *
 * <ol>
 *   <li>A warp for each stretch of iterations counts its keys, in a row of a table.
 *   <li>A scan down each key's column gives every stretch its own cursors.
 *   <li>The host makes sure that no two cursors' ranges overlap, since the later store must then
 *       win.
 *   <li>The warps walk their stretches again, and note each iteration's rank.
 *   <li>The loop itself runs as a map, or as a {@link StagedScatter}.
 * </ol>
 *
 * An iteration that throws before it has its key counts for nothing. Only the last step reports.
 */
public final class RankedScatter {
  private static final Expr LANE = op(Operator.THREAD_X);
  private static final Expr STRETCH = op(Operator.BLOCK_X);
  private static final Expr WARP = integer(Machine.WARP);
  private static final Expr NONE = integer(-1);

  /** The keys that a lane loads before it uses any. */
  private static final int TURNS = 8;

  private static final int MOST_TABLE_ENTRIES = 1 << 25;

  private final Loop loop;
  private final KeyedCursors keyed;
  private final Counted form;
  private final Site site;
  private final Var count;
  private final Var length = new Var("stretch_length", Scalar.INT);
  private final Var stretches = new Var("stretches", Scalar.INT);
  private final Var table = new Var("stretch_cursors", new ArrayType(Scalar.INT, 2));
  private final Var ranks = new Var("ranks", new ArrayType(Scalar.INT, 1));
  private final Var slots = new Var("slots", new ArrayType(Scalar.SHORT, 1));
  private final Var ends = new Var("ends", new ArrayType(Scalar.INT, 1));
  private final @Nullable StagedScatter staged;

  /** Whether each stretch is a tile, whose stores are put in the order of their keys. */
  private final Var sorts = new Var("sorts_tiles", Scalar.BOOLEAN);

  private final Expr kinds;

  /** The cursors that a warp holds in shared memory: all, or none. */
  private final Expr held;

  private RankedScatter(Loop loop, KeyedCursors keyed, Var count, Site site, Code host) {
    this.loop = loop;
    this.count = count;
    this.keyed = keyed;
    this.site = site;
    form = Objects.requireNonNull(Counted.of(loop));
    kinds = site.declarations().size(keyed.cursors(), 0);
    Machine machine = site.options().machine();
    staged = StagedScatter.of(loop, keyed, machine);
    Expr fit = le(kinds, integer(machine.steps().mostHeldCursors()));
    held = host.named("held_cursors", Tidy.simplified(select(fit, kinds, integer(0))));
  }

  /** Whether the loop becomes a kernel here, and is not left to the planner as a map. */
  public static boolean isStaged(Loop loop, KeyedCursors keyed, Machine machine) {
    return StagedScatter.of(loop, keyed, machine) != null;
  }

  /**
   * Launches and plain loops that mean the same as the loop, where no two of its arrays are one.
   *
   * @param trips at most {@link Machine#MOST_NARROW}
   * @param inOrder is set, with nothing done, if the loop must run in order after all
   */
  public static List<Stmt> write(
      Loop loop, KeyedCursors keyed, Expr trips, Var inOrder, Site site) {
    return Code.of(
        loop.span(),
        host -> {
          Var count = host.let("count", cast(Scalar.INT, max(trips, integer(0))));
          host.when(
              gt(count, integer(0)),
              code -> new RankedScatter(loop, keyed, count, site, code).write(inOrder, code));
        });
  }

  private void write(Var inOrder, Code host) {
    Machine.Steps tuning = site.options().machine().steps();
    Expr most =
        min(
            integer(tuning.mostStretches()),
            max(div(integer(MOST_TABLE_ENTRIES), max(kinds, integer(1))), integer(1)));
    Expr batch = integer(Machine.WARP * TURNS);
    Expr even = mul(divUp(divUp(count, most), batch), batch);
    if (staged != null) {
      // With fewer iterations the warps would be too few, and with more keys the runs too short.
      Expr quarter = integer(staged.tile / 4);
      Var plain = host.let("even_length", even);
      host.declare(
          sorts, and(and(gt(held, integer(0)), le(kinds, quarter)), fasterIf(ge(plain, quarter))));
      even = select(sorts, integer(staged.tile), plain);
    }
    host.declare(length, even);
    host.declare(stretches, divUp(count, length));
    host.emit(new Alloc(table, Stmt.Space.HEAP, List.of(stretches, kinds), true, host.span()));
    launch("_count", "A warp counts the keys of each stretch of iterations.", this::count, host);
    scanColumns(host);
    Expr overlap =
        keyed.offset() == null
            ? Const.FALSE
            : CursorRanges.overlap(keyed, keyed.offset(), kinds, ends, host);
    host.either(
        not(overlap),
        apart -> {
          apart.emit(new Alloc(ranks, Stmt.Space.HEAP, List.of(count), false, host.span()));
          if (staged != null) {
            Expr size = select(sorts, count, integer(0));
            apart.emit(new Alloc(slots, Stmt.Space.HEAP, List.of(size), false, host.span()));
          }
          launch(
              "_rank",
              "A warp ranks each stretch of iterations, in Java's order.",
              this::rank,
              apart);
          if (staged == null) {
            apart.emit(map());
          } else {
            launch(
                "",
                "A block runs a tile of iterations, and makes their stores in the order of the keys.",
                staged.kernel(count, ranks, slots, sorts),
                divUp(count, integer(staged.tile)),
                staged.threads(),
                apart);
          }
        },
        otherwise -> otherwise.assign(inOrder, Const.TRUE));
  }

  /** Turns the counts into cursors, and leaves the cursors' last values in {@link #ends}. */
  private void scanColumns(Code host) {
    host.emit(new Alloc(ends, Stmt.Space.HEAP, List.of(kinds), false, host.span()));
    host.counted(
        "key",
        integer(0),
        kinds,
        integer(1),
        LoopInfo.GENERATED,
        (column, key) -> {
          Var cursor = column.let("cursor", element(keyed.cursors(), key));
          column.range(
              "stretch",
              integer(0),
              stretches,
              integer(1),
              (row, stretch) -> {
                Var found = row.let("found", element(table, stretch, key));
                row.store(element(table, stretch, key), cursor);
                row.assign(cursor, moved(cursor, found));
              });
          column.store(element(ends, key), cursor);
        });
  }

  private Expr moved(Expr cursor, Expr times) {
    return op(keyed.step() > 0 ? Operator.ADD : Operator.SUB, cursor, times);
  }

  private void count(Var own, Code code) {
    eachKey(held, code, (step, key) -> step.store(element(own, key), integer(0)));
    syncWarp(code);
    walk(
        code,
        (turn, key, item) ->
            turn.when(
                ge(key, integer(0)),
                has ->
                    cursor(
                        own, key, has, (at, place) -> at.atomic(AtomicOp.ADD, place, integer(1)))));
    syncWarp(code);
    eachKey(held, code, (step, key) -> step.store(element(table, STRETCH, key), element(own, key)));
  }

  private void rank(Var own, Code code) {
    eachKey(held, code, (step, key) -> step.store(element(own, key), element(table, STRETCH, key)));
    Expr bits =
        code.named(
            "key_bits",
            Tidy.simplified(
                sub(
                    integer(Integer.SIZE),
                    op(Operator.LEADING_ZEROS, sub(max(kinds, integer(1)), integer(1))))));
    Expr isLast = eq(STRETCH, sub(stretches, integer(1)));
    Var shifts =
        staged == null
            ? null
            : staged.shifts(
                kinds,
                sorts,
                key -> element(own, key),
                key ->
                    select(
                        isLast, element(ends, key), element(table, add(STRETCH, integer(1)), key)),
                code);
    walk(
        code,
        (turn, key, item) -> {
          Expr rank = rankTogether(own, bits, key, turn);
          turn.when(
              lt(item, count),
              real -> {
                real.store(element(ranks, item), rank);
                if (shifts != null) {
                  Expr slot = moved(element(shifts, max(key, integer(0))), rank);
                  real.when(
                      sorts,
                      sorted -> sorted.store(element(slots, item), cast(Scalar.SHORT, slot)));
                }
              });
        });
    syncWarp(code);
    code.when(
        isLast,
        last ->
            eachKey(
                kinds,
                last,
                (step, key) ->
                    cursor(
                        own,
                        key,
                        step,
                        (at, place) -> at.store(element(keyed.cursors(), key), place))));
  }

  private Expr rankTogether(Var own, Expr bits, Var key, Code code) {
    Expr has = ge(key, integer(0));
    code.note("The lanes with the same key take their ranks together.");
    Var others =
        code.let("others", code.warp("keyless", Stmt.WarpKind.BALLOT, not(has), integer(0)));
    code.counted(
        "bit",
        integer(0),
        bits,
        integer(1),
        bits instanceof Const ? LoopInfo.UNROLLED : LoopInfo.GENERATED,
        (step, bit) -> {
          // Asked in this way, nvcc tests all the bits in one instruction.
          Var isClear =
              step.let(
                  "is_clear",
                  eq(op(Operator.BIT_AND, key, op(Operator.SHL, integer(1), bit)), integer(0)));
          Var votes = step.warp("votes", Stmt.WarpKind.BALLOT, isClear, integer(0));
          step.assign(
              others,
              op(Operator.BIT_OR, others, select(isClear, op(Operator.BIT_NOT, votes), votes)));
        });
    Var peers = code.let("peers", op(Operator.BIT_NOT, others));
    Expr lower = op(Operator.BIT_NOT, op(Operator.SHL, NONE, LANE));
    Var before = code.let("before", op(Operator.BIT_COUNT, op(Operator.BIT_AND, peers, lower)));
    Var start = code.let("start", integer(0));
    syncWarp(code);
    code.when(has, step -> cursor(own, key, step, (at, place) -> at.assign(start, place)));
    syncWarp(code);
    code.when(
        and(has, eq(before, integer(0))),
        first ->
            cursor(
                own,
                key,
                first,
                (at, place) -> at.store(place, moved(start, op(Operator.BIT_COUNT, peers)))));
    return code.let("rank", moved(start, before));
  }

  private void cursor(Var own, Expr key, Code code, BiConsumer<Code, Index> use) {
    code.either(
        gt(held, integer(0)),
        near -> use.accept(near, element(own, key)),
        far -> use.accept(far, element(table, STRETCH, key)));
  }

  private static void eachKey(Expr keys, Code code, BiConsumer<Code, Var> body) {
    code.loop(
        "k",
        cast(Scalar.LONG, LANE),
        k -> lt(k, keys),
        k -> add(k, WARP),
        LoopInfo.GENERATED,
        (step, k) -> body.accept(step, step.let("key", cast(Scalar.INT, k))));
  }

  private static void syncWarp(Code code) {
    code.emit(new Sync(Stmt.SyncKind.WARP, code.span()));
  }

  private interface Turn {
    /** The key is negative for a lane without one. */
    void write(Code code, Var key, Var item);
  }

  /** Goes through the block's stretch, 32 iterations at a time. */
  private void walk(Code code, Turn use) {
    Var from = code.let("first_item", mul(STRETCH, length));
    Var end = code.let("end", add(from, min(length, sub(count, from))));
    code.range(
        "batch",
        from,
        end,
        integer(Machine.WARP * TURNS),
        (batch, first) -> {
          Function<Var, Expr> item = turn -> add(add(first, mul(turn, WARP)), LANE);
          Var keys = batch.array("keys", Scalar.INT, Stmt.Space.LOCAL, integer(TURNS));
          batch.unrolled(
              "turn",
              TURNS,
              (step, turn) -> {
                step.store(element(keys, turn), NONE);
                Var number = step.let("item", item.apply(turn));
                step.when(lt(number, end), real -> findKey(number, element(keys, turn), real));
              });
          batch.unrolled(
              "turn",
              TURNS,
              (step, turn) ->
                  use.write(
                      step,
                      step.let("key", element(keys, turn)),
                      step.let("item", item.apply(turn))));
        });
  }

  private void findKey(Var number, Index place, Code code) {
    code.declare(form.counter(), Body.counter(form, number, isConstant(form.step(), 1)));
    Stmt skip = new Continue(loop.label(), loop.span());
    List<Stmt> finding =
        Rewriter.statements(
            keyed.finding(),
            stmt ->
                List.of(
                    stmt instanceof Check check
                        ? new If(not(check.condition()), List.of(skip), check.span())
                        : stmt));
    code.emit(
        Jumps.withoutContinue(
            Jumps.joined(finding, List.of(new Store(place, keyed.key(), loop.span()))),
            loop.label(),
            loop.span()));
  }

  private void launch(String suffix, String description, BiConsumer<Var, Code> kernel, Code host) {
    List<Stmt> body =
        Code.of(
            loop.span(),
            code -> {
              Expr size = max(held, integer(1));
              kernel.accept(code.array("own_cursors", Scalar.INT, Stmt.Space.SHARED, size), code);
            });
    launch(suffix, description, body, stretches, Machine.WARP, host);
  }

  private void launch(
      String suffix, String description, List<Stmt> body, Expr blocks, int threads, Code host) {
    host.emit(
        Outliner.outline(
            new Region(
                site.method() + "_" + form.counter() + suffix,
                description,
                body,
                Region.line(blocks),
                Region.line(integer(threads)),
                Region.Bounds.NONE,
                false,
                site.apart(),
                Map.of(),
                Map.of(),
                Map.of(),
                loop.span()),
            site.declarations(),
            host));
  }

  /** The loop with its ranks known. */
  private Loop map() {
    Var item =
        new Var(
            isConstant(form.start(), 0) && isConstant(form.step(), 1)
                ? form.counter().name()
                : "item",
            Scalar.INT);
    List<Stmt> body =
        Rewriter.statements(
            keyed.ranked(),
            stmt ->
                List.of(
                    stmt instanceof Let let && let.variable() == keyed.rank()
                        ? new Let(keyed.rank(), element(ranks, item), let.span())
                        : stmt));
    Let counter =
        new Let(form.counter(), Body.counter(form, item, isConstant(form.step(), 1)), loop.span());
    return Marks.vouched(Rebase.counting(loop, item, count, Jumps.joined(List.of(counter), body)));
  }
}
