package dev.gridstride.analysis;

import static dev.gridstride.ir.Exprs.allOf;
import static dev.gridstride.ir.Exprs.op;

import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Expr.Length;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.ArrayCopy;
import dev.gridstride.ir.Stmt.Atomic;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.Break;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Continue;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Return;
import dev.gridstride.ir.Stmt.Spawn;
import dev.gridstride.ir.Stmt.Sync;
import dev.gridstride.ir.Stmt.Transfer;
import dev.gridstride.ir.Stmt.VectorAtomicAdd;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What statements do, at a glance. */
public final class Effects {
  private Effects() {}

  /** The array variables through which the statements write. */
  public static Set<Var> writtenArrays(List<Stmt> body) {
    Set<Var> written = new LinkedHashSet<>();
    for (Stmt stmt : Walk.statements(body)) {
      Index target = Nodes.written(stmt);
      if (target != null) {
        written.add(target.array());
      }
      if (stmt instanceof ArrayCopy copy) {
        written.add(copy.to());
      } else if (stmt instanceof VectorAtomicAdd add && add.old() != null) {
        written.add(add.old());
      } else if (stmt instanceof Transfer transfer && transfer.writes()) {
        written.add(transfer.array());
      }
    }
    return written;
  }

  /** The array variables whose elements the statements read or write. */
  public static Set<Var> accessedArrays(List<Stmt> body) {
    Set<Var> accessed = new LinkedHashSet<>();
    for (Expr expr : Walk.expressions(body)) {
      if (expr instanceof Index index && index.rank() == 0) {
        accessed.add(index.array());
      }
    }
    return accessed;
  }

  /** The elements that one statement's own expressions read, apart from a place that it writes. */
  public static List<Index> loads(Stmt stmt) {
    List<Index> loads = new ArrayList<>();
    for (Expr whole : Nodes.expressions(stmt)) {
      Walk.expressions(whole).stream()
          .filter(e -> e instanceof Index && e.rank() == 0)
          .forEach(e -> loads.add((Index) e));
    }
    Index place =
        stmt instanceof Atomic atomic && atomic.target() instanceof Index cell
            ? cell
            : Nodes.written(stmt);
    if (place != null) {
      loads.remove(place);
    }
    return loads;
  }

  /** The operands that no short circuit skips. */
  public static List<Expr> sureOperands(Expr expr) {
    return expr instanceof Op op
            && EnumSet.of(Operator.AND, Operator.OR, Operator.SELECT).contains(op.operator())
        ? List.of(op.arg(0))
        : Nodes.operands(expr);
  }

  public static boolean alwaysEvaluates(Expr whole, Expr part) {
    return whole.equals(part)
        || sureOperands(whole).stream().anyMatch(operand -> alwaysEvaluates(operand, part));
  }

  /** The test that each subscript of an element or a row is in range. */
  public static Expr inRange(Index place) {
    return allOf(
        IntStream.range(0, place.indices().size())
            .mapToObj(d -> inRange(place.indices().get(d), new Length(place.array(), d)))
            .toList());
  }

  /** The value, with 0 for each element that is out of range. */
  public static Expr guarded(Expr value) {
    return Rewriter.expressions(
        value,
        part ->
            part instanceof Index load
                ? Exprs.select(inRange(load), load, Exprs.number(load.scalar(), 0))
                : part);
  }

  /** A workspace's subscript is a long. */
  private static Expr inRange(Expr subscript, Expr length) {
    return subscript.scalar() == Scalar.LONG
        ? Exprs.and(
            Exprs.ge(subscript, Const.of(0L)), Exprs.lt(subscript, Exprs.cast(Scalar.LONG, length)))
        : op(Operator.IN_RANGE, subscript, length);
  }

  /** Whether other threads' writes may become visible here. */
  public static boolean synchronises(List<Stmt> body) {
    return Walk.contains(body, Sync.class::isInstance);
  }

  public static boolean hasChecks(List<Stmt> body) {
    return Walk.contains(body, Check.class::isInstance);
  }

  /** The jumps and returns that leave the statements. A thread's return stays in its launch. */
  public static List<Stmt> exits(List<Stmt> body) {
    List<Stmt> exits = new ArrayList<>();
    for (Stmt stmt : body) {
      if (stmt instanceof Return || target(stmt) != null) {
        exits.add(stmt);
      } else if (!(stmt instanceof Spawn)) {
        Label own = label(stmt);
        for (List<Stmt> nested : Nodes.bodies(stmt)) {
          exits(nested).stream()
              .filter(exit -> own == null || target(exit) != own)
              .forEach(exits::add);
        }
      }
    }
    return exits;
  }

  /** The exits of a loop's body that end the loop. */
  public static List<Stmt> earlyExits(Loop loop) {
    return exits(loop.body()).stream()
        .filter(exit -> !(exit instanceof Continue jump && jump.target() == loop.label()))
        .toList();
  }

  /** Whether control never runs off the end of the statements. */
  public static boolean neverCompletes(List<Stmt> body) {
    return body.stream().anyMatch(Effects::neverCompletes);
  }

  public static boolean neverCompletes(Stmt stmt) {
    if (stmt instanceof If branch) {
      return neverCompletes(branch.then()) && neverCompletes(branch.otherwise());
    }
    if (stmt instanceof Check check) {
      return check.condition().equals(Const.FALSE);
    }
    if (stmt instanceof Block block) {
      return neverCompletes(block.body()) && !breaks(block.body(), block.label());
    }
    if (stmt instanceof Loop loop) {
      return loop.condition().equals(Const.TRUE) && !breaks(loop.body(), loop.label());
    }
    return stmt instanceof Return || target(stmt) != null;
  }

  public static boolean breaks(List<Stmt> body, Label label) {
    return Walk.contains(body, stmt -> stmt instanceof Break jump && jump.target() == label);
  }

  public static boolean continues(List<Stmt> body, Label label) {
    return Walk.contains(body, stmt -> stmt instanceof Continue jump && jump.target() == label);
  }

  public static boolean isJump(Stmt stmt) {
    return stmt instanceof Return || target(stmt) != null;
  }

  /** Where a break or continue goes. */
  public static @Nullable Label target(Stmt stmt) {
    if (stmt instanceof Break jump) {
      return jump.target();
    }
    return stmt instanceof Continue jump ? jump.target() : null;
  }

  private static @Nullable Label label(Stmt stmt) {
    if (stmt instanceof Loop loop) {
      return loop.label();
    }
    return stmt instanceof Block block ? block.label() : null;
  }
}
