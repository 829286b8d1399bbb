package dev.gridstride.plan.schedule;

import dev.gridstride.analysis.Registers;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Helper;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Walk;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.legality.Running;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The size of a tile, a power of two. Tiles learn of each other at a limited rate, so they are as
 * large as the registers allow. The shape fixes the order of a floating-point scan's additions: it
 * must not depend on the card or on the arguments.
 *
 * @param width the consecutive iterations that a thread takes together
 * @param rounds how many such groups a thread takes
 * @param lead the empty places before the first iteration, which align the groups with an array
 * @param minBlocks the second launch bound; 0 for none
 */
public record ScanShape(int width, int rounds, int lead, int minBlocks) {
  public static final int THREADS = 256;

  private static final int SCANNED_PER_THREAD = 32;
  private static final int APPENDED_PER_THREAD = 16;
  private static final int MOST_ROUNDS = 16;
  private static final int MOST_PLAIN_ROUNDS = 8;
  private static final int MOST_HELD_REGISTERS = 48;
  private static final int WORKING_REGISTERS = 24;

  private static final int MOST_STAGED_BYTES = 40 * 1024;

  /** The most that every card has room for: 1,024 threads. */
  private static final int MOST_BLOCKS = 4;

  /** For iterations that keep {@code heldBytes} each in registers. */
  static ScanShape holding(Nest nest, int heldBytes, int width, int lead, List<Running> running) {
    int perRound = (width * heldBytes + 3) / 4 + registers(running);
    int items =
        running.get(0).home() == Running.Home.COUNTER ? APPENDED_PER_THREAD : SCANNED_PER_THREAD;
    int rounds = fitting(Math.min(MOST_ROUNDS, items / width), perRound);
    boolean multipliesLongs =
        Stream.concat(
                Stream.of(nest.loop().body()),
                Walk.helpers(nest.loop().body()).stream().map(Helper::body))
            .flatMap(body -> Walk.expressions(body).stream())
            .anyMatch(
                part ->
                    part instanceof Op op
                        && op.operator() == Operator.MUL
                        && op.type() == Scalar.LONG);
    boolean worksOnLongs =
        multipliesLongs || (registers(running) > 1 && items == APPENDED_PER_THREAD);
    int blocks =
        Registers.FILE / THREADS / (rounds * perRound + WORKING_REGISTERS * (worksOnLongs ? 2 : 1));
    return new ScanShape(width, rounds, lead, Math.min(MOST_BLOCKS, blocks));
  }

  /** For longer iterations. One that has a loop of its own gets a whole thread. */
  static ScanShape plain(Nest nest, List<Running> running) {
    boolean loops = Walk.contains(nest.innermost().loop().body(), Loop.class::isInstance);
    return new ScanShape(1, loops ? 1 : fitting(MOST_PLAIN_ROUNDS, registers(running)), 0, 0);
  }

  /** With few enough rounds to keep {@code bytesEach} in shared memory; null if one is too many. */
  @Nullable ScanShape staging(long bytesEach) {
    if (size() * bytesEach <= MOST_STAGED_BYTES) {
      return this;
    }
    return rounds == 1
        ? null
        : new ScanShape(width, rounds / 2, lead, minBlocks).staging(bytesEach);
  }

  private static int registers(List<Running> running) {
    return running.stream()
        .mapToInt(one -> (one.variable().scalar().bytes() + 3) / 4 * (one.rounds() ? 2 : 1))
        .sum();
  }

  private static int fitting(int rounds, int registersEach) {
    return Math.min(
        rounds, Integer.highestOneBit(Math.max(1, MOST_HELD_REGISTERS / registersEach)));
  }

  /** The iterations in a tile. */
  public int size() {
    return THREADS * width * rounds;
  }
}
