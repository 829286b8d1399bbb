package dev.gridstride.ir;

import dev.gridstride.ir.Expr.Call;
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
import dev.gridstride.ir.Stmt.Peek;
import dev.gridstride.ir.Stmt.Poke;
import dev.gridstride.ir.Stmt.Report;
import dev.gridstride.ir.Stmt.Return;
import dev.gridstride.ir.Stmt.SharedSlice;
import dev.gridstride.ir.Stmt.Spawn;
import dev.gridstride.ir.Stmt.Store;
import dev.gridstride.ir.Stmt.Sync;
import dev.gridstride.ir.Stmt.Transfer;
import dev.gridstride.ir.Stmt.VectorAtomicAdd;
import dev.gridstride.ir.Stmt.VectorCopy;
import dev.gridstride.ir.Stmt.WarpOp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks types, scopes, jumps and host or device placement. A violation is a translator bug. */
public final class Verifier {
  private enum Place {
    HOST,
    KERNEL,
    HELPER
  }

  private static final Set<Class<? extends Stmt>> SOURCE_ONLY =
      Set.of(Spawn.class, Collective.class, ArrayCopy.class);
  private static final Set<Class<? extends Stmt>> HOST_ONLY =
      Set.of(
          Spawn.class,
          Launch.class,
          Transfer.class,
          Stmt.Announce.class,
          Peek.class,
          Poke.class,
          Stmt.Print.class);
  private static final Set<Class<? extends Stmt>> KERNEL_ONLY =
      Set.of(
          Sync.class,
          WarpOp.class,
          Collective.class,
          Report.class,
          VectorCopy.class,
          VectorAtomicAdd.class,
          SharedSlice.class,
          Iteration.class);

  private final boolean lowered;
  private final List<Type> results;
  private final Set<Helper> seen;
  private final Set<Var> inScope = new HashSet<>();
  private final Map<Label, Stmt> targets = new HashMap<>();
  private Place place;

  private Verifier(boolean lowered, Place place, List<Type> results, Set<Helper> seen) {
    this.lowered = lowered;
    this.place = place;
    this.results = results;
    this.seen = seen;
  }

  /** For a routine in source form, or on its way to lowered form. */
  public static void checkSource(Routine routine) {
    check(routine, false);
  }

  public static void checkLowered(Routine routine) {
    check(routine, true);
  }

  private static void check(Routine routine, boolean lowered) {
    List<Var> parameters = routine.parameters().stream().map(Routine.Parameter::variable).toList();
    List<Type> results = routine.results().stream().map(Routine.Result::type).toList();
    new Verifier(lowered, Place.HOST, results, new HashSet<>())
        .function(parameters, routine.body());
  }

  private void function(List<Var> parameters, List<Stmt> body) {
    if (place == Place.HOST && !Collections.disjoint(parameters, Walk.assigned(body))) {
      throw new IllegalStateException("a parameter is assigned");
    }
    inScope.addAll(parameters);
    scope(body);
  }

  private void scope(List<Stmt> body) {
    List<Var> declared = new ArrayList<>();
    for (Stmt stmt : body) {
      statement(stmt);
      Var variable = Nodes.declared(stmt);
      if (variable != null) {
        require(inScope.add(variable), stmt, variable + " is declared twice");
        declared.add(variable);
      }
    }
    declared.forEach(inScope::remove);
  }

  private void statement(Stmt stmt) {
    placement(stmt);
    if (stmt instanceof Loop loop) {
      Let counter = loop.counter();
      if (counter != null) {
        statement(counter);
        require(inScope.add(counter.variable()), stmt, "the counter is declared twice");
      }
      expression(loop.condition(), stmt);
      same(Scalar.BOOLEAN, loop.condition(), stmt);
      loop.updates().forEach(this::statement);
      labelled(loop.label(), stmt, loop.body());
      if (counter != null) {
        inScope.remove(counter.variable());
      }
      return;
    }
    List<Var> operands = stmt instanceof Collective c ? List.of(c.left(), c.right()) : List.of();
    inScope.addAll(operands);
    Nodes.expressions(stmt).forEach(expr -> expression(expr, stmt));
    operands.forEach(inScope::remove);
    types(stmt);
    if (stmt instanceof Block block) {
      labelled(block.label(), stmt, block.body());
    } else if (stmt instanceof Spawn spawn) {
      place = Place.KERNEL;
      scope(spawn.body());
      place = Place.HOST;
    } else if (stmt instanceof Launch launch) {
      List<Var> parameters =
          launch.kernel().parameters().stream().map(Kernel.Parameter::variable).toList();
      require(parameters.size() == launch.args().size(), stmt, "wrong number of arguments");
      for (int k = 0; k < parameters.size(); k++) {
        Expr arg = launch.args().get(k);
        Var parameter = parameters.get(k);
        require(
            arg.scalar() == parameter.scalar() && Math.min(arg.rank(), 1) == parameter.rank(),
            stmt,
            "bad " + parameter);
        require(
            arg instanceof Const || !launch.kernel().parameters().get(k).fixed(),
            stmt,
            parameter + " must be constant");
      }
      new Verifier(true, Place.KERNEL, List.of(), seen)
          .function(parameters, launch.kernel().body());
    } else {
      Nodes.bodies(stmt).forEach(this::scope);
    }
  }

  private void labelled(Label label, Stmt stmt, List<Stmt> body) {
    require(targets.put(label, stmt) == null, stmt, "the label is in use");
    scope(body);
    targets.remove(label);
  }

  private void placement(Stmt stmt) {
    require(!(lowered && SOURCE_ONLY.contains(stmt.getClass())), stmt, "not lowered");
    require(place == Place.HOST || !HOST_ONLY.contains(stmt.getClass()), stmt, "host code only");
    require(place == Place.KERNEL || !KERNEL_ONLY.contains(stmt.getClass()), stmt, "kernels only");
    if (lowered && stmt instanceof Check) {
      require(place == Place.HOST, stmt, "host code only");
    } else if (lowered && stmt instanceof Atomic atomic) {
      require(place == Place.KERNEL && atomic.target() instanceof Index, stmt, "not lowered");
    } else if (lowered && stmt instanceof Alloc alloc) {
      boolean onDevice = alloc.space() == Stmt.Space.LOCAL || alloc.space() == Stmt.Space.SHARED;
      require(onDevice == (place == Place.KERNEL), stmt, "wrong space");
      require(!onDevice || alloc.sizes().get(0) instanceof Const, stmt, "the size is not constant");
    }
  }

  private void types(Stmt stmt) {
    if (stmt instanceof Let let && let.value() != null) {
      same(let.variable().type(), let.value(), stmt);
    } else if (stmt instanceof Assign assign) {
      expression(assign.variable(), stmt);
      same(assign.variable().type(), assign.value(), stmt);
    } else if (stmt instanceof Store store) {
      require(store.target().rank() == 0, stmt, "stores a row");
      same(store.target().type(), store.value(), stmt);
    } else if (stmt instanceof Poke poke) {
      same(poke.target().type(), poke.value(), stmt);
    } else if (stmt instanceof Alloc alloc) {
      require(alloc.sizes().size() == alloc.array().rank(), stmt, "a size for each dimension");
    } else if (stmt instanceof If branch) {
      same(Scalar.BOOLEAN, branch.condition(), stmt);
    } else if (stmt instanceof Check check) {
      same(Scalar.BOOLEAN, check.condition(), stmt);
    } else if (stmt instanceof Report report) {
      same(Scalar.LONG, report.order(), stmt);
    } else if (stmt instanceof Atomic atomic) {
      require(atomic.operands().size() == atomic.op().operandCount(), stmt, "wrong operands");
      atomic.operands().forEach(operand -> same(atomic.target().type(), operand, stmt));
      if (atomic.old() != null) {
        same(atomic.target().type(), atomic.old(), stmt);
      }
    } else if (stmt instanceof Return exit) {
      List<Type> wanted = place == Place.KERNEL ? List.of() : results;
      require(
          exit.values().stream().map(Expr::type).toList().equals(wanted),
          stmt,
          "must return " + wanted);
    } else if (stmt instanceof Break jump) {
      require(targets.containsKey(jump.target()), stmt, "no such label");
    } else if (stmt instanceof Continue jump) {
      require(targets.get(jump.target()) instanceof Loop, stmt, "no such loop");
    }
  }

  private void expression(Expr whole, Stmt stmt) {
    for (Expr expr : Walk.expressions(whole)) {
      if (expr instanceof Var variable) {
        require(inScope.contains(variable), stmt, variable + " is not in scope");
        require(
            !(lowered && place != Place.HOST && variable.rank() > 1),
            stmt,
            variable + " is not flat");
      } else if (expr instanceof Op op) {
        require(
            place == Place.KERNEL || !op.operator().isKernelOnly(),
            stmt,
            op.operator() + " outside a kernel");
        require(
            place == Place.HOST || !op.operator().isHostOnly(),
            stmt,
            op.operator() + " outside the host");
      } else if (lowered && expr instanceof Length length) {
        require(
            place == Place.HOST && length.array() instanceof Var, stmt, "a length is not lowered");
      } else if (expr instanceof Call call && seen.add(call.helper())) {
        Helper helper = call.helper();
        new Verifier(lowered, Place.HELPER, List.of(helper.result()), seen)
            .function(helper.parameters(), helper.body());
      }
    }
  }

  private static void same(Type wanted, Expr value, Stmt stmt) {
    require(wanted.equals(value.type()), stmt, "expected " + wanted + ", not " + value.type());
  }

  private static void require(boolean holds, Stmt stmt, String otherwise) {
    if (!holds) {
      String head = IrPrinter.print(List.of(stmt)).lines().findFirst().orElse("");
      throw new IllegalStateException("bad IR at " + stmt.span() + ": " + otherwise + ": " + head);
    }
  }
}
