package dev.gridstride.fuzz.generate;

import static dev.gridstride.fuzz.generate.MethodText.fill;

import dev.gridstride.fuzz.generate.ArrayVariable.Content;
import java.util.List;

/**
 * Loops that rewrite stretches of an array, whose ends come from the data. The stretches may
 * overlap, and a stage may reach just past its own.
 */
final class Segments {
  private final Draft draft;
  private final Dice dice;
  private final Extent rows;
  private final Extent entries;
  private final int stride;

  Segments(Draft draft) {
    this.draft = draft;
    dice = draft.dice;
    rows = draft.shape(1).get(0);
    entries = draft.parameters.size("m");
    stride = dice.oneOf(1, 1, 1, 2, 3);
  }

  private record Ends(Object from, Object to) {}

  void rewrite() {
    Primitive type = dice.oneOf(Primitive.INT, Primitive.INT, Primitive.LONG, Primitive.SHORT);
    ArrayVariable values =
        draft.parameter(type, List.of(entries.plus(8).times(Extent.of(stride))), Content.ANY);
    ArrayVariable starts = draft.indices(List.of(rows.plus(2)), Content.OFFSETS, entries);
    String row = draft.loops.over(rows);
    Ends ends = ends(starts, row);
    if (dice.percent(40)) {
      ends = new Ends(named("from", ends.from()), named("to", ends.to()));
    }
    for (int left = dice.oneOf(1, 1, 2, 2); left > 0; left--) {
      if (dice.percent(20)) {
        intoFirst(values, ends);
      } else {
        stage(values, ends);
      }
    }
    draft.loops.end(1);
  }

  private Term named(String stem, Object value) {
    return draft.declare(stem, new Term(value.toString(), Primitive.INT));
  }

  private Ends ends(ArrayVariable starts, String row) {
    Term own = starts.at(row);
    return switch (dice.below(8)) {
      case 0 -> new Ends(fill("($0 == 0 ? 0 : $1)", row, starts.at(row + " - 1")), own);
      case 1 -> new Ends(own, starts.at(row + " + 2"));
      case 2, 3 -> {
        Term length =
            draft.indices(List.of(rows), Content.LENGTHS, Extent.of(dice.between(2, 4))).at(row);
        yield new Ends(own, fill("($0 + $1)", own, length));
      }
      default -> new Ends(own, starts.at(row + " + 1"));
    };
  }

  /** An empty stretch must not touch the element at its start, which is the next one's. */
  private void intoFirst(ArrayVariable values, Ends ends) {
    Object from = dice.percent(50) ? ends.from() : ends.from() + " + 1";
    String place = draft.loops.up(Extent.of(8), from, ends.to());
    draft.write(
        dice.oneOf("$0 += $1;", "$0 ^= $2;", "$0 = ($3) ($0 * 3 + $2);", "$1 -= $0;"),
        values.at(fill("$0 * $1", ends.from(), stride)),
        values.at(fill("$0 * $1", place, stride)),
        place,
        values.type());
    draft.loops.end(1);
  }

  private void stage(ArrayVariable values, Ends ends) {
    int neighbour = dice.oneOf(0, 0, 0, -1, 1);
    boolean staysInside = dice.percent(85);
    Object from = neighbour < 0 && staysInside ? ends.from() + " + 1" : ends.from();
    Object to = neighbour > 0 && staysInside ? ends.to() + " - 1" : ends.to();
    Extent length = Extent.of(8);
    String place =
        switch (dice.below(10)) {
          case 0, 1 -> draft.loops.down(length, to + " - 1", from);
          case 2, 3 ->
              fill("($0 + $1)", from, draft.loops.up(length, 0, fill("$0 - ($1)", to, from)));
          case 4 -> draft.loops.open(length, "for (int $0 = $1; $0 <= $2; $0++) {", from, to);
          default -> draft.loops.up(length, from, to);
        };
    String part = stride == 1 ? "0" : draft.loops.up(Extent.of(stride), 0, stride);
    String at = stride == 1 ? "$0" : "($0) * $1 + $2";
    Term other =
        values.at(fill(at, neighbour == 0 ? place : place + " + " + neighbour, stride, part));
    draft.offer(other);
    draft.loops.maybeJump(6);
    draft.write(
        dice.oneOf("$0 = ($3) ($1 * 3 + $2);", "$0 += $2;", "$0 += $1;", "$0 = $2;"),
        values.at(fill(at, place, stride, part)),
        other,
        draft.expressions.of(values.type(), 1),
        values.type());
    draft.loops.end(stride == 1 ? 1 : 2);
  }
}
