package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.gt;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.max;
import static dev.gridstride.ir.Exprs.not;
import static dev.gridstride.ir.Exprs.number;
import static dev.gridstride.ir.Exprs.select;

import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Liveness;
import dev.gridstride.analysis.LoopFacts;
import dev.gridstride.analysis.Poly;
import dev.gridstride.analysis.Reduction;
import dev.gridstride.analysis.State;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Cast;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Span;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Tier;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.lower.normalize.Body;
import dev.gridstride.lower.normalize.CertainFailures;
import dev.gridstride.plan.legality.Accumulator;
import dev.gridstride.plan.legality.Level;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.legality.Running;
import dev.gridstride.plan.legality.Strides;
import dev.gridstride.plan.schedule.Machine;
import dev.gridstride.plan.schedule.SinglePass;
import dev.gridstride.plan.schedule.Teams;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns each shared loop of an item into a spread over the team. Its guards come first, as they
 * would on the host, and where they fail one thread runs the loop in Java's order.
 */
final class InnerSpreads {
  /** What a spread's threads must combine. */
  record Combines(List<Reduction> reductions, List<Running> running) {
    static final Combines NOTHING = new Combines(List.of(), List.of());
  }

  /** In a scan's spread, whether this is the run that only totals the terms. */
  static final Var ONLY_TOTALS = new Var("only_totals", Scalar.BOOLEAN);

  private final Map<Label, Combines> combines = new HashMap<>();
  private final Map<Label, Plane> planes = new HashMap<>();
  private final Map<Scalar, Var> indices = new EnumMap<>(Scalar.class);
  private final Teams teams;
  private final Expr needs;
  private final Expr length;
  private final Liveness liveness;

  /**
   * @param needs what the host has tested
   * @param length the host's name for every loop's length, if they are equal
   */
  InnerSpreads(Teams teams, Expr needs, Expr length, Liveness liveness) {
    this.teams = teams;
    this.needs = needs;
    this.length = length;
    this.liveness = liveness;
  }

  Combines combines(Spread spread) {
    return combines.getOrDefault(spread.loop().label(), Combines.NOTHING);
  }

  /** Null unless the spread stands for two loops. */
  @Nullable Plane plane(Spread spread) {
    return planes.get(spread.loop().label());
  }

  /** The same variable numbers all spreads, so that their places can be compared. */
  Var index(Scalar type) {
    Nest first = teams.inner().values().iterator().next();
    return indices.computeIfAbsent(
        type,
        t ->
            new Var(
                isIndex(first) && t == Scalar.INT ? first.innermost().counter().name() : "step",
                t));
  }

  private static boolean isIndex(Nest nest) {
    LoopFacts.Induction only = nest.innermost().induction();
    return nest.levels().size() == 1
        && only.start().equals(Poly.ZERO)
        && only.step().equals(Poly.of(1));
  }

  List<Stmt> in(List<Stmt> body) {
    List<Stmt> rewritten = new ArrayList<>();
    for (Stmt stmt : body) {
      Nest nest = stmt instanceof Loop loop ? teams.inner().get(loop.label()) : null;
      rewritten.addAll(
          nest == null
              ? List.of(Nodes.mapBodies(stmt, this::in))
              : Code.of(stmt.span(), code -> named((Loop) stmt, nest, code)));
    }
    return rewritten;
  }

  /** The guards and the sizes name each loop's number of iterations once. */
  private void named(Loop source, Nest nest, Code code) {
    Map<Expr, Expr> names = new HashMap<>();
    for (Level level : nest.levels()) {
      Expr trips = level.trips() instanceof Cast narrowed ? narrowed.value() : level.trips();
      if (trips instanceof Op op && op.operator() == Operator.SELECT) {
        names.put(
            trips,
            code.let(
                level.counter() + "_trips", nest.entry().proves(not(op.arg(0))) ? op.arg(2) : op));
      }
    }
    code.emit(Rewriter.substitute(Code.of(code.span(), own -> guarded(source, nest, own)), names));
  }

  private void guarded(Loop source, Nest nest, Code code) {
    List<Stmt> throwing = CertainFailures.throwFirst(source, nest);
    if (throwing != null) {
      code.emit(throwing);
      spread(nest, code);
      return;
    }
    code.either(
        nest.allGuards(),
        holds -> spread(nest, holds),
        fails -> {
          fails.note("The loop's conditions do not hold: one thread runs it in Java's order.");
          List<Reduction> results =
              Walk.carried(source.body()).stream()
                  .filter(
                      variable -> liveness.after(source).contains(variable) || isOuter(variable))
                  .<Reduction>map(
                      variable -> new Reduction.Selected(List.of(variable), null, Operator.GT))
                  .toList();
          Label label =
              fails.spread(Tier.BLOCK, new Var("once", Scalar.INT), integer(1), List.of(source));
          combines.put(label, new Combines(results, List.of()));
        });
  }

  private boolean isOuter(Var variable) {
    return liveness.atStart().contains(variable);
  }

  private void spread(Nest nest, Code code) {
    List<Level> order = Strides.threadOrder(nest);
    List<Expr> sizes = sizes(nest, order, code);
    Expr product = sizes.stream().reduce(integer(1), Exprs::mul);
    Expr count = code.named(nest.innermost().counter() + "_count", product);
    Var index = index(count.scalar());
    for (Running one : nest.scans()) {
      if (one.place() instanceof Index seed) {
        // If the loop is empty, the element may be another item's.
        Expr isOwn = and(gt(count, integer(0)), Effects.inRange(seed));
        code.declare(one.variable(), select(isOwn, seed, number(seed.scalar(), 0)));
      }
    }
    List<Stmt> body = iteration(nest, order, sizes, index, code.span());
    if (!nest.scans().isEmpty()) {
      Nest terms = Objects.requireNonNull(SinglePass.Passes.of(nest, nest.scans())).totals();
      List<Level> same =
          order.stream().map(level -> terms.levels().get(nest.levels().indexOf(level))).toList();
      body =
          List.of(
              new If(
                  ONLY_TOTALS,
                  iteration(terms, same, sizes, index, code.span()),
                  body,
                  code.span()));
    }
    Label label = code.spread(Tier.BLOCK, index, count, body);
    if (sizes.size() == 2) {
      planes.put(label, new Plane(sizes.get(0), sizes.get(1)));
    }
    combines.put(
        label,
        new Combines(
            nest.accumulators().stream().map(Accumulator::reduction).toList(), nest.scans()));
  }

  /** For each level, a length that is an int only if the whole count is narrow. */
  private List<Expr> sizes(Nest nest, List<Level> order, Code code) {
    if (teams.lengths().kind() == Teams.Lengths.Kind.EQUAL) {
      return List.of(length);
    }
    State known = nest.entry().assuming(needs);
    long most = 1L << (Integer.numberOfTrailingZeros(Machine.MOST_NARROW) / order.size());
    boolean narrow =
        order.stream()
            .allMatch(level -> known.isAtLeastZero(Poly.of(most).minus(level.induction().trips())));
    List<Expr> sizes = new ArrayList<>();
    for (Level level : order) {
      Poly trips = level.induction().trips();
      boolean mayBeNegative =
          !known.isAtLeastZero(trips)
              && (order.size() > 1 || (narrow && level.trips().type() == Scalar.LONG));
      Expr size =
          cast(
              narrow ? Scalar.INT : Scalar.LONG,
              mayBeNegative ? max(level.trips(), integer(0)) : level.trips());
      sizes.add(order.size() == 1 ? size : code.named(level.counter() + "_count", size));
    }
    return sizes;
  }

  private static List<Stmt> iteration(
      Nest nest, List<Level> order, List<Expr> sizes, Var index, Span span) {
    Code code = new Code(span);
    List<Expr> digits = Digits.of(index, sizes, code);
    Body body = new Body(nest, Map.of());
    Var counter = nest.innermost().counter();
    if (isIndex(nest) && counter.type() == index.type()) {
      return Rewriter.rename(body.statements(), Map.of(counter, index));
    }
    code.emit(
        body.at(nest.levels().stream().map(level -> digits.get(order.indexOf(level))).toList()));
    return code.build();
  }
}
