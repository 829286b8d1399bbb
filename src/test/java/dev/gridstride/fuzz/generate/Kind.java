package dev.gridstride.fuzz.generate;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The parts that programs are made of, and how often each is drawn. */
public enum Kind {
  MAP(5),
  CHAIN(4),
  TRANSPOSITION(2),
  HOST_STATEMENT(2),
  TOTAL(5),
  ARGMAX(2),
  AXIS(4),
  STREAM(1),
  HISTOGRAM(4),
  ATOMICS(5),
  RANKED_SCATTER(2),
  RADIX_SORT(1),
  SCAN(3),
  RECURRENCE(1),
  COMPACTION(2),
  COLUMN_SCAN(2),
  DISTRIBUTION(1),
  SEARCH(3),
  BISECTION(1),
  STAGES(11),
  SEGMENTS(3),
  WINDOW(8),
  CONVOLUTION_LAYER(1),
  PRODUCT(5),
  PAIRS(6),
  TIME_LOOP(6),
  SOLVER(3),
  SHORTEST_PATHS(2),
  ELIMINATION(2),
  WAVEFRONT(3),
  ROW_IN_PLACE(1),
  FREE_NEST(6);

  /** Each kind, as many times as its weight. */
  public static final List<Kind> WEIGHTED =
      Arrays.stream(values()).flatMap(k -> Collections.nCopies(k.weight, k).stream()).toList();

  private final int weight;

  Kind(int weight) {
    this.weight = weight;
  }

  void write(Draft draft) {
    switch (this) {
      case MAP -> new Maps(draft).map();
      case CHAIN -> new Maps(draft).chain();
      case TRANSPOSITION -> new Maps(draft).transpose();
      case HOST_STATEMENT -> new Maps(draft).hostStatement();
      case TOTAL -> new Reductions(draft).total();
      case ARGMAX -> new Reductions(draft).argmax();
      case AXIS -> new Reductions(draft).axis();
      case STREAM -> new Reductions(draft).stream();
      case HISTOGRAM -> new Scatters(draft).histogram();
      case ATOMICS -> new Scatters(draft).atomics();
      case RANKED_SCATTER -> new Scatters(draft).ranked();
      case RADIX_SORT -> new Scatters(draft).radix();
      case SCAN -> new Scans(draft).scan();
      case RECURRENCE -> new Scans(draft).recurrence();
      case COMPACTION -> new Scans(draft).compaction();
      case COLUMN_SCAN -> new Scans(draft).columns();
      case DISTRIBUTION -> new Scans(draft).distribution();
      case SEARCH -> new Searches(draft).search();
      case BISECTION -> new Searches(draft).bisection();
      case STAGES -> new Stages(draft).nest();
      case SEGMENTS -> new Segments(draft).rewrite();
      case WINDOW -> new Windows(draft).window();
      case CONVOLUTION_LAYER -> new Windows(draft).layer();
      case PRODUCT -> new Products(draft).product();
      case PAIRS -> new Pairs(draft).pairs();
      case TIME_LOOP -> new TimeLoops(draft).steps();
      case SOLVER -> new Solvers(draft).rounds();
      case SHORTEST_PATHS -> new InPlace(draft).shortestPaths();
      case ELIMINATION -> new InPlace(draft).elimination();
      case WAVEFRONT -> new InPlace(draft).wavefront();
      case ROW_IN_PLACE -> new InPlace(draft).row();
      case FREE_NEST -> new FreeNests(draft).nest();
    }
  }
}
