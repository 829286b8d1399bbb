package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.div;
import static dev.gridstride.ir.Exprs.element;
import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.gt;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.le;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.min;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.not;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.rem;
import static dev.gridstride.ir.Exprs.select;
import static dev.gridstride.ir.Exprs.sub;

import dev.gridstride.analysis.Jumps;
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
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.plan.schedule.Machine;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Evens out rows whose lengths come from the data. A block takes many rows. In pass 0 each gets a
 * team that suits the mean, which leaves a far longer row in one of two queues. In pass 1 warps
 * take those of the first queue, and in pass 2 the whole block takes the rest. A row's team follows
 * from its length, and so does the tree of its sums.
 */
final class LongRows {
  private static final int QUEUES = 2;

  /** Whether the team has a row to work on. One without keeps its warp's shuffles company. */
  final Var busy = new Var("busy", Scalar.BOOLEAN);

  /** The row's number among its block's. */
  final Var slot = new Var("row_in_block", Scalar.INT);

  private final Var pass = new Var("pass", Scalar.INT);
  private final Var queue = new Var("long_rows", new ArrayType(Scalar.INT, 1));
  private final Var queued = new Var("long_row_counts", new ArrayType(Scalar.INT, 1));
  private final Machine.Skew machine;
  private final Expr items;
  private final Expr threads;
  final Var lanes;
  final Var rowsPerBlock;

  /**
   * @param wanted a power of two: the threads for a row of the mean length
   */
  LongRows(Expr items, Expr wanted, Machine.Skew machine, Code host) {
    this.items = items;
    this.machine = machine;
    threads = integer(machine.threads());
    Expr own = host.named("wanted", wanted);
    Expr inWarp = le(own, integer(Machine.WARP));
    lanes = host.let("team", select(inWarp, own, threads));
    rowsPerBlock =
        host.let("rows_per_block", select(inWarp, div(integer(capacity()), own), integer(1)));
  }

  /** The most rows of a block. */
  int capacity() {
    return machine.threads() * machine.turns();
  }

  private Expr isPass(int number) {
    return eq(pass, integer(number));
  }

  /** One queue grows from the front of the array, and the other from its back. */
  private Index place(Expr isFirst, Expr position) {
    return element(queue, select(isFirst, position, sub(integer(capacity() - 1), position)));
  }

  /** Neighbouring rows tend to be alike, so a block takes its runs of them from all over. */
  private Expr row(Expr inBlock) {
    Expr length = integer(machine.run());
    Expr run = add(mul(div(inBlock, length), op(Operator.GRID_DIM_X)), op(Operator.BLOCK_X));
    return add(mul(run, min(rowsPerBlock, length)), rem(inBlock, length));
  }

  /**
   * Writes the passes, and in each a team's loop over its rows.
   *
   * @param keepsSlots whether a row needs its {@link #slot}, which takes a register. The queues
   *     then hold slots
   */
  void each(boolean wholeWarps, boolean keepsSlots, Code code, Item item) {
    Expr thread = op(Operator.THREAD_X);
    code.emit(
        new Alloc(queue, Stmt.Space.SHARED, List.of(integer(capacity())), false, code.span()));
    code.emit(new Alloc(queued, Stmt.Space.SHARED, List.of(integer(QUEUES)), false, code.span()));
    code.when(
        lt(thread, integer(QUEUES)), first -> first.store(element(queued, thread), integer(0)));
    Code each = new Code(code.span());
    each.barrier();
    Var size =
        each.let(
            "size", select(isPass(0), lanes, select(isPass(1), integer(Machine.WARP), threads)));
    Var waiting =
        each.let(
            "waiting", select(isPass(0), rowsPerBlock, element(queued, sub(pass, integer(1)))));
    Crew crew = Crew.inBlock(size, machine.threads(), wholeWarps, busy, each);
    Var shift = each.let("shift", op(Operator.TRAILING_ZEROS, size));
    each.range(
        "turn",
        op(Operator.SHR, thread, shift),
        waiting,
        op(Operator.SHR, threads, shift),
        (step, turn) -> {
          Expr waits = place(isPass(1), turn);
          if (keepsSlots) {
            step.declare(slot, select(isPass(0), turn, waits));
          }
          Var wanted =
              step.let("wanted", keepsSlots ? row(slot) : select(isPass(0), row(turn), waits));
          step.declare(busy, lt(wanted, items));
          item.write(step.let("item", min(wanted, sub(items, integer(1)))), crew, step);
        });
    code.counted(
        "pass",
        integer(0),
        integer(QUEUES + 1),
        integer(1),
        LoopInfo.UNROLLED,
        (step, number) -> step.emit(Rewriter.rename(each.build(), Map.of(pass, number))));
  }

  /** Writes one row's statements. */
  interface Item {
    void write(Var number, Crew crew, Code code);
  }

  /**
   * The item, whose team drops it before its first spread if that is too long.
   *
   * @param inCompany whether a team must then stay with its warp to the end
   */
  List<Stmt> deferring(List<Stmt> item, Var queuedAs, Crew crew, boolean inCompany, Stmt giveUp) {

    Spread first =
        Walk.statements(item).stream()
            .map(Spread::of)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    Expr most = mul(crew.size(), integer(machine.mostPerLane()));
    Expr tooLong = and(and(isPass(0), lt(crew.size(), threads)), gt(first.count(), most));
    Code code = new Code(first.loop().span());
    code.note("Leave a long row to a larger team.");
    code.when(
        tooLong,
        later -> {
          later.when(
              TeamRegion.IS_LEADER,
              leader -> {
                Var isMiddling =
                    leader.let("is_middling", le(first.count(), integer(machine.mostPerWarp())));
                Var position =
                    leader.fetch(
                        "position",
                        AtomicOp.ADD,
                        element(queued, select(isMiddling, integer(0), integer(1))),
                        integer(1));
                leader.store(place(isMiddling, position), queuedAs);
              });
          later.emit(inCompany ? new Assign(busy, Const.FALSE, later.span()) : giveUp);
        });
    Stmt leave = new If(not(busy), List.of(giveUp), code.span());
    List<Stmt> deferring =
        Rewriter.statements(
            item,
            stmt ->
                stmt instanceof Loop loop && loop.label() == first.loop().label()
                    ? Jumps.joined(code.build(), List.of(stmt))
                    : List.of(stmt));
    return inCompany ? deferring : Jumps.joined(List.of(leave), deferring);
  }
}
