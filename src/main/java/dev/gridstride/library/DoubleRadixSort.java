package dev.gridstride.library;

import dev.gridstride.lang.Atomics;
import dev.gridstride.lang.Gpu;
import dev.gridstride.lang.Unroll;
import dev.gridstride.lang.Warp;

/**
 * Sorts a whole array, from the lowest byte of its keys up. A block has a thread for each digit.
 */
@Trusted
@SuppressWarnings("cast")
final class DoubleRadixSort {
  private static final int DIGITS = 256;
  private static final int WARPS = DIGITS / Warp.SIZE;
  private static final int PER_THREAD = 16;
  private static final int TILE = DIGITS * PER_THREAD;

  /** Their counts of one digit lie side by side, and so are stored together. */
  private static final int TILES_COUNTED_TOGETHER = 4;

  private DoubleRadixSort() {}

  /** For each byte of the keys, blocks count its values, and then move the keys in order. */
  static void radixSort(double[] a, int from, int count, boolean indexed, int[] order) {
    int tiles = (count - 1) / TILE + 1;
    int[] starts = new int[DIGITS * tiles];
    double[] source = a;
    double[] target = new double[count];
    int[] indices = order;
    int[] movedIndices = new int[order.length];
    for (int shift = 0; shift < Keys.bits(a); shift += 8) {
      int sourceStart = (shift & 8) == 0 ? from : 0;
      countDigits(source, sourceStart, count, shift, tiles, starts);
      sumCounts(starts);
      moveKeys(
          source,
          sourceStart,
          count,
          shift,
          tiles,
          starts,
          target,
          from - sourceStart,
          indexed,
          indices,
          movedIndices);
      double[] emptied = source;
      source = target;
      target = emptied;
      int[] spent = indices;
      indices = movedIndices;
      movedIndices = spent;
    }
  }

  /** Each block counts the digits of a few tiles of keys. */
  private static void countDigits(
      double[] source, int sourceStart, int count, int shift, int tiles, int[] starts) {
    Gpu.launch(
        (tiles - 1) / TILES_COUNTED_TOGETHER + 1,
        DIGITS,
        () -> {
          int[] counts = Gpu.sharedInts(TILES_COUNTED_TOGETHER * DIGITS);
          int thread = Gpu.threadIdx().x();
          int first = Gpu.blockIdx().x() * TILES_COUNTED_TOGETHER;
          for (@Unroll int k = 0; k < TILES_COUNTED_TOGETHER; k++) {
            counts[k * DIGITS + thread] = 0;
          }
          Gpu.syncThreads();
          for (@Unroll(1) int own = 0;
              own < Math.min(TILES_COUNTED_TOGETHER, tiles - first);
              own++) {
            long[] keys = new long[PER_THREAD];
            int start = (first + own) * TILE;
            int filled = count - start;
            for (@Unroll int k = 0; k < PER_THREAD; k++) {
              int slot = k * DIGITS + thread;
              keys[k] = slot < filled ? Keys.of(source[sourceStart + start + slot]) : 0;
            }
            for (@Unroll int k = 0; k < PER_THREAD; k++) {
              if (k * DIGITS + thread < filled) {
                int bin = own * DIGITS + digit(source, keys[k], shift);
                counts[bin] = Atomics.atomicAdd(counts[bin], 1)[0];
              }
            }
          }
          Gpu.syncThreads();
          for (int k = thread; k < TILES_COUNTED_TOGETHER * DIGITS; k += DIGITS) {
            int own = k % TILES_COUNTED_TOGETHER;
            int digit = k / TILES_COUNTED_TOGETHER;
            if (first + own < tiles) {
              starts[digit * tiles + first + own] = counts[own * DIGITS + digit];
            }
          }
        });
  }

  /** Finds where each tile's keys of each digit go. */
  private static void sumCounts(int[] starts) {
    int total = 0;
    for (int i = 0; i < starts.length; i++) {
      int found = starts[i];
      starts[i] = total;
      total += found;
    }
  }

  /** Each block orders a tile in shared memory, so that it stores runs of keys. */
  private static void moveKeys(
      double[] source,
      int sourceStart,
      int count,
      int shift,
      int tiles,
      int[] starts,
      double[] target,
      int targetStart,
      boolean indexed,
      int[] indices,
      int[] movedIndices) {
    Gpu.launch(
        tiles,
        DIGITS,
        () -> {
          long[] ordered = Gpu.sharedLongs(TILE);
          int[] counts = Gpu.sharedInts(WARPS * DIGITS);
          int[] offsets = Gpu.sharedInts(DIGITS);
          int[] warpTotals = Gpu.sharedInts(WARPS);
          int thread = Gpu.threadIdx().x();
          int lane = thread & (Warp.SIZE - 1);
          int warp = thread >> 5;
          int start = Gpu.blockIdx().x() * TILE;
          int filled = count - start;
          int first = warp * PER_THREAD * Warp.SIZE + lane;
          int destination = Keys.areLongs(source) ? 0 : starts[thread * tiles + Gpu.blockIdx().x()];

          long[] keys = new long[PER_THREAD];
          int[] ranks = new int[PER_THREAD];
          // Past the end are the greatest keys, which stay last.
          for (@Unroll int k = 0; k < PER_THREAD; k++) {
            int slot = first + k * Warp.SIZE;
            keys[k] =
                slot < filled ? Keys.of(source[sourceStart + start + slot]) : greatestKey(source);
          }
          for (@Unroll int k = 0; k < WARPS; k++) {
            counts[warp * DIGITS + k * Warp.SIZE + lane] = 0;
          }
          // A key's rank is the number of earlier keys of its warp with the same digit.
          for (@Unroll int k = 0; k < PER_THREAD; k++) {
            int digit = digit(source, keys[k], shift);
            int peers = lanesWith(digit);
            Warp.sync();
            int seen = counts[warp * DIGITS + digit];
            Warp.sync();
            ranks[k] = seen + Integer.bitCount(peers & ~(-1 << lane));
            if (peers >>> lane == 1) {
              counts[warp * DIGITS + digit] = ranks[k] + 1;
            }
          }
          if (Keys.areLongs(source)) {
            destination = starts[thread * tiles + Gpu.blockIdx().x()];
          }
          Gpu.syncThreads();
          // Each thread turns its digit's counts into places in the tile.
          int total = 0;
          for (@Unroll int other = 0; other < WARPS; other++) {
            total += counts[other * DIGITS + thread];
          }
          int place = sumBefore(total, warpTotals, warp, lane);
          offsets[thread] = destination - place;
          for (@Unroll int other = 0; other < WARPS; other++) {
            int found = counts[other * DIGITS + thread];
            counts[other * DIGITS + thread] = place;
            place += found;
          }
          Gpu.syncThreads();
          int[] carried = new int[PER_THREAD];
          for (@Unroll int k = 0; k < PER_THREAD; k++) {
            ranks[k] += counts[warp * DIGITS + digit(source, keys[k], shift)];
            ordered[ranks[k]] = keys[k];
            if (indexed) {
              int slot = first + k * Warp.SIZE;
              carried[k] = shift > 0 && slot < filled ? indices[start + slot] : start + slot;
            }
          }
          Gpu.syncThreads();
          int[] ends = new int[PER_THREAD];
          for (@Unroll int k = 0; k < PER_THREAD; k++) {
            int slot = k * DIGITS + thread;
            long key = ordered[slot];
            int end = offsets[digit(source, key, shift)] + slot;
            if (slot < filled) {
              Keys.put(target, targetStart + end, key);
            }
            if (indexed) {
              ends[k] = end;
            }
          }
          if (indexed) {
            Gpu.syncThreads();
            // The indices go the same way.
            for (@Unroll int k = 0; k < PER_THREAD; k++) {
              ordered[ranks[k]] = carried[k];
            }
            Gpu.syncThreads();
            for (@Unroll int k = 0; k < PER_THREAD; k++) {
              if (k * DIGITS + thread < filled) {
                movedIndices[ends[k]] = (int) ordered[k * DIGITS + thread];
              }
            }
          }
        });
  }

  /** The highest digit holds the sign. */
  private static int digit(double[] array, long key, int shift) {
    return ((int) (key >> shift) & (DIGITS - 1)) ^ (shift == Keys.bits(array) - 8 ? DIGITS / 2 : 0);
  }

  static long greatestKey(double[] array) {
    return (long) (Long.MAX_VALUE >>> (64 - Keys.bits(array)));
  }

  // nvcc tests all the bits in one instruction only if it is asked whether they are clear.
  private static int lanesWith(int digit) {
    int others = 0;
    for (@Unroll int bit = 0; bit < 8; bit++) {

      boolean isClear = (digit & (1 << bit)) == 0;
      int votes = Warp.ballot(isClear);
      others |= isClear ? ~votes : votes;
    }
    return ~others;
  }

  /** The sum of the earlier threads' terms. */
  private static int sumBefore(int term, int[] warpTotals, int warp, int lane) {
    int sum = term;
    for (@Unroll int gap = 1; gap < Warp.SIZE; gap *= 2) {
      int earlier = Warp.shuffleUp(sum, gap);
      sum += lane >= gap ? earlier : 0;
    }
    if (lane == Warp.SIZE - 1) {
      warpTotals[warp] = sum;
    }
    Gpu.syncThreads();
    for (@Unroll int other = 0; other < WARPS - 1; other++) {
      sum += other < warp ? warpTotals[other] : 0;
    }
    return sum - term;
  }
}
