package dev.gridstride.lower.host;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.div;
import static dev.gridstride.ir.Exprs.divUp;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.isConstant;
import static dev.gridstride.ir.Exprs.max;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.wide;

import dev.gridstride.analysis.Counted;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Kernel;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Alloc;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.Break;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Return;
import dev.gridstride.ir.Stmt.SharedSlice;
import dev.gridstride.ir.Stmt.Sync;
import dev.gridstride.ir.Stmt.WarpOp;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Writes a launch as one step of a resident kernel, whose grid may have any number of blocks. */
final class Steps {
  /** The iterations that a thread of a reduction takes at least. */
  private static final int REDUCTION_DEPTH = 16;

  private static final Set<Operator> STRIDING =
      Set.of(Operator.THREAD_INDEX, Operator.THREAD_COUNT, Operator.FAILED_BEFORE);

  private Steps() {}

  /** Whether the kernel is so plain and brief that a launch may cost more than its work. */
  static boolean canBeStep(Launch launch) {
    List<Stmt> body = launch.kernel().body();
    boolean meets = Walk.contains(body, stmt -> stmt instanceof Sync || stmt instanceof WarpOp);
    return Stream.of(launch.grid(), launch.block())
            .allMatch(sizes -> isConstant(sizes.get(1), 1) && isConstant(sizes.get(2), 1))
        && launch.block().get(0) instanceof Const
        && isConstant(launch.sharedBytes(), 0)
        && launch.continues().equals(Const.FALSE)
        && !Walk.contains(
            body,
            stmt ->
                stmt instanceof SharedSlice
                    || (meets && stmt instanceof Return)
                    || (stmt instanceof Sync sync && sync.kind() == Stmt.SyncKind.PAUSE)
                    || (stmt instanceof Loop inner
                        && inner.info().inSource()
                        && Counted.constantWork(List.of(inner)).isEmpty()));
  }

  /** Whether the kernel works on any grid, and in blocks of any size. */
  static boolean strides(Launch launch) {
    List<Stmt> body = launch.kernel().body();
    return isGridBlocks(launch.grid().get(0))
        && !Walk.contains(
            body, stmt -> stmt instanceof Sync || stmt instanceof WarpOp || isShared(stmt))
        && Walk.expressions(body).stream()
            .noneMatch(
                part ->
                    part instanceof Op op
                        && op.operator().isKernelOnly()
                        && !STRIDING.contains(op.operator()));
  }

  static boolean isShared(Stmt stmt) {
    return stmt instanceof Alloc alloc && alloc.space() == Stmt.Space.SHARED;
  }

  private static boolean isGridBlocks(Expr size) {
    return size instanceof Op op && op.operator() == Operator.GRID_BLOCKS;
  }

  /** The threads that the step can keep busy, as a long. */
  static Expr width(Launch launch) {
    Expr threads = launch.block().get(0);
    if (!strides(launch)) {
      return mul(cast(Scalar.LONG, launch.grid().get(0)), threads);
    }
    Op blocks = (Op) launch.grid().get(0);
    return divUp(blocks.arg(0), max(div(blocks.arg(1), threads), integer(1)));
  }

  /** About how many iterations each of those threads runs, with those of its inner loops. */
  static Expr depth(Launch launch) {
    long most =
        Walk.statements(launch.kernel().body(), Loop.class).stream()
            .mapToLong(loop -> Counted.constantWork(List.of(loop)).orElse(1))
            .max()
            .orElse(1);
    return wide(strides(launch) ? most : Math.max(most, REDUCTION_DEPTH));
  }

  static Expr elements(Alloc alloc) {
    return alloc.sizes().stream().reduce(wide(1), Exprs::mul);
  }

  /**
   * The kernel's statements. Where its blocks matter, as to the tree of a sum, the resident blocks
   * play them in turn.
   *
   * @param args in terms of the resident kernel's variables
   */
  static void write(Launch launch, List<Stmt> source, Expr blocks, List<Expr> args, Code code) {
    Kernel kernel = launch.kernel();
    List<Stmt> body = Rewriter.withFreshVariables(source);
    Map<Var, Var> names = new HashMap<>();
    Set<Var> assigned = Walk.assigned(body);
    Code step = new Code(launch.span());
    for (int k = 0; k < args.size(); k++) {
      Var parameter = kernel.parameters().get(k).variable();
      names.put(
          parameter,
          args.get(k) instanceof Var same && !assigned.contains(parameter)
              ? same
              : step.let(parameter.name(), args.get(k)));
    }
    Label end = new Label("step");
    List<Stmt> renamed =
        Rewriter.statements(
            Rewriter.rename(body, names),
            stmt -> List.of(stmt instanceof Return ? new Break(end, stmt.span()) : stmt));
    List<Stmt> enclosed = List.of(new Block(end, renamed, launch.span()));
    if (strides(launch)) {
      step.emit(enclosed);
    } else {
      Expr count = step.named("blocks", blocks);
      Expr threads = launch.block().get(0);
      step.range(
          "block",
          op(Operator.BLOCK_X),
          count,
          op(Operator.GRID_DIM_X),
          (turn, block) -> {
            turn.emit(
                Rewriter.substitute(
                    enclosed,
                    Map.of(
                        op(Operator.BLOCK_X),
                        block,
                        op(Operator.GRID_DIM_X),
                        count,
                        op(Operator.THREAD_INDEX),
                        add(mul(block, threads), op(Operator.THREAD_X)),
                        op(Operator.THREAD_COUNT),
                        mul(count, threads))));
            turn.when(Const.of(Walk.contains(renamed, Steps::isShared)), Code::barrier);
          });
    }
    code.emit(new Block(new Label("scope"), step.build(), launch.span()));
  }
}
