package dev.gridstride.ir;

import dev.gridstride.ir.Expr.Call;
import dev.gridstride.ir.Expr.Cast;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Expr.Length;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Stmt.Alloc;
import dev.gridstride.ir.Stmt.ArrayCopy;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Atomic;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.Break;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Collective;
import dev.gridstride.ir.Stmt.Continue;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Iteration;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Note;
import dev.gridstride.ir.Stmt.Peek;
import dev.gridstride.ir.Stmt.Poke;
import dev.gridstride.ir.Stmt.Report;
import dev.gridstride.ir.Stmt.Return;
import dev.gridstride.ir.Stmt.SharedSlice;
import dev.gridstride.ir.Stmt.Spawn;
import dev.gridstride.ir.Stmt.Store;
import dev.gridstride.ir.Stmt.Sync;
import dev.gridstride.ir.Stmt.Table;
import dev.gridstride.ir.Stmt.Transfer;
import dev.gridstride.ir.Stmt.VectorAtomicAdd;
import dev.gridstride.ir.Stmt.VectorCopy;
import dev.gridstride.ir.Stmt.WarpOp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints IR for dumps, tests and crash reports. A {@code !} marks arithmetic that cannot wrap. */
public final class IrPrinter implements Expr.Visitor<String>, Stmt.Visitor<String> {
  private static final Map<Operator, String> INFIX =
      Map.ofEntries(
          Map.entry(Operator.ADD, "+"),
          Map.entry(Operator.SUB, "-"),
          Map.entry(Operator.MUL, "*"),
          Map.entry(Operator.DIV, "/"),
          Map.entry(Operator.REM, "%"),
          Map.entry(Operator.EQ, "=="),
          Map.entry(Operator.NE, "!="),
          Map.entry(Operator.LT, "<"),
          Map.entry(Operator.LE, "<="),
          Map.entry(Operator.GT, ">"),
          Map.entry(Operator.GE, ">="),
          Map.entry(Operator.AND, "&&"),
          Map.entry(Operator.OR, "||"),
          Map.entry(Operator.BIT_AND, "&"),
          Map.entry(Operator.BIT_OR, "|"),
          Map.entry(Operator.BIT_XOR, "^"),
          Map.entry(Operator.SHL, "<<"),
          Map.entry(Operator.SHR, ">>"),
          Map.entry(Operator.USHR, ">>>"));

  private static final Map<Operator, Integer> PRECEDENCE =
      Map.ofEntries(
          Map.entry(Operator.OR, 0),
          Map.entry(Operator.AND, 1),
          Map.entry(Operator.EQ, 2),
          Map.entry(Operator.NE, 2),
          Map.entry(Operator.LT, 3),
          Map.entry(Operator.LE, 3),
          Map.entry(Operator.GT, 3),
          Map.entry(Operator.GE, 3),
          Map.entry(Operator.ADD, 4),
          Map.entry(Operator.SUB, 4),
          Map.entry(Operator.MUL, 5),
          Map.entry(Operator.DIV, 5),
          Map.entry(Operator.REM, 5));

  private final Map<Var, String> names = new HashMap<>();
  private final Map<String, Integer> uses = new HashMap<>();
  private final boolean likeJava;

  private IrPrinter(boolean likeJava) {
    this.likeJava = likeJava;
  }

  /** The routine, after its helpers and kernels. */
  public static String print(Routine routine) {
    IrPrinter printer = new IrPrinter(false);
    List<Stmt> all = new ArrayList<>(routine.body());
    List<Launch> launches = Walk.statements(routine.body(), Launch.class);
    launches.forEach(launch -> all.addAll(launch.kernel().body()));
    List<Var> parameters = routine.parameters().stream().map(Routine.Parameter::variable).toList();
    String entry =
        printer.function("entry " + routine.signature().methodName(), parameters, routine.body());
    StringBuilder text = new StringBuilder();
    for (Helper helper : Walk.helpers(all)) {
      text.append(
          new IrPrinter(false)
              .function("helper " + helper.name(), helper.parameters(), helper.body()));
    }
    for (Launch launch : launches) {
      Kernel kernel = launch.kernel();
      List<Var> variables = kernel.parameters().stream().map(Kernel.Parameter::variable).toList();
      text.append(
          new IrPrinter(false).function("kernel " + kernel.name(), variables, kernel.body()));
    }
    return text + entry;
  }

  public static String print(List<Stmt> body) {
    return new IrPrinter(false).lines(body);
  }

  /** An expression for a message to the user: close to how Java would write it. */
  public static String describe(Expr expr) {
    return expr.accept(new IrPrinter(true));
  }

  private String function(String head, List<Var> parameters, List<Stmt> body) {
    String list = parameters.stream().map(this::declare).collect(Collectors.joining(", "));
    return head + "(" + list + ")" + braces(body) + "\n";
  }

  private String lines(List<Stmt> body) {
    return body.stream().map(stmt -> stmt.accept(this) + "\n").collect(Collectors.joining());
  }

  private String braces(List<Stmt> body) {
    return " {\n" + lines(body).indent(2) + "}";
  }

  private String declare(Var variable) {
    return variable.type() + " " + variable(variable);
  }

  private String show(Expr expr) {
    return expr.accept(this);
  }

  private String show(List<? extends Expr> exprs) {
    return exprs.stream().map(this::show).collect(Collectors.joining(", ", "(", ")"));
  }

  private String nested(Expr expr) {
    boolean infix = expr instanceof Op op && INFIX.containsKey(op.operator().wrapping());
    return infix ? "(" + show(expr) + ")" : show(expr);
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String variable(Var variable) {
    return likeJava
        ? variable.name()
        : names.computeIfAbsent(
            variable,
            v -> {
              int count = uses.merge(v.name(), 1, Integer::sum);
              return count == 1 ? v.name() : v.name() + "'" + count;
            });
  }

  @Override
  public String constant(Const constant) {
    return switch (constant.type()) {
      case LONG -> constant.bits() + (likeJava ? "" : "L");
      case FLOAT -> constant.boxed() + "f";
      case CHAR -> String.valueOf(constant.bits());
      default -> String.valueOf(constant.boxed());
    };
  }

  @Override
  public String index(Index index) {
    return show(index.array())
        + index.indices().stream().map(i -> "[" + show(i) + "]").collect(Collectors.joining());
  }

  @Override
  public String length(Length length) {
    return show(length.array()) + "[0]".repeat(length.dimension()) + ".length";
  }

  @Override
  public String op(Op op) {
    Operator plain = op.operator().wrapping();
    if (likeJava && plain == Operator.NOT) {
      return op.arg(0) instanceof Op test && test.operator() == Operator.SAME_BUFFER
          ? show(test.arg(0)) + " != " + show(test.arg(1))
          : "!" + nested(op.arg(0));
    }
    String symbol = INFIX.get(plain);
    if (symbol == null) {
      return lower(likeJava ? plain : op.operator()) + show(op.args());
    }
    String mark = likeJava || plain == op.operator() ? " " : "! ";
    return operand(op, 0) + " " + symbol + mark + operand(op, 1);
  }

  /** Dumps show every grouping; messages only those that Java's precedence does not give. */
  private String operand(Op outer, int position) {
    Expr arg = outer.arg(position);
    int own = PRECEDENCE.getOrDefault(outer.operator().wrapping(), Integer.MAX_VALUE);
    boolean implied =
        likeJava
            && arg instanceof Op inner
            && PRECEDENCE.getOrDefault(inner.operator().wrapping(), -1) - position >= own;
    return implied ? show(arg) : nested(arg);
  }

  @Override
  public String cast(Cast cast) {
    boolean implied = likeJava && cast.type() == Scalar.LONG;
    return implied ? nested(cast.value()) : "(" + cast.type() + ") " + nested(cast.value());
  }

  @Override
  public String call(Call call) {
    return call.helper().name() + show(call.args());
  }

  @Override
  public String let(Let s) {
    return declare(s.variable()) + (s.value() == null ? "" : " = " + show(s.value()));
  }

  @Override
  public String assign(Assign s) {
    return show(s.variable()) + " = " + show(s.value());
  }

  @Override
  public String store(Store s) {
    return show(s.target()) + " = " + show(s.value());
  }

  @Override
  public String alloc(Alloc s) {
    return declare(s.array())
        + " = "
        + lower(s.space())
        + show(s.sizes())
        + (s.zeroed() ? " zeroed" : "");
  }

  @Override
  public String table(Table s) {
    return declare(s.array()) + " = table" + s.sizes() + show(s.values());
  }

  @Override
  public String branch(If s) {
    return "if "
        + show(s.condition())
        + braces(s.then())
        + (s.otherwise().isEmpty() ? "" : " else" + braces(s.otherwise()));
  }

  @Override
  public String loop(Loop s) {
    String counter = s.counter() == null ? "" : let(s.counter());
    String updates = s.updates().stream().map(this::assign).collect(Collectors.joining(", "));
    return s.label().name()
        + (s.info().tier() == null ? ": for (" : ": spread " + s.info().tier() + " (")
        + counter
        + "; "
        + show(s.condition())
        + "; "
        + updates
        + ")"
        + braces(s.body());
  }

  @Override
  public String block(Block s) {
    return s.label().name() + ":" + braces(s.body());
  }

  @Override
  public String breakOut(Break s) {
    return "break " + s.target().name();
  }

  @Override
  public String continueLoop(Continue s) {
    return "continue " + s.target().name();
  }

  @Override
  public String returnFrom(Return s) {
    return "return " + show(s.values());
  }

  @Override
  public String check(Check s) {
    return "check " + show(s.condition()) + " else " + s.failure().name() + details(s.details());
  }

  @Override
  public String atomic(Atomic s) {
    return (s.old() == null ? "" : declare(s.old()) + " = ")
        + "atomic "
        + lower(s.op())
        + " "
        + show(s.target())
        + " "
        + show(s.operands());
  }

  @Override
  public String sync(Sync s) {
    return "sync " + lower(s.kind());
  }

  @Override
  public String warpOp(WarpOp s) {
    return declare(s.result()) + " = " + lower(s.kind()) + show(List.of(s.value(), s.lane()));
  }

  @Override
  public String collective(Collective s) {
    String scope = s.neutral() == null ? "warp" : "block from " + show(s.neutral());
    return declare(s.result())
        + " = reduce "
        + show(s.value())
        + " over "
        + scope
        + " by "
        + show(List.of(s.left(), s.right()))
        + " -> "
        + show(s.combined());
  }

  @Override
  public String spawn(Spawn s) {
    return "spawn " + show(s.grid()) + " " + show(s.block()) + braces(s.body());
  }

  @Override
  public String arrayCopy(ArrayCopy s) {
    return "arraycopy" + show(List.of(s.from(), s.fromStart(), s.to(), s.toStart(), s.count()));
  }

  @Override
  public String launch(Launch s) {
    return "launch "
        + s.kernel().name()
        + "<"
        + show(s.grid())
        + ", "
        + show(s.block())
        + ", "
        + show(s.sharedBytes())
        + ">"
        + show(s.args());
  }

  @Override
  public String transfer(Transfer s) {
    String overwrites =
        s.overwrites().equals(Const.FALSE) ? "" : ", overwritten if " + show(s.overwrites());
    return "transfer "
        + show(s.array())
        + " to "
        + lower(s.side())
        + (s.writes() ? " to write" : "")
        + overwrites;
  }

  @Override
  public String announce(Stmt.Announce s) {
    return "announce " + show(s.array());
  }

  @Override
  public String peek(Peek s) {
    return declare(s.result()) + " = peek " + show(s.source());
  }

  @Override
  public String poke(Poke s) {
    return "poke " + show(s.target()) + " = " + show(s.value());
  }

  @Override
  public String report(Report s) {
    return "report " + s.failure().name() + details(s.details()) + " at " + show(s.order());
  }

  private String details(List<Expr> numbers) {
    return numbers.isEmpty() ? "" : " with " + show(numbers);
  }

  @Override
  public String vectorCopy(VectorCopy s) {
    return show(s.to()) + " = " + show(s.from()) + " x" + s.count();
  }

  @Override
  public String vectorAtomicAdd(VectorAtomicAdd s) {
    return (s.old() == null ? "" : show(s.old()) + " = ")
        + "atomic add x4 "
        + show(s.target())
        + " "
        + show(s.values());
  }

  @Override
  public String sharedSlice(SharedSlice s) {
    return declare(s.array()) + " = shared(" + show(s.count()) + ") at " + show(s.byteOffset());
  }

  @Override
  public String iteration(Iteration s) {
    return "iteration " + show(s.counters());
  }

  @Override
  public String print(Stmt.Print s) {
    return Stream.concat(
            Stream.of('"' + s.format() + '"'), s.values().stream().map(IrPrinter::describe))
        .collect(Collectors.joining(", ", "print(", ")"));
  }

  @Override
  public String note(Note s) {
    return "// " + s.text();
  }
}
