package dev.gridstride.lower.host;

import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.eq;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.number;
import static dev.gridstride.ir.Exprs.op;

import dev.gridstride.analysis.Jumps;
import dev.gridstride.analysis.Origins;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Length;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Kernel;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Alloc;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Peek;
import dev.gridstride.ir.Stmt.Poke;
import dev.gridstride.ir.Stmt.Return;
import dev.gridstride.ir.Stmt.Store;
import dev.gridstride.ir.Stmt.Sync;
import dev.gridstride.ir.Stmt.Table;
import dev.gridstride.ir.Stmt.Transfer;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes a host loop as a kernel. Every thread runs the loop's own statements, with the same
 * results, and takes its share of each step. A barrier over the grid follows whatever writes
 * memory.
 */
final class ResidentKernel {
  private static final Expr LEADS = eq(op(Operator.THREAD_INDEX), integer(0));

  private final SwappedArrays swapped;
  private final Foresight foresight;
  private final Handover handover;
  private final Origins origins;

  private final KernelTerms terms;
  private final NarrowSteps narrow;

  /** For each array variable, the position of what it names among {@link SwappedArrays#all}. */
  private final Map<Var, Var> numbers = new HashMap<>();

  private final Set<Var> peeked = new HashSet<>();

  /** Whether a slower thread may still be about to read one of {@link #peeked}. */
  private boolean peeking;

  private final List<Stmt> body;

  ResidentKernel(
      Loop loop,
      Set<Var> liveAtEntry,
      SwappedArrays swapped,
      Foresight foresight,
      Handover handover,
      Origins origins) {
    this.swapped = swapped;
    this.foresight = foresight;
    this.handover = handover;
    this.origins = origins;
    narrow = new NarrowSteps(swapped);
    terms =
        new KernelTerms(
            length -> {
              Unsuited.unless(!swapped.isWorkspace((Var) ((Length) length).array()));
              return swapped.steady(length);
            });
    List<Stmt> alone = List.of(loop);
    Walk.statements(loop.body(), Peek.class).forEach(peek -> peeked.add(peek.source().array()));
    Code code = new Code(loop.span());
    Set<Var> bound = Walk.declared(alone);
    bound.addAll(Walk.assigned(alone));
    bound.removeIf(swapped::isWorkspace);
    for (Var variable : bound) {
      terms.adopt(variable);
      if (variable.rank() > 0) {
        numbers.put(variable, new Var(variable + "_number", Scalar.INT));
      }
    }
    for (Var variable : Walk.carried(alone)) {
      Var first =
          liveAtEntry.contains(variable) ? terms.parameter(variable, "first_" + variable) : null;
      code.declare(
          terms.of(variable),
          first != null || variable.rank() > 0 ? first : number(variable.scalar(), 0));
      if (variable.rank() > 0) {
        code.declare((Var) numberOf(variable), integer(swapped.all().indexOf(variable)));
      }
    }
    statement(loop, code);
    leave(null, code);
    List<Stmt> top = new ArrayList<>();
    List<Stmt> rest =
        Rewriter.statements(
            code.build(),
            stmt ->
                (stmt instanceof Table || Steps.isShared(stmt)) && top.add(stmt)
                    ? List.of()
                    : List.of(stmt));
    body = Tidy.run(Jumps.joined(top.stream().distinct().toList(), rest));
  }

  List<Stmt> body() {
    return body;
  }

  /** What the host must test before the loop. */
  Expr needs() {
    return narrow.needs();
  }

  /** The arguments in the host's terms, each with its parameter. */
  Map<Expr, Kernel.Parameter> arguments() {
    return terms.arguments(body);
  }

  private Expr numberOf(Var array) {
    Var number = numbers.get(array);
    return number != null ? number : integer(swapped.all().indexOf(array));
  }

  private List<Stmt> scope(List<Stmt> source) {
    List<Stmt> all = new ArrayList<>();
    source.forEach(stmt -> all.addAll(Code.of(stmt.span(), code -> statement(stmt, code))));
    return all;
  }

  private void statement(Stmt stmt, Code code) {
    if (stmt instanceof Launch launch) {
      step(launch, code);
    } else if (stmt instanceof Alloc alloc) {
      clear(alloc, code);
    } else if (stmt instanceof Peek peek) {
      code.declare(terms.of(peek.result()), terms.element(peek.source()));
      peeking = true;
    } else if (stmt instanceof Poke poke) {
      aboutToWrite(poke.target().array(), code);
      code.when(
          LEADS,
          leader -> leader.store(terms.element(poke.target()), terms.expression(poke.value())));
      barrier(code);
    } else if (stmt instanceof Check check) {
      code.when(
          Const.of(!foresight.knows(check.condition())), open -> terms.check(check, LEADS, open));
    } else if (handover.isExit(stmt)) {
      leave(stmt, code);
    } else if (stmt instanceof If branch) {
      branch(branch, code);
    } else if (!(stmt instanceof Transfer)) {
      plain(stmt, code);
    }
  }

  private void plain(Stmt stmt, Code code) {
    Unsuited.unless(!(stmt instanceof Store || stmt instanceof Stmt.Print));
    boolean peeks = Walk.contains(List.of(stmt), Peek.class::isInstance);
    boolean before = peeking;
    peeking |= peeks && stmt instanceof Loop;
    code.emit(Nodes.mapBodies(terms.header(stmt), empty -> scope(Nodes.bodies(stmt).get(0))));
    peeking |= before || peeks;
    if (!(stmt instanceof Loop)
        && Nodes.bound(stmt).stream().anyMatch(variable -> variable.rank() > 0)) {
      Var number = (Var) numberOf(Nodes.bound(stmt).get(0));
      Expr value =
          Nodes.expressions(stmt).stream()
              .map(from -> numberOf((Var) from))
              .findAny()
              .orElse(integer(-1));
      code.emit(
          stmt instanceof Let
              ? new Let(number, value, stmt.span())
              : new Assign(number, value, stmt.span()));
    }
  }

  /** The rehearsal has shown that no step takes a way that needs the host. */
  private void branch(If branch, Code code) {
    if (Foresight.needsHost(branch.then()) || Foresight.needsHost(branch.otherwise())) {
      for (List<Stmt> way : Nodes.bodies(branch)) {
        if (!Foresight.needsHost(way)) {
          code.emit(new Block(new Label("scope"), scope(way), branch.span()));
        }
      }
      return;
    }
    boolean before = peeking;
    List<Stmt> then = scope(branch.then());
    boolean afterThen = peeking;
    peeking = before;
    List<Stmt> otherwise = scope(branch.otherwise());
    peeking |= afterThen;
    boolean shares = endsInBarrier(then) && endsInBarrier(otherwise);
    int cut = shares ? 1 : 0;
    code.emit(
        new If(
            terms.expression(branch.condition()),
            then.subList(0, then.size() - cut),
            otherwise.subList(0, otherwise.size() - cut),
            branch.span()));
    if (shares) {
      barrier(code);
    }
  }

  private static boolean endsInBarrier(List<Stmt> body) {
    return !body.isEmpty() && body.get(body.size() - 1) instanceof Sync;
  }

  private void step(Launch launch, Code code) {
    for (int k = 0; k < launch.args().size(); k++) {
      if (launch.kernel().parameters().get(k).written()) {
        aboutToWrite((Var) launch.args().get(k), code);
      }
    }
    Expr blocks = Steps.strides(launch) ? integer(0) : terms.expression(launch.grid().get(0));
    Steps.write(
        launch,
        narrow.body(launch),
        blocks,
        launch.args().stream().map(terms::expression).toList(),
        code);
    barrier(code);
  }

  private void clear(Alloc alloc, Code code) {
    if (alloc.zeroed()) {
      aboutToWrite(alloc.array(), code);
      code.range(
          "k",
          cast(Scalar.LONG, op(Operator.THREAD_INDEX)),
          terms.expression(Steps.elements(alloc)),
          op(Operator.THREAD_COUNT),
          (each, k) ->
              each.store(
                  Exprs.element(terms.of(alloc.array()), k), number(alloc.array().scalar(), 0)));
      barrier(code);
    }
  }

  private void aboutToWrite(Var array, Code code) {
    terms.markWritten(swapped.mayName(array));
    if (peeking && peeked.stream().anyMatch(other -> origins.mayShare(array, other))) {
      barrier(code);
    }
  }

  private void barrier(Code code) {
    code.emit(new Sync(Stmt.SyncKind.GRID, code.span()));
    peeking = false;
  }

  /** Tells the host how the loop ended, and with which values. */
  private void leave(@Nullable Stmt exit, Code code) {
    code.when(
        LEADS,
        leader ->
            handover.write(
                exit,
                () -> {
                  terms.markWritten(Set.of(handover.buffer()));
                  return terms.of(handover.buffer());
                },
                variable -> variable.rank() > 0 ? numberOf(variable) : terms.of(variable),
                leader));
    code.emit(new Return(List.of(), code.span()));
  }
}
