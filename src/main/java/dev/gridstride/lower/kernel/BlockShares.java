package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.op;

import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Var;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.schedule.PlanOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The reductions' shares of the rows that a block takes in any order. Each waits in shared memory
 * at its row's place, so the tree that combines them is the same on every run.
 */
final class BlockShares {
  private static final int MOST_BYTES = 16 * 1024;
  private static final Expr THREAD = op(Operator.THREAD_X);

  private final Partials partials;
  private final LongRows rows;
  private final Expr threads;
  private final List<Var> shares;

  /** Adds the start of the kernel, which a barrier must follow. */
  BlockShares(Partials partials, LongRows rows, int threads, Code code) {
    this.partials = partials;
    this.rows = rows;
    this.threads = integer(threads);
    shares = partials.arrays("row_", Stmt.Space.SHARED, integer(rows.capacity()), code);
    List<Expr> none = new ArrayList<>();
    partials.reset((variable, value) -> none.add(value));
    code.range(
        "row",
        THREAD,
        rows.rowsPerBlock,
        this.threads,
        (step, row) -> BlockReduce.store(step, shares, row, none));
  }

  static boolean fit(Nest nest, LongRows rows) {
    long bytes =
        nest.accumulators().stream()
                .mapToLong(
                    one ->
                        one.reduction().variables().size() + (one.reduction().isOrdered() ? 1 : 0))
                .sum()
            * Long.BYTES;
    return bytes > 0 && bytes * rows.capacity() <= MOST_BYTES;
  }

  /** For the thread that has a row's share. */
  void keep(Code code) {
    BlockReduce.store(code, shares, rows.slot, partials.state());
  }

  /**
   * Adds the end of the kernel.
   *
   * @param deliver is run by the thread that has the block's share
   */
  void combine(PlanOptions options, Consumer<Code> deliver, Code code) {
    Code end = new Code(code.span());
    end.barrier();
    end.note("Combine the block's rows.");
    partials.reset(end::declare);
    end.range(
        "row",
        THREAD,
        rows.rowsPerBlock,
        threads,
        (step, row) -> partials.add(BlockReduce.load(shares, row), step));
    new BlockReduce(partials.combiner(), THREAD, threads, false)
        .intoFirstThread(end, partials.state(), options);
    end.when(eq(THREAD, integer(0)), deliver);
    code.emit(Rewriter.withFreshVariables(end.build()));
  }
}
