package dev.gridstride.lower.normalize;

import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Facts;
import dev.gridstride.analysis.Formulas;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Call;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves chosen loads to the start of a loop's iterations, or before the loop. That is right only if
 * their {@link #arrays} are none that the loop writes under another name. Their checks stay where
 * they were.
 */
final class EarlyLoads {
  private static final int MOST_NODES = 64;
  private static final Set<Operator> ARITHMETIC = Set.of(Operator.ADD, Operator.SUB, Operator.MUL);

  private final Loop loop;
  private final Var counter;

  /** What an iteration's start does not know: its own variables, and what the loop changes. */
  private final Set<Var> unknown;

  private final Map<Var, Expr> formulas = new HashMap<>();

  /** The variables that an iteration already has for its formulas. */
  private final Map<Expr, Var> names = new HashMap<>();

  private final Map<Expr, Var> moved = new LinkedHashMap<>();

  EarlyLoads(Loop loop, Counted form) {
    this.loop = loop;
    counter = form.counter();
    Set<Var> changing = Walk.assigned(loop.body());
    Set<Var> once = new HashSet<>();
    List<Let> lets = Walk.statements(loop.body(), Let.class);
    lets.stream().map(Let::variable).filter(own -> !once.add(own)).forEach(changing::add);
    unknown = new HashSet<>(changing);
    unknown.addAll(Walk.declared(loop.body()));
    unknown.addAll(Effects.writtenArrays(loop.body()));
    for (Let let : lets) {
      Expr value = let.value() == null ? null : formula(let.value());
      if (value != null && !changing.contains(let.variable())) {
        formulas.put(let.variable(), value);
        if (varies(value)) {
          names.putIfAbsent(value, let.variable());
        }
      }
    }
  }

  /** The int in terms of what is known when an iteration starts; null if it is not. */
  @Nullable Expr formula(Expr expr) {
    if (expr.type() != Scalar.INT) {
      return null;
    }
    Expr value = Prove.unmarked(Rewriter.substitute(expr, formulas));
    return Walk.expressions(value).size() <= MOST_NODES
            && !Walk.mentions(value, unknown)
            && !Walk.contains(value, EarlyLoads::mustStay)
        ? value
        : null;
  }

  /** What may throw, or round in another way when it is computed again. */
  private static boolean mustStay(Expr part) {
    return part instanceof Call
        || part.scalar().isFloating()
        || (part instanceof Index load && load.rank() > 0)
        || (part instanceof Op op && op.operator().divides());
  }

  /** Whether the formula loads something else in each iteration. */
  boolean followsData(Expr formula) {
    return Walk.contains(formula, part -> part instanceof Index && varies(part));
  }

  /** Moves the formula's loads, and gives it in terms of their variables. */
  Expr move(Expr formula, String name) {
    if (!Walk.loads(formula)) {
      return formula;
    }
    return formula instanceof Op op && ARITHMETIC.contains(op.operator())
        ? Nodes.mapOperands(op, operand -> move(operand, name))
        : moved.computeIfAbsent(formula, key -> names.getOrDefault(key, new Var(name, Scalar.INT)));
  }

  /** Those that the moved loads read. */
  List<Var> arrays() {
    return moved.keySet().stream()
        .flatMap(formula -> Walk.expressions(formula).stream())
        .filter(Index.class::isInstance)
        .map(load -> ((Index) load).array())
        .distinct()
        .toList();
  }

  List<Stmt> beforeLoop() {
    return movedThatVary(false).map(this::guarded).toList();
  }

  /** With {@code assumes}, the host's guards must keep each plain load in range. */
  List<Stmt> inIteration(boolean assumes) {
    return movedThatVary(true)
        .flatMap(
            one ->
                assumes && one.getKey() instanceof Index load && isBeside(load)
                    ? Stream.<Stmt>of(
                        new Check(Effects.inRange(load), Facts.ASSUMED, loop.span()),
                        new Let(one.getValue(), load, loop.span()))
                    : Stream.of(guarded(one)))
        .toList();
  }

  /** Whether the subscript is the counter, give or take a constant. */
  boolean isBeside(Index load) {
    Formulas spelled = new Formulas();
    return load.indices().size() == 1
        && spelled.of(load.indices().get(0)).minus(spelled.of(counter)).isConstant();
  }

  private Stream<Map.Entry<Expr, Var>> movedThatVary(boolean vary) {
    return moved.entrySet().stream().filter(one -> varies(one.getKey()) == vary);
  }

  private boolean varies(Expr formula) {
    return Walk.mentions(formula, Set.of(counter));
  }

  private Stmt guarded(Map.Entry<Expr, Var> one) {
    return new Let(one.getValue(), Effects.guarded(one.getKey()), loop.span());
  }

  /** The loop, with the variables in place of the moved loads. It does not declare them. */
  Loop rest() {
    return (Loop)
        Rewriter.statements(
                List.of(loop),
                stmt ->
                    stmt instanceof Let let && moved.containsValue(let.variable())
                        ? List.of()
                        : List.of(Nodes.mapExpressions(stmt, this::replaced)))
            .get(0);
  }

  private Expr replaced(Expr expr) {
    Var early = expr instanceof Var || Walk.loads(expr) ? moved.get(formula(expr)) : null;
    return early != null ? early : Nodes.mapOperands(expr, this::replaced);
  }
}
