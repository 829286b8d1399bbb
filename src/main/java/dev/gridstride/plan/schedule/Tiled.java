package dev.gridstride.plan.schedule;

import dev.gridstride.analysis.Counted;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Label;
import dev.gridstride.plan.legality.Level;
import dev.gridstride.plan.legality.Nest;
import java.util.List;
import java.util.Map;

/**
 * A rectangle of iterations for each thread, so that they share their loads and need no division to
 * find their places. Whole rectangles cover the {@link Interior}; each iteration of the frame
 * around it gets a thread to itself, and keeps its clamps and checks.
 *
 * @param order the positions of the nest's levels: the rectangles' rows and columns are last
 * @param width a rectangle's columns; if more than 1, its rows move as vectors
 * @param overhang the columns by which the first rectangle starts before its loop. If there are
 *     any, the last may end after it, and the frame has no sides
 * @param reuses whether a rectangle's iterations read some of the same elements
 * @param windows the long loops in which a window slides with the rectangle, and on the host their
 *     lengths
 */
public record Tiled(
    List<Integer> order,
    int height,
    int width,
    int overhang,
    Nest interior,
    boolean reuses,
    Map<Label, Expr> windows)
    implements Schedule {
  public int across() {
    return order.get(order.size() - 1);
  }

  /** -1 in a nest of one level. */
  public int down() {
    return order.size() < 2 ? -1 : order.get(order.size() - 2);
  }

  @Override
  public String name() {
    return (!reuses
            ? "tiled map"
            : Counted.constantWork(interior.innermost().loop().body()).isPresent()
                    || !windows.isEmpty()
                ? "stencil"
                : "register tiles")
        + ", "
        + height
        + " x "
        + width
        + " elements a thread";
  }

  @Override
  public List<Split> splits(Nest nest, Level level) {
    int position = nest.levels().indexOf(level);
    if (position == across()) {
      return width == 1
          ? List.of(Split.GRID, Split.BLOCK)
          : List.of(Split.GRID, Split.BLOCK, Split.thread(width));
    }
    return position == down() ? List.of(Split.GRID, Split.thread(height)) : List.of(Split.GRID);
  }
}
