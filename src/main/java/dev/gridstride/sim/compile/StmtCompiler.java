package dev.gridstride.sim.compile;

import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.sim.Line;
import dev.gridstride.sim.SimulatorError;
import dev.gridstride.sim.compile.MethodBuilder.Target;
import dev.gridstride.sim.machine.Bits;
import dev.gridstride.sim.machine.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Compiles the statements that host code, kernels and helpers have in common. Every other statement
 * is out of place unless a subclass takes it.
 */
abstract class StmtCompiler implements Stmt.Visitor<Void> {
  static final Method RUN = new Method("run", "()I");

  /** HotSpot compiles no method of more than 8,000 bytes. Past this, statements get their own. */
  private static final int FULL_METHOD = 3500;

  /** A long iteration counts as several steps, so that the step limit bounds time. */
  private static final int NODES_PER_STEP = 32;

  final Emitter out;
  final ExprCompiler exprs;

  private final Target exit = new Target(null, new Label(), Frame.RETURNED);
  private final Map<dev.gridstride.ir.Label, Target> breaks = new HashMap<>();
  private final Map<dev.gridstride.ir.Label, Target> continues = new HashMap<>();
  private int lastJumpCode = Frame.RETURNED;

  StmtCompiler(ExprCompiler exprs) {
    this.out = exprs.out;
    this.exprs = exprs;
  }

  /** Copies the frame's arguments into these variables. */
  final void parameters(List<Var> parameters) {
    for (int position = 0; position < parameters.size(); position++) {
      Var parameter = parameters.get(position);
      out.code.loadThis();
      out.code.loadThis();
      if (parameter.rank() > 0) {
        out.code.call("arrayArgument", position);
        define(parameter);
      } else {
        out.code.call("scalarArgument", position);
        defineFromBits(parameter);
      }
    }
  }

  /** Compiles the whole body, and ends the root method. */
  final void body(List<Stmt> body) {
    scope(body);
    out.code.push(Frame.FELL_THROUGH);
    out.code.finish();
  }

  private void scope(List<Stmt> body) {
    out.scope(() -> statements(body));
  }

  private void statements(List<Stmt> body) {
    List<Line> stretch = null;
    for (int position = 0; position < body.size(); position++) {
      if (out.code.size() > FULL_METHOD) {
        outline(body.subList(position, body.size()));
        return;
      }
      Stmt stmt = body.get(position);
      if (!stmt.span().isNone() && !(stmt instanceof Stmt.Note)) {
        if (stretch == null) {
          stretch = new ArrayList<>();
          out.code.loadThis();
          out.code.call("reach", out.owner.addStretch(stretch));
        }
        stretch.add(Line.of(stmt.span()));
      }
      out.within(stmt, () -> stmt.accept(this));
      if (mayLeave(stmt)) {
        stretch = null;
      }
    }
  }

  private static boolean mayLeave(Stmt stmt) {
    return stmt instanceof Stmt.Check
        || stmt instanceof Stmt.Launch
        || !Nodes.bodies(stmt).isEmpty();
  }

  private void outline(List<Stmt> rest) {
    MethodBuilder part =
        out.outline(
            Type.INT_TYPE,
            () -> {
              statements(rest);
              out.code.push(Frame.FELL_THROUGH);
            });
    out.code.callPart(part);
  }

  /** Declares a variable, taking the frame and its value from the stack. */
  final void define(Var variable) {
    out.code.store(out.declare(variable));
    assigned(variable);
  }

  final void defineFromBits(Var variable) {
    out.code.fromBits(variable.scalar());
    define(variable);
  }

  /** A variable has just got a value. */
  void assigned(Var variable) {}

  /** Leaves the condition of a branch or a loop on the stack. */
  void condition(Expr condition) {
    exprs.used(condition);
  }

  /** Marks the top of a loop, where each iteration counts against the step limit. */
  Label loopTop(Stmt.Loop loop, int weight) {
    Label top = out.code.mark();
    out.code.loadThis();
    out.code.push(weight);
    out.code.call("step", out.site());
    return top;
  }

  /** The expression nodes that one iteration may evaluate, outside nested loops. */
  private static int size(List<Stmt> body) {
    int size = 0;
    for (Stmt stmt : body) {
      if (!(stmt instanceof Stmt.Loop)) {
        size +=
            Nodes.expressions(stmt).stream().mapToInt(expr -> Walk.expressions(expr).size()).sum();
        size += Nodes.bodies(stmt).stream().mapToInt(StmtCompiler::size).sum();
      }
    }
    return size;
  }

  final void leave() {
    out.code.jump(exit);
  }

  private Target newTarget() {
    return new Target(out.code, new Label(), ++lastJumpCode);
  }

  private Void jump(Map<dev.gridstride.ir.Label, Target> targets, dev.gridstride.ir.Label label) {
    Target target = targets.get(label);
    if (target == null) {
      throw out.malformed("nothing labelled `" + label.name() + "` encloses this jump");
    }
    out.code.jump(target);
    return null;
  }

  final SimulatorError misplaced(Stmt stmt) {
    return out.malformed(stmt.getClass().getSimpleName() + " is out of place");
  }

  @Override
  public final Void let(Stmt.Let stmt) {
    Var variable = stmt.variable();
    Expr value = stmt.value();
    out.code.loadThis();
    if (value != null) {
      exprs.value(value);
    } else if (variable.rank() > 0) {
      out.code.push((String) null);
    } else {
      // As in C++, a variable that is read before it is assigned holds no zero.
      out.code.push(variable.scalar().bytes() < 4 ? 1 : Bits.GARBAGE);
      out.code.fromBits(variable.scalar());
    }
    define(variable);
    return null;
  }

  @Override
  public final Void assign(Stmt.Assign stmt) {
    out.code.loadThis();
    exprs.value(stmt.value());
    out.code.store(out.field(stmt.variable()));
    assigned(stmt.variable());
    return null;
  }

  @Override
  public final Void store(Stmt.Store stmt) {
    out.code.loadThis();
    int site = exprs.place(stmt.target());
    exprs.usedBits(stmt.value());
    out.code.call("store", site);
    return null;
  }

  @Override
  public final Void table(Stmt.Table stmt) {
    out.code.loadThis();
    out.code.loadThis();
    out.code.call("table", out.owner.addTable(stmt));
    define(stmt.array());
    return null;
  }

  @Override
  public final Void branch(Stmt.If stmt) {
    Label otherwise = new Label();
    Label end = new Label();
    condition(stmt.condition());
    out.code.ifZCmp(GeneratorAdapter.EQ, otherwise);
    scope(stmt.then());
    out.code.goTo(end);
    out.code.mark(otherwise);
    scope(stmt.otherwise());
    out.code.mark(end);
    return null;
  }

  @Override
  public final Void loop(Stmt.Loop stmt) {
    out.scope(() -> loopInScope(stmt));
    return null;
  }

  private void loopInScope(Stmt.Loop stmt) {
    Stmt.Let counter = stmt.counter();
    if (counter != null) {
      let(counter);
    }
    Target next = newTarget();
    Target end = newTarget();
    continues.put(stmt.label(), next);
    breaks.put(stmt.label(), end);
    out.loopDepth++;
    Label test = loopTop(stmt, 1 + size(stmt.body()) / NODES_PER_STEP);
    condition(stmt.condition());
    out.code.ifZCmp(GeneratorAdapter.EQ, end.label());
    scope(stmt.body());
    out.code.mark(next.label());
    stmt.updates().forEach(this::assign);
    out.code.goTo(test);
    out.code.mark(end.label());
    out.loopDepth--;
    continues.remove(stmt.label());
    breaks.remove(stmt.label());
  }

  @Override
  public final Void block(Stmt.Block stmt) {
    Target end = newTarget();
    breaks.put(stmt.label(), end);
    scope(stmt.body());
    out.code.mark(end.label());
    breaks.remove(stmt.label());
    return null;
  }

  @Override
  public final Void breakOut(Stmt.Break stmt) {
    return jump(breaks, stmt.target());
  }

  @Override
  public final Void continueLoop(Stmt.Continue stmt) {
    return jump(continues, stmt.target());
  }

  @Override
  public final Void note(Stmt.Note stmt) {
    return null;
  }

  @Override
  public Void alloc(Stmt.Alloc stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void check(Stmt.Check stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void atomic(Stmt.Atomic stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void sync(Stmt.Sync stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void warpOp(Stmt.WarpOp stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void collective(Stmt.Collective stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void spawn(Stmt.Spawn stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void arrayCopy(Stmt.ArrayCopy stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void launch(Stmt.Launch stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void transfer(Stmt.Transfer stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void announce(Stmt.Announce stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void peek(Stmt.Peek stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void print(Stmt.Print stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void poke(Stmt.Poke stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void report(Stmt.Report stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void vectorCopy(Stmt.VectorCopy stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void vectorAtomicAdd(Stmt.VectorAtomicAdd stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void sharedSlice(Stmt.SharedSlice stmt) {
    throw misplaced(stmt);
  }

  @Override
  public Void iteration(Stmt.Iteration stmt) {
    throw misplaced(stmt);
  }
}
