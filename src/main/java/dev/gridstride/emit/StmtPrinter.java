package dev.gridstride.emit;

import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Span;
import dev.gridstride.ir.Stmt;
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
import dev.gridstride.ir.Var;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Prints the statements that any function may hold. Subclasses add the host's and the kernels'. */
class StmtPrinter implements Stmt.Visitor<List<Layout>> {
  final FunctionScope scope;
  final ExprPrinter exprs;
  final BodyPrinter structure;

  StmtPrinter(FunctionScope scope, Origins origins, Span function) {
    this.scope = scope;
    this.exprs = new ExprPrinter(scope);
    this.structure = new BodyPrinter(scope, exprs, origins, function, stmt -> stmt.accept(this));
  }

  final List<Layout> lines(String... texts) {
    return Arrays.stream(texts).map(structure::line).toList();
  }

  /** Declares the variable, and gives its type and name. */
  String declaration(Var variable) {
    return CTypes.of(variable.type()) + " " + scope.declare(variable);
  }

  /** The braced values of a table. */
  final String values(Table table) {
    return table.values().stream()
        .map(value -> exprs.converted(value).text())
        .collect(Collectors.joining(", ", "{", "}"));
  }

  /** A declaration or an assignment without its semicolon, as a loop's header needs it. */
  private String clause(Stmt stmt) {
    if (stmt instanceof Assign assign) {
      return assignment(assign.variable(), assign.value());
    }
    Let let = (Let) stmt;
    Var variable = let.variable();
    if (let.value() == null && variable.rank() > 0) {
      return declaration(variable);
    }
    // Compilers cannot always see that a variable is assigned before it is read.
    Expr value = let.value() == null ? Exprs.number(variable.scalar(), 0) : let.value();
    Fragment code = exprs.converted(value);
    return declaration(variable) + " = " + code;
  }

  private String assignment(Expr target, Expr value) {
    Fragment place = exprs.typed(target);
    Fragment code = exprs.converted(value);
    if (!(value instanceof Op op)
        || op.args().size() != 2
        || !op.arg(0).equals(target)
        || op.type() == Scalar.BOOLEAN) {
      return place + " = " + code;
    }
    String symbol = OpPrinter.symbol(op.operator());
    String start = place + " " + symbol + " ";
    if (!code.text().startsWith(start)) {
      return place + " = " + code;
    }
    Operator operator = op.operator().wrapping();
    boolean steps = operator == Operator.ADD || operator == Operator.SUB;
    if (steps && Exprs.isConstant(op.arg(1), 1)) {
      return place + symbol + symbol;
    }
    String operand = code.text().substring(start.length());
    boolean bracketed = operand.startsWith("(") && !(op.arg(1) instanceof Const);
    Fragment alone = exprs.converted(op.arg(1));
    return place + " " + symbol + "= " + (bracketed && !alone.isUnsigned() ? alone : operand);
  }

  @Override
  public final List<Layout> let(Let stmt) {
    return lines(clause(stmt) + ";");
  }

  @Override
  public final List<Layout> assign(Assign stmt) {
    return lines(clause(stmt) + ";");
  }

  @Override
  public final List<Layout> store(Store stmt) {
    return lines(assignment(stmt.target(), stmt.value()) + ";");
  }

  @Override
  public final List<Layout> branch(If stmt) {
    return List.of(structure.branch(stmt));
  }

  @Override
  public List<Layout> loop(Loop stmt) {
    return structure.loop(stmt, this::clause);
  }

  @Override
  public final List<Layout> block(Block stmt) {
    return structure.block(stmt);
  }

  @Override
  public final List<Layout> breakOut(Break stmt) {
    return List.of(structure.breakOut(stmt.target()));
  }

  @Override
  public final List<Layout> continueLoop(Continue stmt) {
    return List.of(structure.continueLoop(stmt.target()));
  }

  @Override
  public List<Layout> returnFrom(Return stmt) {
    return lines(
        stmt.values().isEmpty()
            ? "return;"
            : "return " + exprs.converted(stmt.values().get(0)) + ";");
  }

  @Override
  public final List<Layout> note(Note stmt) {
    return List.of(structure.comment(Comments.inert(stmt.text())));
  }

  @Override
  public final List<Layout> iteration(Iteration stmt) {
    return List.of();
  }

  @Override
  public List<Layout> alloc(Alloc stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> table(Table stmt) {
    throw misplaced(stmt);
  }

  /** The numbers of a failure, as further arguments. */
  final String details(List<Expr> numbers) {
    return numbers.stream().map(number -> ", " + exprs.typed(number)).collect(Collectors.joining());
  }

  @Override
  public List<Layout> check(Check stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> atomic(Atomic stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> sync(Sync stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> warpOp(WarpOp stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> collective(Collective stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> spawn(Spawn stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> arrayCopy(ArrayCopy stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> launch(Launch stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> transfer(Transfer stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> announce(Stmt.Announce stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> peek(Peek stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> print(Stmt.Print stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> poke(Poke stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> report(Report stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> vectorCopy(VectorCopy stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> vectorAtomicAdd(VectorAtomicAdd stmt) {
    throw misplaced(stmt);
  }

  @Override
  public List<Layout> sharedSlice(SharedSlice stmt) {
    throw misplaced(stmt);
  }

  final IllegalStateException misplaced(Stmt stmt) {
    String kind = stmt.getClass().getSimpleName();
    return new IllegalStateException(
        kind + " at " + stmt.span() + " is not lowered " + scope.place() + " code");
  }
}
