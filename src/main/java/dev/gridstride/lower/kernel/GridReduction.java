package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.divUp;
import static dev.gridstride.ir.Exprs.element;
import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.min;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.number;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.select;
import static dev.gridstride.ir.Exprs.sub;

import dev.gridstride.analysis.Reduction;
import dev.gridstride.ir.AtomicOp;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Var;
import dev.gridstride.plan.legality.Accumulator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Combines a nest's reductions over a whole grid. Each block folds its threads, and then either one
 * atomic per block delivers the result, or the last block to finish folds all the blocks' totals.
 * That tree depends on the number of iterations alone, so floating-point results are the same on
 * every run and every card.
 */
final class GridReduction {
  private final NestKernels kernels;
  private final List<Accumulator> accumulators;
  private final Partials all;
  private final Partials staged;
  private final List<Var> blockTotals;
  private final Map<Var, Var> results = new LinkedHashMap<>();
  private final @Nullable Var ticket;
  private final int threads;

  /** Adds the buffers for a grid of {@code blocks} blocks to the host's code. */
  GridReduction(NestKernels kernels, Expr blocks, int threads, Code host) {
    this.kernels = kernels;
    this.threads = threads;
    accumulators = kernels.nest().accumulators();
    Map<Var, Expr> initial = new HashMap<>();
    for (Accumulator one : accumulators) {
      if (!(one.reduction() instanceof Reduction.Folded)) {
        one.reduction().variables().forEach(value -> initial.put(value, first(one, value, host)));
      }
    }
    all =
        Partials.instead(
            accumulators.stream().map(Accumulator::reduction).toList(),
            kernels.countIsAtMost(Integer.MAX_VALUE) ? Scalar.INT : Scalar.LONG,
            value -> Objects.requireNonNull(initial.get(value)));
    staged = all.only(where(false).map(Accumulator::reduction).toList());
    blockTotals = staged.arrays("partial_", Stmt.Space.HEAP, blocks, host);
    for (Accumulator one : where(false).toList()) {
      one.reduction().variables().stream()
          .filter(v -> !one.cells().containsKey(v) && kernels.site().liveAfter().contains(v))
          .forEach(
              v ->
                  results.put(v, host.array("grid_" + v, v.scalar(), Stmt.Space.HEAP, integer(1))));
    }
    Site.Round round = kernels.site().round();
    ticket =
        blockTotals.isEmpty()
            ? null
            : (round == null ? host : round.before()).zeroes("finished", Scalar.INT, integer(1));
  }

  /** The blocks for so many iterations, each thread with at least {@code each} of them. */
  static Expr blocks(Expr count, int threads, int each, int most) {
    return cast(Scalar.INT, min(divUp(count, integer(threads * each)), integer(most)));
  }

  private Stream<Accumulator> where(boolean atomic) {
    return accumulators.stream().filter(one -> one.atomic() == atomic);
  }

  /** An element is fetched only if candidates are compared with it. */
  private Expr first(Accumulator source, Var value, Code host) {
    Index cell = source.cells().get(value);
    if (cell == null) {
      return host.let("first_" + value, value);
    }
    Expr zero = number(value.scalar(), 0);
    return source.reduction() instanceof Reduction.Selected best && best.key() != null
        ? host.let("first_" + value, select(kernels.exists(cell), cell, zero))
        : zero;
  }

  /** A thread's share. */
  Partials partials() {
    return all;
  }

  /**
   * Combines the threads' shares and delivers the results. Every thread must get here.
   *
   * @param block the number by which the block took its work
   */
  void finish(Expr block, Code code) {
    if (accumulators.isEmpty()) {
      return;
    }
    code.note("Combine the block's threads.");
    reduceBlock(all, code);
    Var isLast =
        ticket == null
            ? null
            : code.array("is_last", Scalar.BOOLEAN, Stmt.Space.SHARED, integer(1));
    code.when(
        eq(op(Operator.THREAD_X), integer(0)),
        leader -> {
          where(true).forEach(one -> deliver(one, leader));
          if (ticket != null && isLast != null) {
            BlockReduce.store(leader, blockTotals, block, staged.state());
            leader.fence();
            Var before =
                leader.fetch(
                    "finished_before", AtomicOp.ADD, element(ticket, integer(0)), integer(1));
            leader.fence();
            leader.store(
                element(isLast, integer(0)), eq(before, sub(op(Operator.GRID_DIM_X), integer(1))));
          }
        });
    if (isLast != null) {
      code.barrier();
      code.when(element(isLast, integer(0)), this::combineBlocks);
    }
  }

  private void combineBlocks(Code code) {
    Expr thread = op(Operator.THREAD_X);
    Expr blocks = op(Operator.GRID_DIM_X);
    code.note("The last block to finish combines all the blocks, in a fixed order.");
    staged.reset(code::assign);
    BiConsumer<Code, Var> fold =
        (step, block) -> staged.add(BlockReduce.load(blockTotals, block), step);
    if (all.isOrdered()) {
      Var share = code.let("share", divUp(blocks, integer(threads)));
      code.range(
          "block",
          mul(thread, share),
          min(mul(add(thread, integer(1)), share), blocks),
          integer(1),
          fold);
    } else {
      code.range("block", thread, blocks, integer(threads), fold);
    }
    reduceBlock(staged, code);
    code.when(
        eq(thread, integer(0)),
        leader -> {
          leader.emit(new Stmt.Sync(Stmt.SyncKind.LAST, leader.span()));
          where(false).forEach(one -> deliver(one, leader));
          if (ticket != null && kernels.site().round() != null) {
            leader.note("For the next round.");
            leader.store(element(ticket, integer(0)), integer(0));
          }
        });
  }

  private void reduceBlock(Partials some, Code code) {
    new BlockReduce(some.combiner(), op(Operator.THREAD_X), integer(threads), all.isOrdered())
        .intoFirstThread(code, some.state(), kernels.site().options());
  }

  private void deliver(Accumulator source, Code code) {
    for (Var value : source.reduction().variables()) {
      Index element = source.cells().get(value);
      Index cell = source.atomic() && element == null ? kernels.cell(value) : element;
      Var result = results.get(value);
      if (result != null) {
        code.store(element(result, integer(0)), value);
      } else if (cell != null && source.reduction() instanceof Reduction.Folded folded) {
        // A loop that only sometimes updates an element may never have checked that it exists.
        code.when(
            element == null ? Const.TRUE : kernels.exists(cell),
            safe -> {
              if (source.atomic()) {
                safe.atomic(Objects.requireNonNull(folded.fold().atomic()), cell, value);
              } else {
                safe.store(cell, folded.fold().apply(cell, value));
              }
            });
      } else if (cell != null) {
        code.when(all.isSet(source.reduction()), set -> set.store(cell, value));
      }
    }
  }

  /** Gives the host's variables their results, after the launch. */
  void collect(Code host) {
    for (Accumulator source : accumulators) {
      for (Var value : source.reduction().variables()) {
        Var result = results.get(value);
        if (result != null) {
          Expr total = element(result, integer(0));
          host.assign(
              value,
              source.reduction() instanceof Reduction.Folded folded
                  ? folded.fold().apply(value, total)
                  : total);
        }
      }
    }
  }
}
