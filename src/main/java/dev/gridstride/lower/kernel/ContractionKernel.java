package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.div;
import static dev.gridstride.ir.Exprs.element;
import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.number;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.or;
import static dev.gridstride.ir.Exprs.rem;
import static dev.gridstride.ir.Exprs.select;
import static dev.gridstride.ir.Exprs.sub;

import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.IrPrinter;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Store;
import dev.gridstride.ir.Tier;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.plan.schedule.Contraction;
import dev.gridstride.plan.schedule.Operands;
import dev.gridstride.plan.schedule.Product;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The kernel of a {@link Contraction}. While a block works on one tile of terms it loads the next,
 * so that a round needs one barrier. Nothing is padded: a last, short tile takes fewer steps.
 */
final class ContractionKernel {
  /** The lines of each side, the terms, and the length of each axis of the batch. */
  record Sizes(Expr rows, Expr columns, Expr depth, List<Expr> batches) {}

  private final Contraction schedule;
  private final ProductPoints points;
  private final Product product;
  private final Sizes sizes;
  private final GridReduction reduction;
  private final Map<Var, Var> results = new LinkedHashMap<>();
  private final Map<Var, Var> rowState = new LinkedHashMap<>();
  private final OperandTiles rows;
  private final OperandTiles columns;
  private final int mostAcross;

  /** The test that this instance moves vectors. */
  private final Expr aligned;

  /** Declares a thread's places and arrays. */
  ContractionKernel(
      Contraction schedule,
      ProductPoints points,
      Sizes sizes,
      OperandTiles.Dealing down,
      OperandTiles.Dealing across,
      Expr aligned,
      GridReduction reduction,
      Code code) {
    this.schedule = schedule;
    this.points = points;
    this.sizes = sizes;
    this.reduction = reduction;
    product = points.product;
    mostAcross = across.each().most();
    this.aligned = aligned;
    Operands operands = points.operands();
    Expr thread = op(Operator.THREAD_X);
    // Shared memory serves a warp faster when its lanes read in pairs: two rows, column by column.
    Expr two = integer(2);
    boolean walks = schedule.walking() == Contraction.Walking.THREAD;
    Expr tall = walks ? integer(schedule.threads()) : code.named("threads_down", down.threads());
    Expr wide = walks ? integer(1) : code.named("threads_across", across.threads());
    Expr row = walks ? thread : add(mul(div(thread, mul(two, wide)), two), rem(thread, two));
    Expr column = walks ? integer(0) : rem(div(thread, two), wide);
    rows =
        new OperandTiles(
            "row",
            operands.ofRows(),
            schedule,
            schedule.rows(),
            down,
            tall,
            row,
            sizes.rows(),
            code);
    columns =
        new OperandTiles(
            "column",
            operands.ofColumns(),
            schedule,
            schedule.columns(),
            across,
            wide,
            column,
            sizes.columns(),
            code);
    product
        .results()
        .forEach(
            v ->
                results.put(
                    v,
                    code.array(
                        v + "_tile",
                        v.scalar(),
                        Stmt.Space.LOCAL,
                        integer(down.each().most() * mostAcross))));
    product
        .rowState()
        .forEach(
            v ->
                rowState.put(
                    v,
                    code.array(
                        v + "_rows", v.scalar(), Stmt.Space.LOCAL, integer(down.each().most()))));
  }

  /**
   * @param wideStores the test that this instance finishes its results a vector at a time
   */
  void write(Expr wideStores, Code code) {
    boolean walks = schedule.walking() == Contraction.Walking.THREAD;
    List<Expr> blocks = new ArrayList<>(sizes.batches());
    blocks.addAll(walks ? List.of(rows.tiles()) : List.of(rows.tiles(), columns.tiles()));
    List<Expr> digits = Digits.of(op(Operator.BLOCK_X), blocks, code);
    List<Integer> batch = points.batchAxes();
    for (int k = 0; k < batch.size(); k++) {
      points.setBatch(batch.get(k), code.named("batch", digits.get(k)));
    }
    rows.moveTo(digits.get(batch.size()), code);
    reduction.partials().reset(code::declare);
    if (walks) {
      walkRows(code);
    } else {
      columns.moveTo(digits.get(batch.size() + 1), code);
      whereNeeded(code, inside -> tile(wideStores, inside));
    }
    reduction.finish(op(Operator.BLOCK_X), code);
  }

  private void walkRows(Code code) {
    if (!rowState.isEmpty()) {
      eachRow(
          code,
          (step, r) ->
              points.atRow(
                  rows.clamp(rows.line(r)),
                  inside ->
                      rowState.forEach(
                          (v, array) ->
                              inside.store(element(array, r), initial(v, product.opening()))),
                  step));
    }
    code.range(
        "strip",
        integer(0),
        columns.tiles(),
        integer(1),
        (step, strip) -> {
          columns.moveTo(strip, step);
          whereNeeded(
              step,
              inside -> {
                tile(Const.FALSE, inside);
                inside.barrier();
              });
        });
    if (!product.closing().isEmpty()) {
      eachRow(
          code,
          (step, r) -> {
            Var row = step.let("row", rows.line(r));
            step.when(
                rows.exists(row),
                exists ->
                    points.atRow(
                        row,
                        inside -> inside.emit(inRegisters(product.closing(), stateOf(r))),
                        exists));
          });
    }
  }

  private void whereNeeded(Code code, Consumer<Code> work) {
    Expr needed = Const.TRUE;
    for (Expr test : schedule.needed()) {
      code.note("Skip a tile whose corners all fail `" + IrPrinter.describe(test) + "`.");
      Var any = code.let("needed", Const.FALSE);
      code.unrolled(
          "corner",
          4,
          (step, corner) ->
              points.at(
                  select(lt(corner, integer(2)), rows.first(), rows.last()),
                  select(eq(rem(corner, integer(2)), integer(0)), columns.first(), columns.last()),
                  inside -> inside.assign(any, or(any, test)),
                  step));
      needed = and(needed, any);
    }
    code.when(needed, work);
  }

  private void tile(Expr wideStores, Code code) {
    Expr terms = integer(schedule.depth());
    eachResult(
        code,
        (r, c, step) ->
            points.at(
                rows.clamp(rows.line(r)),
                columns.clamp(columns.line(c)),
                inside ->
                    results
                        .keySet()
                        .forEach(v -> inside.store(result(v, r, c), initial(v, product.before()))),
                step));
    Var buffer = code.let("buffer", integer(0));
    Var rounds = code.let("rounds", div(sizes.depth(), terms));
    code.note("Load the first tile. Past an edge, the last row, column or term stands in.");
    fetch(integer(0), code);
    publish(integer(0), code);
    code.range(
        "round",
        integer(0),
        rounds,
        integer(1),
        (step, round) -> {
          step.note("Load the next tile while working on this one.");
          fetch(add(round, integer(1)), step);
          step.unrolled(
              "term", schedule.depth(), (one, term) -> fold(buffer, mul(round, terms), term, one));
          step.assign(buffer, sub(integer(1), buffer));
          publish(buffer, step);
        });
    code.note("The terms that fill no whole tile.");
    code.counted(
        "term",
        integer(0),
        rem(sizes.depth(), terms),
        integer(1),
        LoopInfo.ROLLED,
        (step, term) -> fold(buffer, mul(rounds, terms), term, step));
    code.note("Finish the results that exist.");
    code.either(wideStores, this::finishRuns, narrow -> eachResult(narrow, this::finishOne));
  }

  /** A variable that is set before it is read may have no value yet. */
  private static Expr initial(Var variable, List<Stmt> declaring) {
    boolean unset =
        !Walk.assigned(declaring).contains(variable)
            && declaring.stream()
                .anyMatch(
                    s -> s instanceof Let let && let.variable() == variable && let.value() == null);
    return unset ? number(variable.scalar(), 0) : variable;
  }

  private void fetch(Expr round, Code code) {
    Expr any = integer(0);
    bothWays(
        code,
        (wide, way) -> {
          rows.fetch(
              wide,
              round,
              sizes.depth(),
              (row, term, use, step) -> points.at(row, any, inLoop(term, use), step),
              way);
          columns.fetch(
              wide,
              round,
              sizes.depth(),
              (column, term, use, step) -> points.at(any, column, inLoop(term, use), step),
              way);
        });
  }

  private void bothWays(Code code, BiConsumer<Boolean, Code> writer) {
    code.either(aligned, wide -> writer.accept(true, wide), narrow -> writer.accept(false, narrow));
  }

  /** Declares the term's counters and its variables, of which those that go unused are dropped. */
  private Consumer<Code> inLoop(Expr term, Consumer<Code> use) {
    return code -> {
      points.declareTerm(term, code);
      product.term().stream().filter(Let.class::isInstance).forEach(code::emit);
      use.accept(code);
    };
  }

  private void publish(Expr buffer, Code code) {
    bothWays(
        code,
        (wide, way) -> {
          rows.publish(wide, buffer, way);
          columns.publish(wide, buffer, way);
        });
    code.barrier();
  }

  /** Folds one term into each of the thread's results. */
  private void fold(Expr buffer, Expr done, Expr term, Code code) {
    rows.hold(buffer, term, code);
    columns.hold(buffer, term, code);
    eachResult(
        code,
        (r, turn, step) -> {
          // Back and forth, so that a row starts with the operand that the last one ended with.
          Expr backwards = sub(sub(columns.each(), integer(1)), turn);
          Var c = step.let("zigzag", select(eq(rem(r, integer(2)), integer(0)), turn, backwards));
          Map<Expr, Expr> operands = rows.held(r);
          operands.putAll(columns.held(c));
          Map<Var, Index> registers = new HashMap<>();
          results.keySet().forEach(variable -> registers.put(variable, result(variable, r, c)));
          List<Stmt> statements =
              inRegisters(Rewriter.substitute(product.term(), operands), registers);
          points.at(
              rows.clamp(rows.line(r)),
              columns.clamp(columns.line(c)),
              inside -> {
                points.declareTerm(add(done, term), inside);
                inside.emit(statements);
              },
              step);
        });
  }

  private static List<Stmt> inRegisters(List<Stmt> body, Map<Var, Index> registers) {
    return Rewriter.statements(
        Rewriter.substitute(body, registers),
        stmt ->
            List.of(
                stmt instanceof Assign assign && registers.containsKey(assign.variable())
                    ? new Store(registers.get(assign.variable()), assign.value(), stmt.span())
                    : stmt));
  }

  private Map<Var, Index> stateOf(Expr r) {
    Map<Var, Index> registers = new HashMap<>();
    rowState.forEach((variable, array) -> registers.put(variable, element(array, r)));
    return registers;
  }

  private void finishOne(Var r, Var c, Code code) {
    Var row = code.let("row", rows.line(r));
    Var column = code.let("column", columns.line(c));
    code.when(
        and(rows.exists(row), columns.exists(column)), exists -> finish(r, c, row, column, exists));
  }

  private void finishRuns(Code code) {
    Expr run = integer(Contraction.RUN);
    eachAcross(
        div(columns.each(), run),
        code,
        (r, number, step) -> {
          Var row = step.let("row", rows.line(r));
          Expr column = columns.startOfRun(number, step);
          Var lane = new Var("lane", Scalar.INT);
          List<Stmt> one =
              Code.of(
                  step.span(),
                  own -> finish(r, add(mul(number, run), lane), row, add(column, lane), own));
          step.when(
              and(rows.exists(row), columns.exists(column)),
              exists -> exists.spread(Tier.THREAD, lane, run, one));
        });
  }

  private void finish(Expr r, Expr c, Expr row, Expr column, Code code) {
    Map<Var, Var> finished = new LinkedHashMap<>();
    results.keySet().forEach(v -> finished.put(v, new Var(v.name(), v.type())));
    points.at(
        row,
        column,
        inside -> {
          finished.forEach((v, copy) -> inside.declare(copy, result(v, r, c)));
          List<Stmt> after = inRegisters(Rewriter.rename(product.after(), finished), stateOf(r));
          inside.emit(reduction.partials().redirect(after, points.order(row, column, inside)));
        },
        code);
  }

  private interface ResultWriter {
    void write(Var r, Var c, Code code);
  }

  private void eachRow(Code code, BiConsumer<Code, Var> writer) {
    code.counted("down", integer(0), rows.each(), integer(1), LoopInfo.UNROLLED, writer);
  }

  private void eachResult(Code code, ResultWriter writer) {
    eachAcross(columns.each(), code, writer);
  }

  private void eachAcross(Expr count, Code code, ResultWriter writer) {
    eachRow(
        code,
        (line, r) ->
            line.counted(
                "across",
                integer(0),
                count,
                integer(1),
                LoopInfo.UNROLLED,
                (step, c) -> writer.write(r, c, step)));
  }

  private Index result(Var variable, Expr r, Expr c) {
    return element(
        Objects.requireNonNull(results.get(variable)), add(mul(r, integer(mostAcross)), c));
  }
}
