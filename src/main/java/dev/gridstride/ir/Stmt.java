package dev.gridstride.ir;

import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A statement. A statement list is a scope. {@link #span} is the Java statement that it came from,
 * for a loop or a branch the header alone.
 *
 * <p>Some nodes exist only before lowering ("source form") and some only after ("lowered form");
 * each says so. The simulator and the printer see the lowered form alone.
 */
public sealed interface Stmt {
  Span span();

  <R> R accept(Visitor<R> visitor);

  /** For code that must cover every node. */
  interface Visitor<R> {
    R let(Let stmt);

    R assign(Assign stmt);

    R store(Store stmt);

    R alloc(Alloc stmt);

    R table(Table stmt);

    R branch(If stmt);

    R loop(Loop stmt);

    R block(Block stmt);

    R breakOut(Break stmt);

    R continueLoop(Continue stmt);

    R returnFrom(Return stmt);

    R check(Check stmt);

    R atomic(Atomic stmt);

    R sync(Sync stmt);

    R warpOp(WarpOp stmt);

    R collective(Collective stmt);

    R spawn(Spawn stmt);

    R arrayCopy(ArrayCopy stmt);

    R launch(Launch stmt);

    R transfer(Transfer stmt);

    R announce(Announce stmt);

    R peek(Peek stmt);

    R poke(Poke stmt);

    R report(Report stmt);

    R vectorCopy(VectorCopy stmt);

    R vectorAtomicAdd(VectorAtomicAdd stmt);

    R sharedSlice(SharedSlice stmt);

    R iteration(Iteration stmt);

    R print(Print stmt);

    R note(Note stmt);
  }

  /** Where an {@link Alloc} puts its array. */
  enum Space {
    /**
     * Java's {@code new}. In lowered form, host code only: a buffer with no copy on either side
     * until a {@link Transfer}, {@link Peek} or {@link Poke} needs one, freed with its last name.
     */
    HEAP,
    /** Like {@link #HEAP}, but its copy on the caller's side is a result that the caller gave. */
    RESULT,
    /** Lowered kernels: private to a thread, of rank 1 and constant size, 16-byte aligned. */
    LOCAL,
    /**
     * One array of rank 1 for each block, uninitialised. In lowered form it has a constant size, is
     * 16-byte aligned and stands at the top level of its kernel.
     */
    SHARED
  }

  /** One of a buffer's two copies. */
  enum Side {
    HOST,
    DEVICE,
    /** The host in {@code name}, the device in {@code name_device}. */
    CALLER
  }

  /** What a {@link Sync} waits for. */
  enum SyncKind {
    /** {@code __syncthreads()}. */
    BLOCK,
    /**
     * Every thread of the grid, which makes the kernel {@link Kernel#isResident resident}. If one
     * has reported a failure, they all end here.
     */
    GRID,
    /** {@code __syncwarp()}. */
    WARP,
    /** {@code __threadfence()}. */
    FENCE,
    /** About the time that another block's store takes to arrive. It orders nothing. */
    PAUSE,
    /**
     * Only marks the statements of the one thread that comes after all others. Polishing drops it.
     */
    LAST
  }

  /** What a {@link WarpOp} computes over the warp's live lanes. */
  enum WarpKind {
    BALLOT,
    ANY,
    ALL,
    SHUFFLE,
    SHUFFLE_DOWN,
    SHUFFLE_UP,
    SHUFFLE_XOR
  }

  /** Declares a variable. An array variable is a name for a buffer, never a copy of it. */
  record Let(Var variable, @Nullable Expr value, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.let(this);
    }
  }

  record Assign(Var variable, Expr value, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.assign(this);
    }
  }

  /**
   * Writes an element. In source form Java's order holds: the row is checked before the last
   * subscript and the value are evaluated, and the last subscript is checked after them.
   */
  record Store(Index target, Expr value, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.store(this);
    }
  }

  /**
   * Declares and allocates an array. Sizes are ints, except that lowering may give a device
   * workspace of rank 1 a long size. In source form a negative size throws.
   *
   * @param result for {@link Space#RESULT}, the position in {@link Routine#results}; else -1
   */
  record Alloc(Var array, Space space, List<Expr> sizes, boolean zeroed, int result, Span span)
      implements Stmt {
    public Alloc {
      sizes = List.copyOf(sizes);
    }

    public Alloc(Var array, Space space, List<Expr> sizes, boolean zeroed, Span span) {
      this(array, space, sizes, zeroed, -1, span);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.alloc(this);
    }
  }

  /**
   * Declares a read-only array of constants, in row-major order: a {@code static final} array. In
   * host code it is a buffer whose host copy is valid; in a lowered kernel it has rank 1.
   */
  record Table(Var array, List<Integer> sizes, List<Const> values, Span span) implements Stmt {
    public Table {
      sizes = List.copyOf(sizes);
      values = List.copyOf(values);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.table(this);
    }
  }

  record If(Expr condition, List<Stmt> then, List<Stmt> otherwise, Span span) implements Stmt {
    public If {
      then = List.copyOf(then);
      otherwise = List.copyOf(otherwise);
    }

    public If(Expr condition, List<Stmt> then, Span span) {
      this(condition, then, List.of(), span);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.branch(this);
    }
  }

  /**
   * {@code for (counter; condition; updates) body}; with neither counter nor updates, a {@code
   * while}. The counter is in scope in the loop alone; the body's variables are not in the updates.
   */
  record Loop(
      Label label,
      @Nullable Let counter,
      Expr condition,
      List<Assign> updates,
      List<Stmt> body,
      LoopInfo info,
      Span span)
      implements Stmt {
    public Loop {
      updates = List.copyOf(updates);
      body = List.copyOf(body);
    }

    public Loop withBody(List<Stmt> newBody) {
      return new Loop(label, counter, condition, updates, newBody, info, span);
    }

    public Loop withInfo(LoopInfo newInfo) {
      return new Loop(label, counter, condition, updates, body, newInfo, span);
    }

    /** With another first value for its counter. */
    public Loop withStart(Expr start) {
      Let first = Objects.requireNonNull(counter);
      return withHeader(new Let(first.variable(), start, first.span()), condition, updates);
    }

    public Loop withHeader(@Nullable Let newCounter, Expr newCondition, List<Assign> newUpdates) {
      return new Loop(label, newCounter, newCondition, newUpdates, body, info, span);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.loop(this);
    }
  }

  /** A scope that a {@link Break} can leave. */
  record Block(Label label, List<Stmt> body, Span span) implements Stmt {
    public Block {
      body = List.copyOf(body);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.block(this);
    }
  }

  /** Leaves the enclosing loop or block with this label. */
  record Break(Label target, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.breakOut(this);
    }
  }

  /** Goes to the updates of the enclosing loop with this label. */
  record Continue(Label target, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.continueLoop(this);
    }
  }

  /**
   * Ends a helper with one value, a kernel's thread with none, or an entry point with one for each
   * of {@link Routine#results}. In lowered form, returning an array delivers its contents to the
   * caller's side, with a copy unless it is the whole {@link Space#RESULT} buffer of that position
   * (which a {@link Transfer} must then have made valid there).
   */
  record Return(List<Expr> values, Span span) implements Stmt {
    public Return {
      values = List.copyOf(values);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.returnFrom(this);
    }
  }

  /**
   * Throws unless the condition holds. In lowered form, host code only.
   *
   * @param details the numbers that the failure's {@link Failure#thrown} takes, none of which can
   *     throw. A pass that cannot keep them may drop them all, and the message then has their names
   */
  record Check(Expr condition, Failure failure, List<Expr> details, Span span) implements Stmt {
    public Check {
      details = List.copyOf(details);
    }

    public Check(Expr condition, Failure failure, Span span) {
      this(condition, failure, List.of(), span);
    }

    public Check withCondition(Expr other, Span at) {
      return new Check(other, failure, details, at);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.check(this);
    }
  }

  /**
   * One atomic operation on an int, long, float or double. In lowered form, kernels only, on an
   * element of global or shared memory.
   *
   * @param old declared here, with the cell's former value; null when that is not wanted
   * @param target an element, or in source form also a variable
   */
  record Atomic(@Nullable Var old, AtomicOp op, Expr target, List<Expr> operands, Span span)
      implements Stmt {
    public Atomic {
      operands = List.copyOf(operands);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.atomic(this);
    }
  }

  record Sync(SyncKind kind, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.sync(this);
    }
  }

  /**
   * A vote on a boolean, or a shuffle of an int, long, float or double. Declares {@code result}.
   *
   * @param lane the shuffle's lane, distance or mask, with CUDA's meaning; 0 for a vote
   */
  record WarpOp(Var result, WarpKind kind, Expr value, Expr lane, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.warpOp(this);
    }
  }

  /**
   * Source form: {@code Warp.reduce}, or with a neutral element {@code Block.reduce}. Declares
   * {@code result}. The operator is {@code combined}, in terms of {@code left} and {@code right}.
   */
  record Collective(
      Var result, Expr value, @Nullable Expr neutral, Var left, Var right, Expr combined, Span span)
      implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.collective(this);
    }
  }

  /**
   * Source form: {@code Gpu.launch}, with three ints each for grid and block. The body reads the
   * enclosing variables but assigns none; a {@link Return} in it ends the thread.
   */
  record Spawn(List<Expr> grid, List<Expr> block, List<Stmt> body, Span span) implements Stmt {
    public Spawn {
      grid = List.copyOf(grid);
      block = List.copyOf(block);
      body = List.copyOf(body);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.spawn(this);
    }
  }

  /**
   * Source form: {@code System.arraycopy} between arrays of rank 1, with its overlap rule. The
   * front end has already checked the ranges; no operand throws.
   */
  record ArrayCopy(Var from, Expr fromStart, Var to, Expr toStart, Expr count, Span span)
      implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.arrayCopy(this);
    }
  }

  /**
   * Lowered host code: runs a kernel, on three ints each for grid and block. An array argument, a
   * variable of any rank, passes the address of its first element in the device copy. The host does
   * not wait for it. Of the first launch that fails, the failure of least order is thrown in place
   * of the next download, failed check or return.
   *
   * @param continues a boolean: whether it counts as one launch with the one before it
   */
  record Launch(
      Kernel kernel,
      List<Expr> grid,
      List<Expr> block,
      Expr sharedBytes,
      List<Expr> args,
      Expr continues,
      Span span)
      implements Stmt {
    /** A loop that only an exception ends must end, so the host looks after this many launches. */
    public static final int MOST_UNWATCHED = 1 << 12;

    public Launch(
        Kernel kernel,
        List<Expr> grid,
        List<Expr> block,
        Expr sharedBytes,
        List<Expr> args,
        Span span) {
      this(kernel, grid, block, sharedBytes, args, Const.FALSE, span);
    }

    public Launch continuing(Expr condition) {
      return new Launch(kernel, grid, block, sharedBytes, args, condition, span);
    }

    public Launch withArgs(List<Expr> changed) {
      return new Launch(kernel, grid, block, sharedBytes, changed, continues, span);
    }

    public Launch withKernel(Kernel changed) {
      return new Launch(changed, grid, block, sharedBytes, args, continues, span);
    }

    public Launch {
      grid = List.copyOf(grid);
      block = List.copyOf(block);
      args = List.copyOf(args);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.launch(this);
    }
  }

  /**
   * Lowered host code: makes one copy of the array's whole buffer valid, allocating, zeroing or
   * copying only if it is not. An empty array needs nothing.
   *
   * @param writes whether that copy is about to change, so that the other becomes stale
   * @param overwrites a boolean: every element of the array will be written before any is read. If
   *     the array is its whole buffer, the old contents are then neither copied nor zeroed
   */
  record Transfer(Var array, Side side, boolean writes, Expr overwrites, Span span)
      implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.transfer(this);
    }
  }

  /**
   * Lowered host code: a {@link Peek} into the array will follow, with no write before it. That
   * need not wait for what is launched in between.
   */
  record Announce(Var array, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.announce(this);
    }
  }

  /**
   * Lowered host code: declares {@code result} with one element, from the host copy if that is
   * valid and else by a one-element download. Changes no validity.
   */
  record Peek(Var result, Index source, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.peek(this);
    }
  }

  /**
   * Lowered host code: writes one element into each valid copy, though never into the caller's
   * memory after it has gone stale. A buffer with no copy yet gets one on the host if it is at most
   * 4 KiB, else on the device.
   */
  record Poke(Index target, Expr value, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.poke(this);
    }
  }

  /**
   * Lowered kernels: records a failure. The thread goes on; a jump follows. Of several, the least
   * {@code order} wins, a long from 0 to below {@link #NO_FAILURE}; no two threads report the same
   * order. The {@code details} are a {@link Check}'s.
   */
  record Report(Failure failure, Expr order, List<Expr> details, Span span) implements Stmt {
    public Report {
      details = List.copyOf(details);
    }

    public Report(Failure failure, Expr order, Span span) {
      this(failure, order, List.of(), span);
    }

    /** Greater than every order, and the most that {@link Operator#FAILED_BEFORE} takes. */
    public static final long NO_FAILURE = (1L << 48) - 1;

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.report(this);
    }
  }

  /**
   * Lowered kernels: copies {@code count} elements in one access of 2, 4, 8 or 16 bytes. Both
   * places must be aligned to that size.
   */
  record VectorCopy(Index to, Index from, int count, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.vectorCopy(this);
    }
  }

  /**
   * Lowered kernels: four float atomic additions, each atomic by itself, to 16 aligned bytes of
   * global memory. {@code values} and {@code old} are {@link Space#LOCAL} arrays of four.
   */
  record VectorAtomicAdd(Index target, Var values, @Nullable Var old, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.vectorAtomicAdd(this);
    }
  }

  /**
   * Lowered kernels: declares an array of {@code count} elements in the launch's dynamic shared
   * memory, at a byte offset that is a multiple of 16. Both are ints, the same in every thread.
   */
  record SharedSlice(Var array, Expr byteOffset, Expr count, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.sharedSlice(this);
    }
  }

  /**
   * Lowered kernels: an iteration of a {@code @Parallel} loop starts here, with these counters.
   * Prints nothing. The simulator judges races between iterations, even those of one thread.
   */
  record Iteration(List<Var> counters, Span span) implements Stmt {
    public Iteration {
      counters = List.copyOf(counters);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.iteration(this);
    }
  }

  /**
   * Host code: {@code System.out.printf}, once no kernel has failed. Each specifier takes the next
   * value.
   */
  record Print(boolean toError, String format, List<Expr> values, Span span) implements Stmt {
    public Print {
      values = List.copyOf(values);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.print(this);
    }
  }

  /** A comment for the reader of the generated code. */
  record Note(String text, Span span) implements Stmt {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.note(this);
    }
  }
}
