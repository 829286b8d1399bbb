package dev.gridstride.fuzz.generate;

import dev.gridstride.fuzz.generate.ArrayVariable.Content;
import java.util.ArrayList;
import java.util.List;

/** Rounds of sparse products, dots and updates of vectors, in any order, as in a Krylov solver. */
final class Solvers {
  private final Draft draft;
  private final Dice dice;
  private final Primitive type;
  private final List<Extent> shape;
  private final List<ArrayVariable> vectors = new ArrayList<>();
  private final List<Term> scalars = new ArrayList<>();

  Solvers(Draft draft) {
    this.draft = draft;
    dice = draft.dice;
    type = dice.oneOf(Primitive.INT, Primitive.LONG);
    shape = draft.shape(1);
  }

  void rounds() {
    ArrayVariable given = draft.parameter(type, shape, Content.ANY);
    for (int left = dice.between(3, 4); left > 0; left--) {
      ArrayVariable vector = dice.percent(85) ? draft.local(type, shape) : draft.twin(given);
      draft.copy(given, vector);
      vectors.add(vector);
    }
    Term residual = draft.declare("residual", new Term("1", type));
    scalars.add(residual);
    boolean inTest = dice.percent(60);
    if (inTest) {
      draft.loops.open(
          Extent.of(4),
          "for (int $0 = 0; $0 < $1 && $2 % 7 != 0; $0++) {",
          draft.scalarBetween(1, 5),
          residual);
    } else {
      draft.loops.rounds(4);
    }
    for (int left = dice.between(2, 4); left > 0; left--) {
      if (dice.percent(40)) {
        product();
      } else {
        updates();
      }
      if (dice.percent(65)) {
        dot();
      }
    }
    updates();
    draft.write("$0 = $1;", residual, scalars.get(scalars.size() - 1));
    if (!inTest && dice.percent(60)) {
      draft.write("if ($0 % 5 == 0) {\nbreak;\n}", dice.pick(scalars));
    }
    draft.loops.end(1);
    vectors.forEach(vector -> draft.copy(vector, draft.twin(given)));
    draft.observe(residual);
  }

  private String each() {
    return draft.loops.up(shape.get(0), 0, shape.get(0));
  }

  private void product() {
    List<ArrayVariable> both = dice.shuffled(vectors);
    Extent entries = draft.parameters.size("m");
    ArrayVariable starts = draft.indices(List.of(shape.get(0).plus(1)), Content.OFFSETS, entries);
    ArrayVariable columns = draft.indices(List.of(entries), Content.INDICES, shape.get(0));
    String row = each();
    Term sum = draft.declare("sum", new Term("0", type));
    String k = draft.loops.up(entries, starts.at(row), starts.at(row + " + 1"));
    draft.write("$0 += $1;", sum, both.get(0).at(columns.at(k).text()));
    draft.loops.end(1);
    draft.write("$0 = $1;", both.get(1).at(row), sum);
    draft.loops.end(1);
  }

  private void updates() {
    List<ArrayVariable> order = dice.shuffled(vectors);
    String at = each();
    for (int k = dice.between(1, 2) - 1; k >= 0; k--) {
      draft.write(
          dice.oneOf("$0 += $1 * $2;", "$0 -= $1 * $2;", "$0 = $2 + $1 * $0;"),
          order.get(k).at(at),
          dice.pick(scalars),
          (dice.percent(70) ? order.get((k + 2) % order.size()) : dice.pick(order)).at(at));
    }
    draft.loops.end(1);
  }

  private void dot() {
    Term dot = draft.declare("dot", new Term("0", type));
    String at = each();
    draft.write(
        dice.oneOf("$0 += $1 * $2;", "$0 += $1 * $2;", "$0 = Math.max($0, $1 - $2);"),
        dot,
        dice.pick(vectors).at(at),
        dice.pick(vectors).at(at));
    draft.loops.end(1);
    scalars.add(dot);
    if (dice.percent(70)) {
      String formula = dice.oneOf("$0 ^ $1", "$0 * 3 + $1", "$1 / ($0 % 9)");
      scalars.add(
          draft.declare(
              "factor", new Term(MethodText.fill(formula, dot, dice.pick(scalars)), type)));
    }
  }
}
