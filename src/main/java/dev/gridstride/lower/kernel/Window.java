package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.element;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.max;
import static dev.gridstride.ir.Exprs.min;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.number;
import static dev.gridstride.ir.Exprs.sub;

import dev.gridstride.analysis.Atom;
import dev.gridstride.analysis.Poly;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Store;
import dev.gridstride.ir.Stmt.VectorCopy;
import dev.gridstride.ir.Var;
import dev.gridstride.plan.schedule.Machine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Elements of one array that lie in a few rows, a fixed pitch apart, and the registers for them.
 */
final class Window {
  /** Elements further apart than this are in different rows, or different windows. */
  private static final int MOST_COLUMNS = 96;

  private static final int MOST_ROWS = 48;
  private static final int MOST_POINTS = 1 << 13;

  /** A place relative to the first access's first element. */
  private record Cell(long row, long column) {
    Cell plus(Cell other, long times) {
      return new Cell(row + other.row * times, column + other.column * times);
    }
  }

  /** An access's cell where every counter is 0, and what each counter adds. */
  private record Form(Cell origin, Map<Var, Cell> slopes) {}

  private final Alignment alignment;
  private final Var array;
  private final Expr start;
  private final Poly origin;
  private final Poly pitch;
  private final Map<Footprints.Use, Form> forms = new HashMap<>();
  private final SortedMap<Long, LongSummaryStatistics> rows = new TreeMap<>();
  private final Set<Cell> surelyWritten = new HashSet<>();
  private final Set<Cell> touched = new HashSet<>();
  private int size;
  private int vector;
  private long left;
  private long columns;
  private @Nullable Var registers;
  private @Nullable Expr corner;
  private @Nullable Overhang overhang;

  Window(Footprints.Use first, Alignment alignment) {
    this.alignment = alignment;
    array = first.place().array();
    Poly position = Objects.requireNonNull(first.position());
    Map<Expr, Expr> firstValues = new HashMap<>();
    Poly at = position;
    Poly far = Poly.ZERO;
    for (Footprints.Counter counter : first.counters()) {
      Atom atom = alignment.formulas.atom(counter.variable());
      Poly slope = position.coefficient(atom);
      firstValues.put(counter.variable(), number(counter.variable().scalar(), counter.first()));
      at = at.without(atom).plus(slope.times(counter.first()));
      boolean isFar = !slope.isConstant() || Math.abs(slope.constant()) > MOST_COLUMNS;
      far = isFar && far.equals(Poly.ZERO) ? slope : far;
    }
    start = Tidy.simplified(Rewriter.substitute(alignment.position(first.place()), firstValues));
    origin = at;
    pitch = far;
  }

  Var array() {
    return array;
  }

  /** The accesses that have joined. */
  int size() {
    return size;
  }

  /** Takes the access in, if its elements lie in this window's rows. */
  boolean add(Footprints.Use use) {
    Form form = form(use);
    List<Cell> cells = new ArrayList<>(form == null ? List.of() : List.of(form.origin()));
    for (Footprints.Counter counter :
        form == null ? List.<Footprints.Counter>of() : use.counters()) {
      Cell slope =
          Objects.requireNonNull(Objects.requireNonNull(form).slopes().get(counter.variable()));
      cells =
          cells.stream()
              .flatMap(
                  cell ->
                      IntStream.range(0, counter.trips())
                          .mapToObj(k -> cell.plus(slope, counter.first() + counter.step() * k)))
              .distinct()
              .limit(MOST_POINTS)
              .toList();
    }
    if (form == null
        || cells.isEmpty()
        || cells.size() == MOST_POINTS
        || cells.stream()
            .anyMatch(c -> Math.abs(c.column()) > MOST_COLUMNS || Math.abs(c.row()) > MOST_ROWS)) {
      return false;
    }
    cells.forEach(
        cell ->
            rows.computeIfAbsent(cell.row(), row -> new LongSummaryStatistics())
                .accept(cell.column()));
    surelyWritten.addAll(use.writes() && use.certain() ? cells : List.of());
    touched.addAll(cells);
    forms.put(use, form);
    size++;
    return true;
  }

  private @Nullable Form form(Footprints.Use use) {
    Poly rest = Objects.requireNonNull(use.position());
    Map<Var, Cell> slopes = new LinkedHashMap<>();
    for (Footprints.Counter counter : use.counters()) {
      Atom atom = alignment.formulas.atom(counter.variable());
      Cell slope = cell(rest.coefficient(atom));
      if (slope == null) {
        return null;
      }
      slopes.put(counter.variable(), slope);
      rest = rest.without(atom);
    }
    Cell first = cell(rest.minus(origin));
    boolean hidden =
        alignment.formulas.mentions(rest, slopes.keySet())
            || alignment.formulas.mentions(pitch, slopes.keySet());
    return first == null || hidden ? null : new Form(first, slopes);
  }

  private @Nullable Cell cell(Poly offset) {
    long row = 0;
    if (!pitch.equals(Poly.ZERO)) {
      Map.Entry<List<Atom>, Long> leading = pitch.terms().entrySet().iterator().next();
      row =
          Math.round(
              (double) offset.terms().getOrDefault(leading.getKey(), 0L) / leading.getValue());
    }
    Poly column = offset.minus(pitch.times(row));
    return column.isConstant() ? new Cell(row, column.constant()) : null;
  }

  boolean isOnlyWritten() {
    return forms.keySet().stream().allMatch(Footprints.Use::writes);
  }

  /** Whether all accesses are to one place, and leave no gaps. */
  boolean hasOnePlace() {
    return forms.values().stream().distinct().count() == 1
        && forms.values().iterator().next().slopes().values().stream()
            .allMatch(slope -> slope.equals(new Cell(0, 1)));
  }

  /** Whether its rows hold elements that no access touches. */
  boolean hasGaps() {
    return touched.size() < cells();
  }

  boolean isSurelyFilled() {
    return surelyWritten.size() == cells();
  }

  private long cells() {
    return rows.values().stream().mapToLong(row -> row.getMax() - row.getMin() + 1).sum();
  }

  /**
   * Makes room for columns that do not run; false unless all columns have the same elements, or
   * each has the next.
   */
  boolean allow(Overhang ends) {
    Set<Cell> slopes =
        forms.values().stream()
            .map(form -> List.copyOf(form.slopes().values()).get(1))
            .collect(Collectors.toSet());
    if (!slopes.equals(Set.of(new Cell(0, 1)))) {
      return slopes.equals(Set.of(new Cell(0, 0))) && !isOnlyWritten();
    }
    overhang = ends;
    return !isOnlyWritten() || cells() == (long) rows.size() * ends.width();
  }

  /**
   * Finds the widest vector that some row holds and the host can see aligned; false if there is
   * none.
   *
   * @param own the variables that the kernel declares or assigns
   */
  boolean vectorise(Set<Var> own) {
    for (vector = Machine.VECTOR_BYTES / array.scalar().bytes(); vector > 1; vector /= 2) {
      List<Expr> first = alignment.multiples(origin, vector, own);
      List<Expr> later = alignment.multiples(rows.size() > 1 ? pitch : Poly.ZERO, vector, own);
      if (first != null
          && later != null
          && (rows.size() == 1 || pitch.constant() % vector == 0)
          && rows.values().stream()
              .anyMatch(row -> below(row.getMax() + 1) - vector >= row.getMin())) {
        alignment.require(array, Stream.concat(first.stream(), later.stream()).toList());
        if (overhang != null) {
          alignment.requireWholeVectors(array, vector);
        }
        measure();
        return true;
      }
    }
    return false;
  }

  /**
   * Has the window move element by element; false if it is one element, or more than {@code most}.
   */
  boolean preload(int most) {
    vector = 1;
    measure();
    return rows.size() > 1 && cells() <= most;
  }

  private void measure() {
    left =
        below(rows.values().stream().mapToLong(LongSummaryStatistics::getMin).min().orElseThrow());
    long right =
        rows.values().stream().mapToLong(LongSummaryStatistics::getMax).max().orElseThrow();
    columns = below(right) + vector - left;
  }

  /** The last column at or before this one that starts a vector. */
  private long below(long column) {
    return column - Math.floorMod(column + origin.constant(), vector);
  }

  /** Declares the registers, and fills them unless the iterations will. */
  void load(Var view, boolean onlyStored, Code code) {
    long count = (rows.lastKey() - rows.firstKey() + 1) * columns;
    String name = array + (rows.size() == 1 ? Long.toString(count) : "_tile");
    registers = code.array(name, array.scalar(), Stmt.Space.LOCAL, integer((int) count));
    boolean once = onlyStored || forms.keySet().stream().noneMatch(Footprints.Use::writes);
    corner =
        once && rows.size() == 1 && columns == vector ? start : code.named(array + "_at", start);
    if (!onlyStored) {
      move(view, true, code);
    }
  }

  void store(Var view, Code code) {
    if (forms.keySet().stream().anyMatch(Footprints.Use::writes)) {
      move(view, false, code);
    }
  }

  /** Neighbouring rows with the same columns share a loop. */
  private void move(Var view, boolean loads, Code code) {
    List<Long> numbers = List.copyOf(rows.keySet());
    for (int from = 0, to = 1; from < numbers.size(); from = to++) {
      long first = numbers.get(from);
      LongSummaryStatistics row = Objects.requireNonNull(rows.get(first));
      while (to < numbers.size()
          && numbers.get(to) == first + to - from
          && isAlike(row, numbers.get(to))) {
        to++;
      }
      if (to - from == 1) {
        moveRow(view, integer((int) first), row, loads, code);
      } else {
        code.counted(
            "row",
            integer((int) first),
            integer((int) first + to - from),
            integer(1),
            LoopInfo.UNROLLED,
            (step, number) -> moveRow(view, number, row, loads, step));
      }
    }
  }

  private boolean isAlike(LongSummaryStatistics row, long number) {
    LongSummaryStatistics other = Objects.requireNonNull(rows.get(number));
    return other.getMin() == row.getMin() && other.getMax() == row.getMax();
  }

  private void moveRow(Var view, Expr number, LongSummaryStatistics row, boolean loads, Code code) {
    Expr line =
        Exprs.add(Objects.requireNonNull(corner), mul(number, alignment.formulas.spell(pitch)));
    if (vector == 1 && row.getMax() > row.getMin()) {
      code.counted(
          "column",
          integer((int) row.getMin()),
          integer((int) row.getMax() + 1),
          integer(1),
          LoopInfo.UNROLLED,
          (step, column) ->
              step.store(register(number, column), element(view, Exprs.add(line, column))));
      return;
    }
    Overhang ends = overhang;
    if (loads || ends == null) {
      movePieces(view, line, number, row, loads, code);
      return;
    }
    Expr first = integer((int) row.getMin());
    code.either(
        ends.isWhole(),
        whole -> movePieces(view, line, number, row, false, whole),
        part ->
            part.unrolled(
                "column",
                ends.width(),
                (step, column) ->
                    step.when(
                        ends.has(column),
                        own ->
                            own.store(
                                element(view, Exprs.add(line, Exprs.add(first, column))),
                                register(number, Exprs.add(first, column))))));
  }

  private Index register(Expr row, Expr column) {
    Expr origin = integer((int) slot(new Cell(0, 0)));
    Expr line = mul(row, integer((int) columns));
    return element(
        Objects.requireNonNull(registers),
        column instanceof Const
            ? Exprs.add(line, Exprs.add(column, origin))
            : Exprs.add(Exprs.add(line, column), origin));
  }

  /** A piece that only missing columns need may lie outside the array: any other will do for it. */
  private Expr within(Expr position, long column, int count, LongSummaryStatistics row) {
    if (overhang == null) {
      return position;
    }
    if (column + count <= row.getMin() + overhang.head()) {
      return max(position, integer(0));
    }
    return column > row.getMax() - (overhang.width() - 1)
        ? min(position, sub(alignment.elements(array), integer(count)))
        : position;
  }

  private void movePieces(
      Var view, Expr line, Expr number, LongSummaryStatistics row, boolean loads, Code code) {
    for (long column = row.getMin(); column <= row.getMax(); ) {
      int count = vector;
      while (Math.floorMod(column + origin.constant(), count) != 0
          || column + count - 1 > row.getMax()) {
        count /= 2;
      }
      Expr position = Exprs.add(line, integer((int) column));
      Index memory = element(view, loads ? within(position, column, count, row) : position);
      Index register = register(number, integer((int) column));
      Index to = loads ? register : memory;
      Index from = loads ? memory : register;
      code.emit(
          count == 1
              ? new Store(to, from, code.span())
              : new VectorCopy(to, from, count, code.span()));
      column += count;
    }
  }

  private long slot(Cell cell) {
    return (cell.row() - rows.firstKey()) * columns + cell.column() - left;
  }

  /** Where the access's element now is; null if not in this window. */
  @Nullable Index register(Footprints.Use use) {
    Form form = forms.get(use);
    if (form == null) {
      return null;
    }
    Expr slot = integer(0);
    for (Map.Entry<Var, Cell> one : form.slopes().entrySet()) {
      int slope = (int) (one.getValue().row() * columns + one.getValue().column());
      slot =
          slope == 0 ? slot : Exprs.add(slot, mul(cast(Scalar.INT, one.getKey()), integer(slope)));
    }
    return element(
        Objects.requireNonNull(registers), Exprs.add(slot, integer((int) slot(form.origin()))));
  }
}
