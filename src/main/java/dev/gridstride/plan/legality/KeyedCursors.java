package dev.gridstride.plan.legality;

import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.isConstant;
import static dev.gridstride.ir.Exprs.le;
import static dev.gridstride.ir.Exprs.not;
import static dev.gridstride.ir.Exprs.op;

import dev.gridstride.analysis.Access;
import dev.gridstride.analysis.Atom;
import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.Definitions;
import dev.gridstride.analysis.Dependence;
import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Facts;
import dev.gridstride.analysis.Jumps;
import dev.gridstride.analysis.LoopFacts;
import dev.gridstride.analysis.Origins;
import dev.gridstride.analysis.Poly;
import dev.gridstride.analysis.Spelling;
import dev.gridstride.analysis.State;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.ArrayType;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Call;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Expr.Length;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Atomic;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Continue;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Store;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A loop whose iterations each take the next value of one of many cursors, as in {@code
 * out[next[key]++] = x}. Given that value, its <i>rank</i>, an iteration depends on no other.
 *
 * @param cursors the array {@code next}
 * @param step 1 or -1
 * @param finding what an iteration does before it touches its cursor, without its effects
 * @param key the cursor's subscript, after {@code finding}
 * @param ranked the loop's body, which has no cursor, and declares {@code rank} without a value
 * @param scattered the arrays whose elements an iteration finds by its rank
 * @param offset what stores add to the rank, in terms of {@code key}, if they are apart only while
 *     the cursors' ranges are; else null
 * @param spacing the most elements that one rank stands for, as in {@code out[3 * rank + d]}
 */
public record KeyedCursors(
    Var cursors,
    int step,
    List<Stmt> finding,
    Expr key,
    Var rank,
    List<Stmt> ranked,
    Set<Var> scattered,
    @Nullable Expr offset,
    int spacing) {

  /** The loop's number of iterations, where the guard holds; both on the host. */
  public record Extent(State host, Expr guard, Expr trips) {
    /** Null unless the iterations can be numbered by an int, and their counters found again. */
    public static @Nullable Extent of(Loop loop, State before, int most) {
      Counted form = Counted.of(loop);
      if (form == null
          || Stream.of(form.start(), form.step())
              .anyMatch(
                  part -> Walk.loads(part) || !before.origins().isInvariant(part, loop.body()))) {
        return null;
      }
      GuardedLoop current = new GuardedLoop(loop, before);
      current.guardCounters();
      LoopFacts.Induction induction = current.facts.of(current.loop).induction();
      Expr trips = induction == null ? null : new Spelling(current.host).of(induction.trips());
      return trips == null
          ? null
          : new Extent(
              current.host, and(Guard.all(current.guards), le(trips, integer(most))), trips);
    }
  }

  /** Null unless the loop has such cursors, and nothing else that orders its iterations. */
  public static @Nullable KeyedCursors in(Loop loop, State host) {
    if (LoopShape.obstacle(loop) != null || loop.info().order() == LoopInfo.Order.PARALLEL) {
      return null;
    }
    for (Var array : Effects.writtenArrays(loop.body())) {
      if (array.type().equals(new ArrayType(Scalar.INT, 1))) {
        KeyedCursors found = new Search(loop, array, host).run();
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  private static final class Search {
    private final Loop loop;
    private final Var cursors;
    private final State host;
    private final Var rank = new Var("rank", Scalar.INT);
    private final Set<Var> written;
    private final Set<Var> assigned;
    private final Map<Var, Expr> formulas = new HashMap<>();
    private final List<Stmt> finding = new ArrayList<>();
    private final Set<Var> scattered = new HashSet<>();
    private @Nullable Index cursor;
    private int step;
    private int spacing = 1;

    Search(Loop loop, Var cursors, State host) {
      this.loop = loop;
      this.cursors = cursors;
      this.host = host;
      written = Effects.writtenArrays(loop.body());
      assigned = Definitions.changing(loop.body());
      Set<Var> once = new HashSet<>();
      Walk.statements(loop.body(), Let.class).stream()
          .map(Let::variable)
          .filter(variable -> !once.add(variable))
          .forEach(assigned::add);
    }

    @Nullable KeyedCursors run() {
      if (Walk.declared(loop.body()).stream().anyMatch(own -> own.rank() > 0)
          || assigned.stream().anyMatch(variable -> variable.rank() > 0)) {
        return null;
      }
      List<Stmt> ranked = ranked(loop.body(), finding);
      if (ranked == null || cursor == null || !Walk.used(Tidy.run(ranked)).contains(rank)) {
        return null;
      }
      Expr key = cursor.indices().get(0);
      Set<Var> varying = Walk.declared(List.of(loop));
      List<Stmt> slice = Tidy.run(finding);
      boolean standsAlone =
          Collections.disjoint(Effects.accessedArrays(slice), written)
              && Collections.disjoint(Walk.free(slice), Walk.carried(loop.body()))
              && Walk.statements(slice, Loop.class).stream()
                  .allMatch(inner -> !Effects.hasChecks(inner.body()) && Counted.of(inner) != null);
      if (!standsAlone || !Walk.mentions(expanded(key), varying) || !keysRepeat()) {
        return null;
      }
      Set<Expr> offsets = new HashSet<>();
      for (Var array : written) {
        if (array != cursors && !isApart(array, ranked, expanded(key), offsets)) {
          return null;
        }
      }
      return offsets.size() > 1
          ? null
          : new KeyedCursors(
              cursors,
              step,
              slice,
              expanded(key),
              rank,
              ranked,
              scattered,
              offsets.stream().findAny().orElse(null),
              spacing);
    }

    /** If each iteration has a cursor of its own, the loop is a plain map. */
    private boolean keysRepeat() {
      GuardedLoop counted =
          new GuardedLoop((Loop) Rewriter.expressions(List.of(loop), expr -> expr).get(0), host);
      counted.guardCounters();
      if (counted.facts.of(counted.loop).induction() == null) {
        return false;
      }
      Dependence dependence = new Dependence(counted.loop, counted.facts);
      return Access.in(counted.loop, counted.facts).stream()
          .anyMatch(
              one ->
                  one.array() == cursors
                      && one.kind() != Access.Kind.READ
                      && dependence.separate(one, one).isEmpty());
    }

    private boolean touches(Stmt stmt) {
      return Effects.accessedArrays(List.of(stmt)).contains(cursors);
    }

    /** The statements without the cursors, which one unbroken stretch of them must hold. */
    private @Nullable List<Stmt> ranked(List<Stmt> body, List<Stmt> before) {
      int first = (int) body.stream().takeWhile(stmt -> !touches(stmt)).count();
      if (first == body.size()) {
        return null;
      }
      List<Stmt> start = body.subList(0, first);
      List<Stmt> rest = body.subList(first, body.size());
      start.forEach(this::learn);
      before.addAll(withoutEffects(start));
      if (rest.get(0) instanceof If branch && rest.stream().skip(1).noneMatch(this::touches)) {
        boolean inThen = branch.then().stream().anyMatch(this::touches);
        List<Stmt> other = inThen ? branch.otherwise() : branch.then();
        if (touches(new If(branch.condition(), other, branch.span()))) {
          return null;
        }
        Expr skips = inThen ? not(branch.condition()) : branch.condition();
        before.add(
            new If(skips, List.of(new Continue(loop.label(), branch.span())), branch.span()));
        List<Stmt> inner = ranked(inThen ? branch.then() : branch.otherwise(), before);
        if (inner == null) {
          return null;
        }
        List<Stmt> all = new ArrayList<>(body);
        all.set(
            first,
            new If(
                branch.condition(), inThen ? inner : other, inThen ? other : inner, branch.span()));
        return all;
      }
      List<Stmt> stretch = stretch(rest, before);
      return stretch == null ? null : Jumps.joined(start, stretch);
    }

    /** Statements of which the first touches the cursor, and one is sure to move it. */
    private @Nullable List<Stmt> stretch(List<Stmt> body, List<Stmt> before) {
      Index place =
          (Index)
              Walk.expressions(body).stream()
                  .filter(part -> part instanceof Index index && index.array() == cursors)
                  .findFirst()
                  .orElseThrow();
      Expr key = expanded(place.indices().get(0));
      if (!Nodes.bodies(body.get(0)).isEmpty()
          || Nodes.expressions(body.get(0)).stream()
              .noneMatch(whole -> Effects.alwaysEvaluates(whole, place))
          || Walk.mentions(key, Walk.assigned(body))
          || Walk.mentions(key, Walk.declared(body))
          || Walk.mentions(key, Walk.carried(loop.body()))
          || loadsWritten(key)) {
        return null;
      }
      cursor = place;
      // A check keeps the key's variables alive. The Java may just have made it.
      Expr exists = op(Operator.IN_RANGE, key, new Length(cursors, 0));
      if (before.isEmpty()
          || !(before.get(before.size() - 1) instanceof Check last
              && last.condition().equals(exists))) {
        before.add(new Check(exists, Facts.ASSUMED, loop.span()));
      }
      List<Stmt> result = new ArrayList<>(List.of(new Let(rank, null, loop.span())));
      for (Stmt source : body) {
        Expr now = step == 0 ? rank : op(Operator.ADD, rank, integer(step));
        Index target = Nodes.written(source);

        UnaryOperator<Expr> read =
            part ->
                part instanceof Index load
                        && load.array() == cursors
                        && expanded(load.indices().get(0)).equals(key)
                    ? now
                    : part;
        if (target != null && target.array() == cursors) {
          if (step != 0
              || !expanded(target.indices().get(0)).equals(key)
              || !findStep(source, read)) {
            return null;
          }
          if (source instanceof Atomic atomic && atomic.old() != null) {
            result.add(new Let(atomic.old(), rank, source.span()));
            learn(result.get(result.size() - 1));
          }
        } else if ((step == 0 && !Effects.exits(List.of(source)).isEmpty())
            || Effects.writtenArrays(List.of(source)).contains(cursors)
            || Walk.contains(
                List.of(source),
                s -> s instanceof Atomic a && Origins.base(a.target()) == cursors)) {
          return null;
        } else {
          Stmt stmt = Rewriter.expressions(List.of(source), read).get(0);
          Walk.statements(List.of(stmt)).forEach(this::learn);
          result.add(stmt);
        }
      }
      return step == 0 || result.stream().anyMatch(this::touches) ? null : result;
    }

    private boolean findStep(Stmt update, UnaryOperator<Expr> read) {
      Expr value =
          update instanceof Atomic atomic
              ? atomic.op().newValue(rank, atomic.operands())
              : Rewriter.expressions(((Store) update).value(), read);
      Expr moved = beyondRank(expanded(value));
      step = moved == null ? 0 : isConstant(moved, 1) ? 1 : isConstant(moved, -1) ? -1 : 0;
      return step != 0;
    }

    /** What the sum adds to the rank; null if it is no such sum. */
    private @Nullable Expr beyondRank(Expr sum) {
      if (sum == rank) {
        return integer(0);
      }
      if (!(sum instanceof Op op)
          || (op.operator() != Operator.ADD && op.operator() != Operator.SUB)) {
        return null;
      }
      int side = op.operator() == Operator.ADD && Walk.mentions(op.arg(1), Set.of(rank)) ? 1 : 0;
      Expr inner = beyondRank(op.arg(side));
      return inner == null || Walk.mentions(op.arg(1 - side), Set.of(rank))
          ? null
          : Tidy.simplify(op(op.operator(), inner, op.arg(1 - side)));
    }

    private void learn(Stmt stmt) {
      if (stmt instanceof Let let && let.value() != null && !assigned.contains(let.variable())) {
        Expr value = expanded(let.value());
        if (value.type() == Scalar.INT
            && !Walk.mentions(value, assigned)
            && !loadsWritten(value)
            && Walk.expressions(value).size() < 64) {
          formulas.put(let.variable(), value);
        }
      }
    }

    private boolean loadsWritten(Expr value) {
      return Walk.contains(
          value, part -> part instanceof Index load && written.contains(load.array()));
    }

    private Expr expanded(Expr expr) {
      return Rewriter.substitute(expr, formulas);
    }

    private List<Stmt> withoutEffects(List<Stmt> body) {
      Set<Var> carried = Walk.carried(loop.body());
      return Rewriter.statements(
          body,
          stmt -> {
            if (stmt instanceof Atomic atomic && atomic.old() != null) {
              return List.of(new Let(atomic.old(), atomic.target(), atomic.span()));
            }
            boolean isEffect =
                stmt instanceof Store
                    || stmt instanceof Atomic
                    || (stmt instanceof Assign assign && carried.contains(assign.variable()));
            return isEffect ? List.of() : List.of(stmt);
          });
    }

    /** Whether no two iterations meet in the array, if the ranges at the added offset are apart. */
    private boolean isApart(Var array, List<Stmt> ranked, Expr key, Set<Expr> offsets) {
      List<Stmt> body = Rewriter.expressions(ranked, expr -> expr);
      Loop probe = loop.withBody(body);
      GuardedLoop counted = new GuardedLoop(probe, host);
      counted.guardCounters();
      probe = counted.loop;
      Facts facts = counted.facts;
      if (facts.of(probe).induction() == null) {
        return false;
      }
      List<Access> accesses =
          Access.in(probe, facts).stream().filter(one -> one.array() == array).toList();
      Dependence dependence = new Dependence(probe, facts);
      if (accesses.stream().allMatch(one -> one.kind() == Access.Kind.ATOMIC)
          || accesses.stream()
              .allMatch(
                  one ->
                      accesses.stream()
                          .allMatch(
                              other ->
                                  dependence
                                      .separate(one, other)
                                      .filter(List::isEmpty)
                                      .isPresent()))) {
        return true;
      }
      scattered.add(array);
      for (int d = 0; d < array.rank(); d++) {
        Expr subscript = common(accesses, d);
        Expr offset = subscript == null ? null : beyondRank(subscript);
        if (offset != null && followsFromKey(offset, key)) {
          boolean hasOwnRow =
              IntStream.range(0, array.rank()).anyMatch(row -> key.equals(common(accesses, row)));
          if (!hasOwnRow) {
            offsets.add(offset);
          }
          return true;
        }
      }
      if (array.rank() > 1
          || !accesses.stream().allMatch(this::seesRank)
          || !accesses.stream()
              .allMatch(one -> stride(one) > 0 && stride(one) == stride(accesses.get(0)))) {
        return false;
      }
      spacing = Math.max(spacing, stride(accesses.get(0)));
      offsets.add(integer(0));
      return true;
    }

    private boolean seesRank(Access access) {
      return Walk.mentions(expanded(access.place()), Set.of(rank));
    }

    /** For {@code s * rank + r}, with r from 0 to below s, the constant s; else 0. */
    private int stride(Access access) {
      Atom own = access.state().unwrapped(rank).asAtom();
      Poly position = access.state().unwrapped(access.place().indices().get(0));
      Poly stride = own == null ? Poly.ZERO : position.coefficient(own);
      return own != null
              && stride.isConstant()
              && stride.constant() <= Short.MAX_VALUE
              && access.state().isAtLeastZero(position.without(own))
              && access.state().isAtLeastZero(stride.plus(-1).minus(position.without(own)))
          ? (int) stride.constant()
          : 0;
    }

    private @Nullable Expr common(List<Access> accesses, int dimension) {
      List<Expr> all =
          accesses.stream()
              .map(one -> expanded(one.place().indices().get(dimension)))
              .distinct()
              .toList();
      return all.size() == 1 ? all.get(0) : null;
    }

    private boolean followsFromKey(Expr offset, Expr key) {
      Expr rest = Rewriter.substitute(offset, Map.of(key, integer(0)));
      return !Walk.mentions(rest, Walk.declared(List.of(loop)))
          && !Walk.mentions(rest, assigned)
          && !loadsWritten(rest)
          && !Walk.contains(
              rest,
              part ->
                  part instanceof Call
                      || (part instanceof Op op
                          && (op.operator().divides() || op.operator() == Operator.SELECT)));
    }
  }
}
