package dev.gridstride.verify;

import dev.gridstride.data.Copies;
import dev.gridstride.data.Part;
import dev.gridstride.data.Snapshot;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Var;
import dev.gridstride.runtime.FlatArray;
import dev.gridstride.runtime.boundary.Buffers;
import dev.gridstride.runtime.boundary.Crossing;
import dev.gridstride.runtime.boundary.Layout;
import dev.gridstride.runtime.internal.NestedArray;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One list of arguments, and the routine's parameters that they come to. Only copies are handed
 * out.
 */
final class Case {
  /** The most elements that a report spells out. */
  private static final int MAX_SHOWN = 48;

  private final List<@Nullable Object> leaves;

  private final Oracle.Ending made;
  private final boolean fits;
  private final boolean forced;

  private Case(
      List<? extends @Nullable Object> leaves, Oracle.Ending made, boolean fits, boolean forced) {
    this.leaves = Collections.unmodifiableList(new ArrayList<>(leaves));
    this.made = made;
    this.fits = fits;
    this.forced = forced;
  }

  /** {@code forced} says that fields were set with no regard for their objects' invariants. */
  static Case of(Routine routine, @Nullable Object[] arguments, boolean forced) {
    Layout layout = routine.signature().layout();
    Oracle.Ending made = new Oracle.Ending(arguments, null, false);
    try {
      List<Object> parameters = new Crossing(layout, arguments, position -> false).parameters();
      return new Case(
          parameters.stream()
              .map(leaf -> leaf instanceof Buffer buffer ? Buffers.toArray(buffer) : leaf)
              .toList(),
          made,
          true,
          forced);
    } catch (IllegalArgumentException forAnotherVersion) {
      Snapshot snapshot = Snapshot.of(layout, arguments);
      @Nullable Object[] leaves = new Object[routine.parameters().size()];
      partsOf(routine).forEach(part -> leaves[part.leaf().slots().get(0)] = snapshot.valueOf(part));
      return new Case(Arrays.asList(leaves), made, false, forced);
    }
  }

  /** A case whose arguments a constructor would not make. */
  static Case unmade(List<@Nullable Object> wished, Oracle.Ending failure) {
    return new Case(wished, failure, false, false);
  }

  private static List<Part> partsOf(Routine routine) {
    return Part.allOf(routine.signature().layout()).stream()
        .filter(part -> part.side() == Part.Side.ARGUMENT)
        .toList();
  }

  /**
   * For each parameter a boxed number or an array. Unless the case {@link #fits}, any may be null
   * or ragged.
   */
  List<@Nullable Object> leaves() {
    return leaves;
  }

  /** How making the arguments ended. */
  Oracle.Ending made() {
    return made;
  }

  /** A deep copy. */
  @Nullable Object[] arguments() {
    return Copies.of((Object[]) Objects.requireNonNull(made.value()));
  }

  /** Whether the routine itself can take it, and no other version of the entry point is needed. */
  boolean fits() {
    return fits;
  }

  boolean isForced() {
    return forced;
  }

  long elementCount() {
    return leaves.stream().mapToLong(Case::elementCount).sum();
  }

  private static long elementCount(@Nullable Object value) {
    List<Object> rows = new ArrayList<>();
    gatherRows(value, rows);
    return rows.stream().mapToLong(Array::getLength).sum();
  }

  /** Null for an element, or a loop's counter. */
  @SuppressWarnings("ReferenceEquality") // The very same array.
  @Nullable Const valueOf(Knob knob) {
    if (knob instanceof Knob.Same same) {
      return Const.of(leaves.get(same.first()) == leaves.get(same.second()));
    }
    if (knob instanceof Knob.Size size) {
      List<Integer> sizes = sizesOf(leaves.get(size.parameter()));
      return Exprs.integer(size.dimension() < sizes.size() ? sizes.get(size.dimension()) : 0);
    }
    Object leaf = knob instanceof Knob.Value value ? leaves.get(value.parameter()) : null;
    return leaf == null || isArray(leaf) ? null : Const.of(leaf);
  }

  /** Whether the arrays are rectangular, free of nulls, and share no memory. */
  boolean isRegular() {
    IdentityHashMap<Object, Object> seen = new IdentityHashMap<>();
    return fits && innermostRows().stream().allMatch(row -> seen.put(row, row) == null);
  }

  /** Whether one object is given in two places that the routine tells apart. */
  boolean repeatsAnObject(Routine routine) {
    Set<Object> seen = new HashSet<>();
    return routine.signature().layout().arguments().stream()
        .flatMap(Layout.Input::identities)
        .map(leaves::get)
        .anyMatch(leaf -> leaf instanceof Integer identity && identity > 0 && !seen.add(identity));
  }

  /** Boxed scalars and flat arrays, of a case that fits. */
  List<Object> flattened() {
    IdentityHashMap<Object, FlatArray> arrays = new IdentityHashMap<>();
    List<Object> flat = new ArrayList<>();
    for (Object leaf : leaves) {
      flat.add(
          isArray(Objects.requireNonNull(leaf))
              ? arrays.computeIfAbsent(leaf, Case::flatten)
              : leaf);
    }
    return flat;
  }

  /** For each array parameter that shares memory with an earlier one, the earliest. */
  Map<Var, Var> sharing(Routine routine) {
    IdentityHashMap<Object, Var> owners = new IdentityHashMap<>();
    Map<Var, Var> sameAs = new HashMap<>();
    for (int k = 0; k < leaves.size(); k++) {
      Var parameter = routine.parameters().get(k).variable();
      List<Object> rows = new ArrayList<>();
      gatherRows(leaves.get(k), rows);
      for (Object row : rows) {
        Var owner = owners.computeIfAbsent(row, r -> parameter);
        if (owner != parameter) {
          sameAs.put(parameter, owner);
        }
      }
    }
    return sameAs;
  }

  /** Such as {@code a = 2.0f, x = {1.0f, 2.0f}, m = float[40][3]}. */
  String describe(Routine routine) {
    Snapshot snapshot =
        made.value() instanceof Object[] arguments
            ? Snapshot.of(routine.signature().layout(), arguments)
            : null;
    StringJoiner text = new StringJoiner(", ").setEmptyValue("no arguments");
    for (Part part : partsOf(routine)) {
      Object value = snapshot != null ? snapshot.valueOf(part) : leaves.get(part.port());
      boolean named = !part.constants().isEmpty();
      text.add(
          part.path()
              + " = "
              + (named && value instanceof Integer ordinal
                  ? part.constants().get(Math.floorMod(ordinal, part.constants().size()))
                  : show(value)));
    }
    return text.toString();
  }

  /** A value as Java would spell it; of a large array, just the type and sizes. */
  static String show(@Nullable Object value) {
    if (value == null || !isArray(value)) {
      if (value instanceof Character letter) {
        return "(char) " + (int) letter;
      }
      return value + (value instanceof Float real && Float.isFinite(real) ? "f" : "");
    }
    String type = value.getClass().getSimpleName();
    if (elementCount(value) > MAX_SHOWN || Array.getLength(value) > MAX_SHOWN) {
      for (int size : sizesOf(value)) {
        type = type.replaceFirst("\\[]", "[" + size + "]");
      }
      return type;
    }
    return IntStream.range(0, Array.getLength(value))
        .mapToObj(k -> show(Array.get(value, k)))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  /** Along the first rows, as far as there are any. */
  static List<Integer> sizesOf(@Nullable Object array) {
    List<Integer> sizes = new ArrayList<>();
    Object level = array;
    while (level != null && isArray(level)) {
      sizes.add(Array.getLength(level));
      level = level instanceof Object[] rows && rows.length > 0 ? rows[0] : null;
    }
    return sizes;
  }

  /** Whether it is an array with no element at any depth. */
  static boolean isEmpty(@Nullable Object value) {
    return value instanceof Object[] rows
        ? Stream.of(rows).allMatch(Case::isEmpty)
        : value != null && isArray(value) && Array.getLength(value) == 0;
  }

  static boolean isArray(Object value) {
    return value.getClass().isArray();
  }

  private static FlatArray flatten(Object array) {
    NestedArray nested = NestedArray.of("an argument", array);
    return new FlatArray(nested.flatten(), nested.sizes());
  }

  private List<Object> innermostRows() {
    List<Object> rows = new ArrayList<>();
    leaves.forEach(leaf -> gatherRows(leaf, rows));
    return rows;
  }

  private static void gatherRows(@Nullable Object value, List<Object> rows) {
    if (value instanceof Object[] outer) {
      Stream.of(outer).forEach(row -> gatherRows(row, rows));
    } else if (value != null && isArray(value)) {
      rows.add(value);
    }
  }
}
