package dev.gridstride.ir;

import dev.gridstride.ir.Expr.Index;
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
import java.util.List;
import java.util.function.UnaryOperator;

/** Rebuilds one statement from its expressions, the variables it binds, and its bodies. */
record StmtMapper(
    UnaryOperator<Expr> onExpr, UnaryOperator<Var> onBound, UnaryOperator<List<Stmt>> onBody)
    implements Stmt.Visitor<Stmt> {

  private Expr f(Expr expr) {
    return onExpr.apply(expr);
  }

  private List<Expr> f(List<Expr> exprs) {
    return Nodes.map(exprs, onExpr);
  }

  private Index place(Index index) {
    return (Index) f(index);
  }

  private Var name(Var variable) {
    return (Var) f(variable);
  }

  private Var bind(Var variable) {
    return onBound.apply(variable);
  }

  @Override
  public Let let(Let s) {
    return new Let(bind(s.variable()), s.value() == null ? null : f(s.value()), s.span());
  }

  @Override
  public Assign assign(Assign s) {
    return new Assign(bind(s.variable()), f(s.value()), s.span());
  }

  @Override
  public Stmt store(Store s) {
    return new Store(place(s.target()), f(s.value()), s.span());
  }

  @Override
  public Stmt alloc(Alloc s) {
    return new Alloc(bind(s.array()), s.space(), f(s.sizes()), s.zeroed(), s.result(), s.span());
  }

  @Override
  public Stmt table(Table s) {
    return new Table(bind(s.array()), s.sizes(), s.values(), s.span());
  }

  @Override
  public Stmt branch(If s) {
    return new If(f(s.condition()), onBody.apply(s.then()), onBody.apply(s.otherwise()), s.span());
  }

  @Override
  public Stmt loop(Loop s) {
    return new Loop(
        s.label(),
        s.counter() == null ? null : let(s.counter()),
        f(s.condition()),
        s.updates().stream().map(this::assign).toList(),
        onBody.apply(s.body()),
        s.info(),
        s.span());
  }

  @Override
  public Stmt block(Block s) {
    return new Block(s.label(), onBody.apply(s.body()), s.span());
  }

  @Override
  public Stmt breakOut(Break s) {
    return s;
  }

  @Override
  public Stmt continueLoop(Continue s) {
    return s;
  }

  @Override
  public Stmt returnFrom(Return s) {
    return new Return(f(s.values()), s.span());
  }

  @Override
  public Stmt check(Check s) {
    return new Check(f(s.condition()), s.failure(), f(s.details()), s.span());
  }

  @Override
  public Stmt atomic(Atomic s) {
    return new Atomic(
        s.old() == null ? null : bind(s.old()), s.op(), f(s.target()), f(s.operands()), s.span());
  }

  @Override
  public Stmt sync(Sync s) {
    return s;
  }

  @Override
  public Stmt warpOp(WarpOp s) {
    return new WarpOp(bind(s.result()), s.kind(), f(s.value()), f(s.lane()), s.span());
  }

  @Override
  public Stmt collective(Collective s) {
    return new Collective(
        bind(s.result()),
        f(s.value()),
        s.neutral() == null ? null : f(s.neutral()),
        bind(s.left()),
        bind(s.right()),
        f(s.combined()),
        s.span());
  }

  @Override
  public Stmt spawn(Spawn s) {
    return new Spawn(f(s.grid()), f(s.block()), onBody.apply(s.body()), s.span());
  }

  @Override
  public Stmt arrayCopy(ArrayCopy s) {
    return new ArrayCopy(
        name(s.from()), f(s.fromStart()), name(s.to()), f(s.toStart()), f(s.count()), s.span());
  }

  @Override
  public Stmt launch(Launch s) {
    return new Launch(
        s.kernel(),
        f(s.grid()),
        f(s.block()),
        f(s.sharedBytes()),
        f(s.args()),
        f(s.continues()),
        s.span());
  }

  @Override
  public Stmt transfer(Transfer s) {
    return new Transfer(name(s.array()), s.side(), s.writes(), f(s.overwrites()), s.span());
  }

  @Override
  public Stmt announce(Stmt.Announce s) {
    return new Stmt.Announce(name(s.array()), s.span());
  }

  @Override
  public Stmt peek(Peek s) {
    return new Peek(bind(s.result()), place(s.source()), s.span());
  }

  @Override
  public Stmt poke(Poke s) {
    return new Poke(place(s.target()), f(s.value()), s.span());
  }

  @Override
  public Stmt report(Report s) {
    return new Report(s.failure(), f(s.order()), f(s.details()), s.span());
  }

  @Override
  public Stmt vectorCopy(VectorCopy s) {
    return new VectorCopy(place(s.to()), place(s.from()), s.count(), s.span());
  }

  @Override
  public Stmt vectorAtomicAdd(VectorAtomicAdd s) {
    return new VectorAtomicAdd(
        place(s.target()), name(s.values()), s.old() == null ? null : name(s.old()), s.span());
  }

  @Override
  public Stmt sharedSlice(SharedSlice s) {
    return new SharedSlice(bind(s.array()), f(s.byteOffset()), f(s.count()), s.span());
  }

  @Override
  public Stmt iteration(Iteration s) {
    return new Iteration(s.counters().stream().map(this::name).toList(), s.span());
  }

  @Override
  public Stmt print(Stmt.Print s) {
    return new Stmt.Print(s.toError(), s.format(), f(s.values()), s.span());
  }

  @Override
  public Stmt note(Note s) {
    return s;
  }
}
