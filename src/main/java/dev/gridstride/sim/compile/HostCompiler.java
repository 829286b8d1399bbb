package dev.gridstride.sim.compile;

import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Walk;
import dev.gridstride.sim.Run;
import dev.gridstride.sim.compile.ClassBuilder.Field;
import dev.gridstride.sim.machine.ArrayRef;
import dev.gridstride.sim.machine.FrameClass;
import dev.gridstride.sim.machine.HostFrame;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Compiles an entry point's host code into a {@link HostFrame}. */
public final class HostCompiler extends StmtCompiler {
  private static final Set<Operator> ORDERS =
      Set.of(Operator.LT, Operator.LE, Operator.GT, Operator.GE);

  private final Routine routine;

  private HostCompiler(Emitter out, Routine routine) {
    super(new ExprCompiler.OnHost(out));
    this.routine = routine;
  }

  public static FrameClass compile(Routine routine) {
    ClassBuilder owner = new ClassBuilder(HostFrame.class, Run.class, ArrayRef.class);
    HostCompiler compiler =
        new HostCompiler(new Emitter(owner, RUN, routine.signature().span()), routine);
    compiler.parameters(routine.parameters().stream().map(Routine.Parameter::variable).toList());
    compiler.body(routine.body());
    return owner.load("`" + routine.signature().methodName() + "`");
  }

  private void push(Expr operand) {
    out.code.loadThis();
    if (operand.rank() > 0) {
      exprs.value(operand);
      out.code.call("pushArray");
    } else {
      exprs.usedBits(operand);
      out.code.call("pushScalar");
    }
  }

  /** A loop with no end in sight is also charged for its launches and copies. */
  @Override
  Label loopTop(Stmt.Loop loop, int weight) {
    if (countsToABound(loop)) {
      return super.loopTop(loop, weight);
    }
    Field start = out.temporary(Type.LONG_TYPE);
    out.code.loadThis();
    out.code.loadThis();
    out.code.call("work");
    out.code.store(start);
    Label top = super.loopTop(loop, weight);
    out.code.loadThis();
    out.code.load(start);
    out.code.call("limitWorkSince", out.site());
    return top;
  }

  /** A guess from the header. Where it is wrong, the step limit still comes, only later. */
  private static boolean countsToABound(Stmt.Loop loop) {
    Stmt.Let counter = loop.counter();
    return counter != null
        && !loop.updates().isEmpty()
        && Walk.contains(
            loop.condition(),
            part ->
                part instanceof Expr.Op test
                    && ORDERS.contains(test.operator())
                    && test.args().stream()
                        .anyMatch(
                            side ->
                                Walk.mentions(side, Set.of(counter.variable()))
                                    && !Walk.loads(side)));
  }

  @Override
  public Void returnFrom(Stmt.Return stmt) {
    if (stmt.values().size() != routine.results().size()) {
      throw out.malformed("the entry point has " + routine.results().size() + " results");
    }
    for (int position = 0; position < stmt.values().size(); position++) {
      push(stmt.values().get(position));
      List<Expr> sizes = routine.results().get(position).sizes();
      if (sizes != null) {
        sizes.forEach(this::push);
      }
    }
    out.code.loadThis();
    out.code.call("finish", out.site());
    leave();
    return null;
  }

  @Override
  public Void alloc(Stmt.Alloc stmt) {
    if (stmt.space() != Stmt.Space.HEAP && stmt.space() != Stmt.Space.RESULT) {
      throw misplaced(stmt);
    }
    stmt.sizes().forEach(this::push);
    out.code.loadThis();
    out.code.loadThis();
    out.code.call("allocate", out.site());
    define(stmt.array());
    return null;
  }

  @Override
  public Void check(Stmt.Check stmt) {
    Label holds = out.code.newLabel();
    exprs.value(stmt.condition());
    out.code.ifZCmp(GeneratorAdapter.NE, holds);
    stmt.details().forEach(this::push);
    out.code.loadThis();
    out.code.call("fail", out.site());
    out.code.mark(holds);
    return null;
  }

  @Override
  public Void print(Stmt.Print stmt) {
    stmt.values().forEach(this::push);
    out.code.loadThis();
    out.code.call("print", out.site());
    return null;
  }

  @Override
  public Void launch(Stmt.Launch stmt) {
    if (stmt.args().size() != stmt.kernel().parameters().size()) {
      throw out.malformed("the kernel has " + stmt.kernel().parameters().size() + " parameters");
    }
    stmt.grid().forEach(this::push);
    stmt.block().forEach(this::push);
    push(stmt.sharedBytes());
    push(stmt.continues());
    stmt.args().forEach(this::push);
    out.code.loadThis();
    out.code.call("launch", out.site());
    return null;
  }

  @Override
  public Void transfer(Stmt.Transfer stmt) {
    out.code.loadThis();
    exprs.value(stmt.array());
    exprs.value(stmt.overwrites());
    out.code.call("transfer", out.site());
    return null;
  }

  /** Launches end before the host goes on, so there is nothing to wait beside. */
  @Override
  public Void announce(Stmt.Announce stmt) {
    return null;
  }

  @Override
  public Void peek(Stmt.Peek stmt) {
    out.code.loadThis();
    out.code.loadThis();
    out.code.call("peek", exprs.place(stmt.source()));
    defineFromBits(stmt.result());
    return null;
  }

  @Override
  public Void poke(Stmt.Poke stmt) {
    out.code.loadThis();
    int site = exprs.place(stmt.target());
    exprs.usedBits(stmt.value());
    out.code.call("poke", site);
    return null;
  }
}
