package dev.gridstride.plan.schedule;

import java.util.SplittableRandom;
import java.util.function.IntFunction;

/**
 * The numbers by which schedules are tuned. They suit an H100, and never depend on the card that
 * runs the code, as they fix how floating-point sums are grouped.
 *
 * @param fullGrid about as many threads as run at once
 */
public record Machine(
    int fullGrid, Maps maps, Teams teams, Skew skew, Tiles tiles, Products products, Steps steps) {
  public static final int WARP = 32;
  public static final int VECTOR_BYTES = 16;
  public static final int SECTOR_BYTES = 32;

  /** With at most this many iterations, adding a stride to an int cannot overflow. */
  public static final int MOST_NARROW = 1 << 30;

  public static final Machine H100 =
      new Machine(
          1 << 18,
          new Maps(256, 16, 1024, 1024, 264),
          new Teams(512, 256, 128, 4, 2, 8, 4096, 8192, 128),
          new Skew(512, 2, 256, 8, 16, 16, 1024),
          new Tiles(128, 8, 4, 8, 48, 1 << 17, 3, 1 << 15),
          new Products(8, 16, 16, 8, 32, 8, 256, 32, 1 << 16),
          new Steps(4096, 8192, 4096, 132, 1024, 1 << 21, 16));

  /**
   * A thread for each iteration.
   *
   * @param mostReducingBlocks enough to fill a card, and few enough for one block to combine
   */
  public record Maps(
      int threads,
      int itemsPerReducingThread,
      int mostReducingBlocks,
      int binningThreads,
      int mostBinningBlocks) {}

  /**
   * Several threads for each iteration.
   *
   * @param mostLanes of a team that holds its item in registers or shared memory
   * @param mostStreamingLanes of any other
   * @param leastBlock teams of a warp or less fill blocks of this size
   * @param turns the accesses that a thread has in flight
   * @param turnsOfSeveral the same where an item streams through several loops, which take
   *     registers
   * @param stagedPerLane the iterations for each thread of a team that works in shared memory
   * @param slicedBlocks fewer items than a quarter of this are cut into slices, to have this many
   * @param leastSlice the iterations that make a slice worth a block
   * @param mostColumns the items side by side in a block whose threads go down columns
   */
  public record Teams(
      int mostLanes,
      int mostStreamingLanes,
      int leastBlock,
      int turns,
      int turnsOfSeveral,
      int stagedPerLane,
      int slicedBlocks,
      int leastSlice,
      int mostColumns) {}

  /**
   * Teams for rows whose lengths come from the data.
   *
   * @param turns the rows that each of a block's first teams takes
   * @param run the neighbouring rows that a block takes together
   * @param inFlight the iterations that a thread loads together, if each loads at most two ints
   * @param perLane a thread's iterations of a row of the mean length
   * @param mostPerLane a row is left to a larger team if a thread would get more
   * @param mostPerWarp and to the whole block if it has more iterations than this
   */
  public record Skew(
      int threads,
      int turns,
      int run,
      int inFlight,
      int perLane,
      int mostPerLane,
      int mostPerWarp) {

    /** For blocks that end in a reduction, which keeps all their threads until the last is done. */
    public Skew halved() {
      return new Skew(
          Math.max(2 * WARP, threads / 2), turns, run, inFlight, perLane, mostPerLane, mostPerWarp);
    }
  }

  /**
   * A rectangle of iterations for each thread.
   *
   * @param rows of a rectangle that is one element wide
   * @param wideRows of one that is a vector wide
   * @param lineWidth the iterations of a thread in a nest of one level
   * @param mostPreloaded the elements of a window that are all loaded before any is used
   * @param leastIterations with fewer, the threads would be too few to hide their loads
   * @param perReducingThread its rectangles. With many, blocks drift apart and miss each other's
   *     rows in the cache
   */
  public record Tiles(
      int threads,
      int rows,
      int wideRows,
      int lineWidth,
      int mostPreloaded,
      int leastIterations,
      int perReducingThread,
      int mostReducingBlocks) {}

  /**
   * The tiles of a contraction.
   *
   * @param mostDown a thread's results along the rows; {@code mostAcross} along the columns
   * @param mostStrip the columns at a time, where a thread has whole rows
   * @param depth the terms in a tile
   * @param leastTiles with fewer, a smaller tile is taken
   * @param leastLines with fewer rows or columns, the tiles would be mostly empty
   * @param leastResults smaller products have too few tiles to fill a GPU
   */
  public record Products(
      int threadsDown,
      int threadsAcross,
      int mostDown,
      int mostAcross,
      int mostStrip,
      int depth,
      int leastTiles,
      int leastLines,
      int leastResults) {}

  /**
   * Loops whose order matters.
   *
   * @param mostStretches the warps that rank the iterations of a scatter
   * @param mostHeldCursors those that fit a warp's shared memory
   * @param mostStagedItems the iterations of a scatter whose stores a block puts in order
   * @param mostResidentBlock the threads of a resident kernel's block
   * @param mostResidentIterations a step of more is worth a launch of its own
   * @param leastResidentSteps with fewer, setting up the barrier costs what it saves
   */
  public record Steps(
      int mostStretches,
      int mostHeldCursors,
      int mostStagedItems,
      int multiprocessors,
      int mostResidentBlock,
      int mostResidentIterations,
      int leastResidentSteps) {}

  /** A machine with small, odd numbers, on which short arrays take every path of every schedule. */
  public static Machine drawn(SplittableRandom random) {
    IntFunction<Integer> power = most -> 1 << random.nextInt(most + 1);
    return new Machine(
        64 * power.apply(4),
        new Maps(WARP * power.apply(3), power.apply(4), 1 + random.nextInt(5), 64, 3),
        new Teams(
            WARP * power.apply(2),
            WARP * power.apply(2),
            WARP * power.apply(2),
            power.apply(2),
            power.apply(2),
            power.apply(3),
            8 * power.apply(6),
            power.apply(6),
            power.apply(6)),
        new Skew(
            2 * WARP * power.apply(1),
            power.apply(2),
            power.apply(7),
            power.apply(2),
            power.apply(3),
            power.apply(3),
            power.apply(7)),
        new Tiles(
            WARP * power.apply(2),
            1 + random.nextInt(5),
            1 + random.nextInt(3),
            power.apply(3),
            power.apply(7),
            1,
            power.apply(2),
            1 + random.nextInt(9)),
        new Products(
            4 * power.apply(1),
            8,
            4 * power.apply(1),
            4 * power.apply(1),
            4 * power.apply(2),
            4 * power.apply(1),
            2,
            2,
            8),
        new Steps(
            1 + random.nextInt(9),
            power.apply(8),
            8 * WARP * power.apply(1),
            power.apply(3),
            2 * WARP * power.apply(2),
            1 << 21,
            1));
  }
}
