package dev.gridstride.analysis;

import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Var;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tests whether two iterations of a counted loop can touch one element. It may fail to prove
 * independence, but what it proves is so.
 */
public final class Dependence {
  private static final long INT_VALUES = 1L << 32;

  private final Scope scope;
  private final Atom iteration;
  private final Extremes extremes;
  private final State entry;
  private final Claims claims;

  /** The numbers from {@code low} to below {@code end}. */
  private record Range(Poly low, Poly end) {}

  private final List<Range> ownRanges = new ArrayList<>();

  private final Map<Atom, Atom> others = new HashMap<>();
  private final IdentityHashMap<Cases, Cases> otherFacts = new IdentityHashMap<>();
  private final IdentityHashMap<Access, List<Optional<Progression>>> progressions =
      new IdentityHashMap<>();

  public Dependence(Loop loop, Facts facts) {
    scope = facts.of(loop).scope();
    iteration = Objects.requireNonNull(facts.of(loop).induction()).iteration();
    extremes = new Extremes(loop, facts);
    entry = facts.before(loop);
    claims = new Claims(loop, facts);
    Var counter = Objects.requireNonNull(loop.counter()).variable();
    for (Stmt stmt : loop.body()) {
      if (stmt instanceof Check check
          && check.condition() instanceof Op claim
          && claim.operator() == Operator.OWN_RANGE
          && claim.arg(0) == counter) {
        State state = facts.before(check);
        ownRanges.add(new Range(state.value(claim.arg(1)), state.value(claim.arg(2))));
      }
    }
  }

  /**
   * Empty if different iterations may meet at these two accesses, taken as accesses to one array.
   * Otherwise, the invariant values that must be at least zero for them never to meet.
   */
  public Optional<List<Poly>> separate(Access first, Access second) {
    if (!first.hasSubscripts()
        || !second.hasSubscripts()
        || first.array().rank() != second.array().rank()) {
      return Optional.empty();
    }
    try {
      if (areInterleaved(first, second)) {
        return Optional.of(List.of());
      }
      return new Question(first, second, false)
          .answer()
          .or(() -> claims.separate(first, second))
          .or(() -> new Question(first, second, true).answer());
    } catch (ArithmeticException tooLarge) {
      return Optional.empty();
    }
  }

  /**
   * The same for {@code second} in a later iteration than {@code first}, but on a wavefront that is
   * no later. Iteration {@code (a, b)} is on wavefront {@code a + b}.
   *
   * @param across the iteration number of the inner loop that holds both
   */
  public Optional<List<Poly>> inWavefrontOrder(Access first, Access second, Atom across) {
    Poly down = Poly.of(other(iteration)).minus(Poly.of(iteration));
    Poly back = Poly.of(across).minus(Poly.of(other(across)));
    Cases overtakes = Cases.atLeastZero(down.plus(-1)).and(Cases.atLeastZero(back.minus(down)));
    try {
      return new Question(first, second, false)
          .answer(overtakes)
          .or(() -> new Question(first, second, true).answer(overtakes));
    } catch (ArithmeticException tooLarge) {
      return Optional.empty();
    }
  }

  /**
   * The common case, in constant time, since an unrolled body has many pairs: {@code a[s * i + c]}
   * and {@code a[s * i + d]} meet in two iterations only if s divides a difference other than 0.
   */
  private boolean areInterleaved(Access first, Access second) {
    List<Optional<Progression>> left = progressions.computeIfAbsent(first, this::progressions);
    List<Optional<Progression>> right = progressions.computeIfAbsent(second, this::progressions);
    for (int d = 0; d < left.size(); d++) {
      Progression x = left.get(d).orElse(null);
      Progression y = right.get(d).orElse(null);
      if (x != null
          && y != null
          && x.step() == y.step()
          && x.base().equals(y.base())
          && (x.offset() == y.offset() || (x.offset() - y.offset()) % x.step() != 0)) {
        return true;
      }
    }
    return false;
  }

  /** A subscript that is {@code base + offset + step * iteration}, with no wrapping. */
  private record Progression(Poly base, long offset, long step) {}

  private List<Optional<Progression>> progressions(Access access) {
    List<Optional<Progression>> all = new ArrayList<>();
    for (Expr subscript : access.place().indices()) {
      Poly value = access.state().unwrapped(subscript);
      Poly step = value.coefficient(iteration);
      Poly base = value.without(iteration).plus(-value.constant());
      boolean isUnit =
          Math.abs(step.constant()) == 1
              && iteration.range().isWithin(Interval.of(0, INT_VALUES - 1));
      boolean regular =
          step.isConstant()
              && step.constant() != 0
              && !scope.varies(base)
              && (isUnit || access.state().fits(value, Scalar.INT));
      all.add(
          regular
              ? Optional.of(new Progression(base, value.constant(), step.constant()))
              : Optional.empty());
    }
    return all;
  }

  private Cases isApartFromOther(Range own) {
    Poly length = own.end().minus(own.low());
    return Stream.of(
            length.times(-1),
            other(length).times(-1),
            other(own.low()).minus(own.end()),
            own.low().minus(other(own.end())))
        .map(Cases::atLeastZero)
        .reduce(Cases.NEVER, Cases::or);
  }

  /** The value in another iteration. */
  private Poly other(Poly value) {
    return scope.varies(value) ? value.substitute(atom -> Poly.of(other(atom))) : value;
  }

  private Atom other(Atom atom) {
    Atom copy = scope.varies(atom) ? others.get(atom) : atom;
    if (copy == null) {
      copy = entry.symbols.fresh(atom + "'", atom.range(), atom.scope());
      others.put(atom, copy);
      copy.define(atom.definition().map(this::other));
    }
    return copy;
  }

  /** Can {@code first} in one iteration meet {@code second} in another? */
  private final class Question {
    private final Access first;
    private final Access second;
    private final boolean mayGuard;
    private final List<Cases> facts = new ArrayList<>();
    private final List<Poly> zeroes = new ArrayList<>();
    private final List<Poly> needs = new ArrayList<>();

    Question(Access first, Access second, boolean mayGuard) {
      this.first = first;
      this.second = second;
      this.mayGuard = mayGuard;
    }

    Optional<List<Poly>> answer() {
      Poly gap = Poly.of(iteration).minus(Poly.of(other(iteration)));
      return answer(Cases.atLeastZero(gap.plus(-1)).or(Cases.atLeastZero(gap.times(-1).plus(-1))));
    }

    /** For the pairs of different iterations that are related so. */
    Optional<List<Poly>> answer(Cases related) {
      Poly gap = Poly.of(iteration).minus(Poly.of(other(iteration)));
      facts.addAll(first.state().facts);
      second
          .state()
          .facts
          .forEach(
              fact ->
                  facts.add(
                      otherFacts.computeIfAbsent(fact, own -> own.map(Dependence.this::other))));
      ownRanges.stream().map(Dependence.this::isApartFromOther).forEach(facts::add);
      for (int d = 0; d < first.array().rank(); d++) {
        equate(first.place().indices().get(d), second.place().indices().get(d));
        if (zeroes.contains(gap) || zeroes.contains(gap.times(-1))) {
          return Optional.of(needs);
        }
      }
      Cases meet = related;
      for (Poly zero : zeroes) {
        meet = meet.and(Cases.equal(zero, Poly.ZERO));
      }
      return Prover.refutes(meet, facts) ? Optional.of(needs) : Optional.empty();
    }

    /** Ints that are equal after wrapping were equal before, if they were less than 2^32 apart. */
    private void equate(Expr left, Expr right) {
      Poly x = first.state().unwrapped(left);
      Poly y = second.state().unwrapped(right);
      if (equatesRows(x, y)) {
        return;
      }
      boolean exact = first.state().fits(x, Scalar.INT) && second.state().fits(y, Scalar.INT);
      if (exact || isSmall(x.minus(other(y)), Poly.of(INT_VALUES)) || guardsWrapping(x, y)) {
        split(x, y);
      } else {
        zeroes.add(first.state().value(left).minus(other(second.state().value(right))));
      }
    }

    /** Two elements of a ragged array are one only in the same row, at the same place in it. */
    private boolean equatesRows(Poly x, Poly y) {
      Map<Atom, List<Poly>> starts = entry.symbols.rowStarts;
      Atom left = x.atoms().stream().filter(starts::containsKey).findFirst().orElse(null);
      Atom right = y.atoms().stream().filter(starts::containsKey).findFirst().orElse(null);
      if (left == null || right == null) {
        return false;
      }
      List<Poly> row = Objects.requireNonNull(starts.get(left));
      List<Poly> otherRow = Objects.requireNonNull(starts.get(right));
      if (!row.get(0).equals(otherRow.get(0)) || scope.varies(row.get(0))) {
        return false;
      }
      zeroes.add(row.get(1).minus(other(otherRow.get(1))));
      Poly gap = x.without(left).minus(other(y.without(right)));
      if (isSmall(gap, Poly.of(INT_VALUES))) {
        zeroes.add(gap);
      }
      return true;
    }

    private boolean guardsWrapping(Poly x, Poly y) {
      List<Poly> guards = new ArrayList<>();
      for (boolean left : List.of(true, false)) {
        Access access = left ? first : second;
        Poly value = left ? x : y;
        List<Poly> most = extremes.greatest(value, access.state());
        List<Poly> least = extremes.least(value, access.state());
        if (!mayGuard || most.isEmpty() || least.isEmpty()) {
          return false;
        }
        most.forEach(bound -> guards.add(Poly.of(Integer.MAX_VALUE).minus(bound)));
        least.forEach(bound -> guards.add(bound.plus(-(long) Integer.MIN_VALUE)));
      }
      return guard(guards);
    }

    /**
     * {@code y * w + x == y' * w + x'} is two equations, when {@code x - x'} is less than {@code
     * w}.
     */
    private void split(Poly x, Poly y) {
      Poly stride =
          Stream.of(x, y)
              .flatMap(
                  value -> value.atoms().stream().filter(scope::varies).map(value::coefficient))
              .filter(slope -> !slope.isConstant() && !scope.varies(slope))
              .min(Comparator.comparingInt(Poly::degree))
              .map(slope -> slope.terms().values().iterator().next() < 0 ? slope.times(-1) : slope)
              .orElse(null);
      if (stride != null) {
        Poly rowX = quotient(x, stride);
        Poly rowY = quotient(y, stride);
        Poly columnX = x.minus(rowX.times(stride));
        Poly columnY = y.minus(rowY.times(stride));
        for (int shift : List.of(0, 1, -1)) {
          Poly column = columnX.plus(stride.times(shift));
          if (isSmall(column.minus(other(columnY)), stride)) {
            zeroes.add(column.minus(other(columnY)));
            split(rowX.plus(-shift), rowY);
            return;
          }
        }
        if (mayGuard && guardsColumns(columnX, columnY, stride)) {
          zeroes.add(columnX.minus(other(columnY)));
          split(rowX, rowY);
          return;
        }
      }
      Poly columns = stride == null ? columnsOfFixedRows(x, y) : null;
      if (columns != null) {
        zeroes.add(columns);
      }
      zeroes.add(x.minus(other(y)));
    }

    /** {@code p * w + x == q * w + x'} needs {@code x == x'}: gives their difference, or null. */
    private @Nullable Poly columnsOfFixedRows(Poly x, Poly y) {
      Poly gap = x.minus(other(y));
      Poly offset = x.minus(y);
      for (Atom width : scope.varies(offset) ? Set.<Atom>of() : offset.atoms()) {
        if (offset.without(width).isConstant() && isSmall(gap.without(width), Poly.of(width))) {
          return gap.without(width);
        }
      }
      return null;
    }

    private boolean guardsColumns(Poly x, Poly y, Poly stride) {
      List<Poly> guards = new ArrayList<>();
      for (int sign : List.of(1, -1)) {
        List<Poly> most = extremes.greatest(x.times(sign), first.state());
        List<Poly> least = extremes.least(y.times(sign), second.state());
        if (most.isEmpty() || least.isEmpty()) {
          return false;
        }
        most.forEach(
            high -> least.forEach(low -> guards.add(stride.plus(-1).minus(high).plus(low))));
      }
      return guard(guards);
    }

    /** Takes the guards, unless one can never hold where the accesses run. */
    private boolean guard(List<Poly> guards) {
      if (guards.stream().anyMatch(need -> Prover.refutes(Cases.atLeastZero(need), facts))) {
        return false;
      }
      guards.stream()
          .filter(need -> !Prover.refutes(Cases.atLeastZero(need.times(-1).plus(-1)), facts))
          .forEach(needs::add);
      return true;
    }

    private boolean isSmall(Poly value, Poly limit) {
      return Prover.refutes(Cases.atLeastZero(value.minus(limit)), facts)
          && Prover.refutes(Cases.atLeastZero(value.times(-1).minus(limit)), facts);
    }
  }

  /** The terms of {@code value} that the leading term of {@code divisor} divides, divided by it. */
  private static Poly quotient(Poly value, Poly divisor) {
    Map.Entry<List<Atom>, Long> leading = divisor.terms().entrySet().iterator().next();
    Poly rest = value;
    for (Atom atom : leading.getKey()) {
      rest = rest.coefficient(atom);
    }
    Poly quotient = Poly.ZERO;
    for (Map.Entry<List<Atom>, Long> term : rest.terms().entrySet()) {
      quotient = quotient.plus(Poly.term(term.getKey(), term.getValue() / leading.getValue()));
    }
    return quotient;
  }
}
