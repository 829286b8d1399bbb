package dev.gridstride.analysis;

import dev.gridstride.analysis.State.Truth;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Call;
import dev.gridstride.ir.Expr.Cast;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Expr.Length;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Helper;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Return;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns expressions into polynomials and facts, in one state. */
final class Evaluator {
  private static final int MOST_TERMS = 16;
  private static final int MOST_DEGREE = 4;
  private static final long MOST_COEFFICIENT = 1L << 40;
  private static final int MOST_HELPER_STATEMENTS = 12;
  private static final int MOST_CALLS = 12;

  private final State state;
  private final int[] callsLeft;

  Evaluator(State state) {
    this(state, new int[] {MOST_CALLS});
  }

  private Evaluator(State state, int[] callsLeft) {
    this.state = state;
    this.callsLeft = callsLeft;
  }

  Poly value(Expr expr) {
    return exact(unwrapped(expr), expr.scalar());
  }

  /** The value of the type that is congruent to {@code raw}. */
  Poly exact(Poly raw, Scalar type) {
    if (state.fits(raw, type)) {
      return raw;
    }
    Atom.Recipe recipe = new Atom.Recipe(List.of(raw), type, true, args -> args.get(0));
    return state.symbols.derive(
        "wrap " + type,
        List.of(raw),
        Interval.of(type),
        recipe,
        self -> {
          if (type == Scalar.LONG) {
            Poly most = Poly.of(1L << 61);
            return Cases.equal(self, raw)
                .or(Cases.atLeastZero(raw.minus(most)))
                .or(Cases.atLeastZero(raw.plus(most).times(-1)));
          }
          return Cases.equal(self, raw)
              .or(Cases.atLeastZero(raw.plus(-type.max() - 1)))
              .or(Cases.atLeastZero(Poly.of(type.min() - 1).minus(raw)));
        });
  }

  Poly unwrapped(Expr expr) {
    try {
      return evaluate(expr);
    } catch (ArithmeticException tooLarge) {
      return state.unknown("value", expr.scalar());
    }
  }

  private Poly evaluate(Expr expr) {
    Scalar type = expr.scalar();
    if (expr instanceof Const known) {
      return isModest(Poly.of(known.bits()))
          ? Poly.of(known.bits())
          : state.symbols.derive(
              known,
              List.of(),
              Interval.of(known.bits(), known.bits()),
              new Atom.Recipe(List.of(), type, false, args -> known),
              self -> Cases.ALWAYS);
    }
    if (expr instanceof Var variable) {
      return state.integers.computeIfAbsent(variable, v -> state.unknown(v.name(), type));
    }
    if (expr instanceof Length length) {
      Expr array = length.array();
      return state.size(
          Origins.base(array), Origins.base(array).rank() - array.rank() + length.dimension());
    }
    if (expr instanceof Index load) {
      List<Poly> operands = new ArrayList<>(List.of(Poly.of(state.array(load.array()).contents())));
      load.indices().forEach(index -> operands.add(unwrapped(index)));
      return state.symbols.derive("load", operands, Interval.of(type), null, self -> Cases.ALWAYS);
    }
    if (expr instanceof Cast cast && cast.value().scalar().isIntegral()) {
      Expr source = cast.value();
      return source.scalar().bytes() >= type.bytes() ? unwrapped(source) : value(source);
    }
    if (expr instanceof Call call) {
      return call(call);
    }
    return expr instanceof Op op ? operation(op) : state.unknown("value", type);
  }

  private Poly operation(Op op) {
    Operator operator = op.operator().wrapping();
    Scalar type = op.scalar();
    if (operator == Operator.SELECT) {
      return selection(op);
    }
    if (operator == Operator.ROW_START && op.arg(0) instanceof Index load) {
      Poly start = unwrapped(load);
      Poly table = Poly.of(state.array(load.array()).contents());
      start
          .atoms()
          .forEach(
              atom ->
                  state.symbols.rowStarts.put(atom, List.of(table, value(load.indices().get(0)))));
      return start;
    }
    if (operator.isKernelOnly()) {
      return ThreadRanges.value(operator, state);
    }
    if (!op.args().stream().allMatch(arg -> arg.rank() == 0 && arg.scalar().isIntegral())) {
      return state.unknown("value", type);
    }
    boolean scales =
        operator == Operator.SHL
            && op.arg(1) instanceof Const count
            && count.bits() >= 0
            && count.bits() < 31;
    if (scales
        || operator == Operator.ADD
        || operator == Operator.SUB
        || operator == Operator.MUL
        || operator == Operator.NEG) {
      List<Poly> args = op.args().stream().map(this::unwrapped).toList();
      Poly result =
          switch (operator) {
            case ADD -> args.get(0).plus(args.get(1));
            case SUB -> args.get(0).minus(args.get(1));
            case MUL -> args.get(0).times(args.get(1));
            case SHL -> args.get(0).times(1L << args.get(1).constant());
            default -> args.get(0).times(-1);
          };
      return isModest(result)
          ? result
          : state.symbols.derive(
              operator + " " + type, args, Interval.of(type), null, self -> Cases.ALWAYS);
    }
    return IntegerOps.apply(op, op.args().stream().map(this::value).toList(), state.symbols);
  }

  private static boolean isModest(Poly value) {
    return value.terms().size() <= MOST_TERMS
        && value.degree() <= MOST_DEGREE
        && value.terms().values().stream()
            .allMatch(c -> c <= MOST_COEFFICIENT && c >= -MOST_COEFFICIENT);
  }

  private Poly selection(Op op) {
    Truth truth = truth(op.arg(0));
    List<Outcome> outcomes = new ArrayList<>();
    outcomes.add(new Outcome(truth.ifTrue(), under(truth.ifTrue()).value(op.arg(1))));
    outcomes.add(new Outcome(truth.ifFalse(), under(truth.ifFalse()).value(op.arg(2))));
    Poly choice = oneOf(outcomes, op.scalar(), state);
    if (Walk.loads(op.arg(1)) || Walk.loads(op.arg(2))) {
      // An element that is chosen lies as irregularly as one that is loaded.
      Objects.requireNonNull(choice.asAtom())
          .dependsOn(outcomes.stream().map(Outcome::value).toList());
    }
    return choice;
  }

  private Evaluator under(List<Cases> facts) {
    State narrowed = state.copy();
    facts.forEach(narrowed::assume);
    return new Evaluator(narrowed, callsLeft);
  }

  /** A value, and what holds when it is the one chosen. */
  record Outcome(List<Cases> facts, Poly value) {}

  static Poly oneOf(List<Outcome> outcomes, Scalar type, State state) {
    Interval range =
        outcomes.stream()
            .map(outcome -> outcome.value().range())
            .reduce(Interval::hull)
            .orElseThrow()
            .within(type);
    Atom atom = state.symbols.fresh("choice", range, state.scope);
    atom.define(isOneOf(Poly.of(atom), outcomes));
    return Poly.of(atom);
  }

  private static Cases isOneOf(Poly self, List<Outcome> outcomes) {
    return outcomes.stream()
        .map(outcome -> Cases.equal(self, outcome.value()).and(Cases.allOf(outcome.facts())))
        .reduce(Cases.NEVER, Cases::or);
  }

  /** Looks inside a short helper without loops, such as one that clamps or flattens an index. */
  private Poly call(Call call) {
    Helper helper = call.helper();
    State inside = enter(call);
    if (inside != null && helper.body().get(0) instanceof Return only) {
      return new Evaluator(inside, callsLeft).unwrapped(only.values().get(0));
    }
    List<Outcome> outcomes = new ArrayList<>();
    boolean followed = inside != null && returns(helper.body(), inside, outcomes);
    if (followed && outcomes.size() == 1) {
      return outcomes.get(0).value();
    }
    if (!call.args().stream().allMatch(arg -> arg.scalar().isIntegral())) {
      return state.unknown(helper.name(), helper.result());
    }
    List<Poly> args = call.args().stream().map(this::value).toList();
    // The outcomes may rest on this state's facts, so they define the atom only where those hold.
    Object operation = followed ? List.of(helper, outcomes) : helper;
    return state.symbols.derive(
        operation,
        args,
        Interval.of(helper.result()),
        null,
        self -> followed ? isOneOf(self, outcomes) : Cases.ALWAYS);
  }

  private @Nullable State enter(Call call) {
    if (callsLeft[0]-- <= 0
        || Walk.statements(call.helper().body()).size() > MOST_HELPER_STATEMENTS) {
      return null;
    }
    State inside = state.copy();
    for (int k = 0; k < call.args().size(); k++) {
      bind(call.helper().parameters().get(k), call.args().get(k), inside);
    }
    return inside;
  }

  /** Collects each path's result; false if the body is of another shape. */
  private boolean returns(List<Stmt> body, State inside, List<Outcome> outcomes) {
    Evaluator here = new Evaluator(inside, callsLeft);
    for (int k = 0; k < body.size(); k++) {
      Stmt stmt = body.get(k);
      if (stmt instanceof Let let && let.value() != null) {
        here.bind(let.variable(), let.value(), inside);
      } else if (stmt instanceof Assign assign) {
        here.bind(assign.variable(), assign.value(), inside);
      } else if (stmt instanceof Return exit) {
        List<Cases> learnt =
            List.copyOf(inside.facts.subList(state.facts.size(), inside.facts.size()));
        Expr result = exit.values().get(0);
        outcomes.add(new Outcome(learnt, here.value(result)));
        return true;
      } else if (stmt instanceof If branch) {
        List<Stmt> rest = body.subList(k + 1, body.size());
        Truth truth = here.truth(branch.condition());
        return returns(
                Stream.concat(branch.then().stream(), rest.stream()).toList(),
                here.under(truth.ifTrue()).state,
                outcomes)
            && returns(
                Stream.concat(branch.otherwise().stream(), rest.stream()).toList(),
                here.under(truth.ifFalse()).state,
                outcomes);
      } else {
        break;
      }
    }
    return false;
  }

  /** Gives {@code variable}, in {@code into}, the value that the expression has here. */
  void bind(Var variable, Expr value, State into) {
    if (variable.rank() > 0) {
      Var base = Origins.base(value);
      State.ArrayValue whole = state.array(base);
      if (value == base) {
        into.arrays.put(variable, whole);
      } else {
        into.resize(variable, whole.sizes().subList(base.rank() - variable.rank(), base.rank()));
      }
    } else if (variable.scalar().isIntegral()) {
      into.integers.put(variable, unwrapped(value));
    } else if (variable.type() == Scalar.BOOLEAN) {
      into.booleans.put(variable, truth(value));
    }
  }

  Truth truth(Expr condition) {
    try {
      return decide(condition);
    } catch (ArithmeticException tooLarge) {
      return Truth.UNKNOWN;
    }
  }

  private Truth decide(Expr condition) {
    if (condition instanceof Const known) {
      Truth holds = new Truth(List.of(), List.of(Cases.NEVER));
      return known.bits() != 0 ? holds : holds.negated();
    }
    if (condition instanceof Var variable) {
      return state.booleans.getOrDefault(variable, Truth.UNKNOWN);
    }
    if (condition instanceof Call call) {
      State inside = call.helper().body().get(0) instanceof Return ? enter(call) : null;
      return inside == null
          ? Truth.UNKNOWN
          : new Evaluator(inside, callsLeft)
              .truth(((Return) call.helper().body().get(0)).values().get(0));
    }
    if (!(condition instanceof Op op)) {
      return Truth.UNKNOWN;
    }
    return switch (op.operator()) {
      case NOT -> truth(op.arg(0)).negated();
      case AND, BIT_AND -> both(op, UnaryOperator.identity());
      case OR, BIT_OR -> both(op, Truth::negated);
      case EQ, NE, LT, LE, GT, GE, IN_RANGE ->
          op.arg(0).scalar().isIntegral() ? comparison(op) : Truth.UNKNOWN;
      default -> Truth.UNKNOWN;
    };
  }

  /** A conjunction, or through {@code flip} a disjunction. */
  private Truth both(Op op, UnaryOperator<Truth> flip) {
    Truth left = flip.apply(truth(op.arg(0)));
    Truth right = flip.apply(under(left.ifTrue()).truth(op.arg(1)));
    Cases either =
        Cases.allOf(left.ifFalse())
            .or(Cases.allOf(right.ifFalse()).and(Cases.allOf(left.ifTrue())));
    return flip.apply(
        new Truth(
            Stream.concat(left.ifTrue().stream(), right.ifTrue().stream()).toList(),
            either.equals(Cases.ALWAYS) ? List.of() : List.of(either)));
  }

  private Truth comparison(Op op) {
    Poly left = value(op.arg(0));
    Poly gap = value(op.arg(1)).minus(left);
    Cases less = Cases.atLeastZero(gap.plus(-1));
    Cases greater = Cases.atLeastZero(gap.times(-1).plus(-1));
    Truth isLess = new Truth(List.of(less), List.of(Cases.atLeastZero(gap.times(-1))));
    Truth isGreater = new Truth(List.of(greater), List.of(Cases.atLeastZero(gap)));
    // A proof about `i` looks only at facts that mention it, which `(i + j) % 2 == 0` would not.
    Cases equal =
        Cases.equal(gap, Poly.ZERO).and(state.symbols.parities.getOrDefault(left, Cases.ALWAYS));
    Truth isEqual = new Truth(List.of(equal), List.of(less.or(greater)));
    return switch (op.operator()) {
      case LT -> isLess;
      case GE -> isLess.negated();
      case GT -> isGreater;
      case LE -> isGreater.negated();
      case EQ -> isEqual;
      case NE -> isEqual.negated();
      default ->
          new Truth(
              List.of(Cases.atLeastZero(left), less),
              List.of(Cases.atLeastZero(left.times(-1).plus(-1)).or(isLess.ifFalse().get(0))));
    };
  }
}
