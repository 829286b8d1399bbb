package dev.gridstride.runtime.boundary;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an entry point's arguments that travel, and the parts that come back.
 *
 * @param arguments one for each Java parameter, the receiver first
 * @param result null for {@code void}
 * @param inputs the values that go in, which a {@link Ports} counts from 0
 * @param outputs the values that come back, which it counts after those
 * @param pools where the rows of ragged arrays lie
 */
public record Layout(
    List<Input> arguments,
    @Nullable Output result,
    List<Leaf> inputs,
    List<Leaf> outputs,
    List<Pool> pools) {
  /** The identity of a new element of an array, which is no other object. */
  public static final int UNNAMED = -(1 << 20);

  public static final Layout NONE = new Layout(List.of(), null, List.of(), List.of(), List.of());

  public Layout {
    arguments = List.copyOf(arguments);
    inputs = List.copyOf(inputs);
    outputs = List.copyOf(outputs);
    pools = List.copyOf(pools);
  }

  /** What the caller knows the generated function's parameter by, such as {@code image.pixels}. */
  public String nameOf(int parameter) {
    for (Leaf leaf : inputs) {
      if (leaf.slots().contains(parameter)) {
        return leaf.path();
      }
    }
    return "the rows of "
        + ownersOf(
            pools.stream()
                .filter(pool -> pool.parameters().contains(parameter))
                .findFirst()
                .orElseThrow());
  }

  /** The pools that hold the leaf and its rows, the outermost first. */
  public List<Pool> poolsOf(Leaf leaf) {
    int first = leaf.pool() != Ports.NONE ? leaf.pool() : leaf.rowPool();
    return Stream.iterate(
            first, number -> number != Ports.NONE, number -> pools.get(number).rowPool())
        .map(pools::get)
        .toList();
  }

  /** The arguments and results whose rows lie in the pool. */
  public String ownersOf(Pool pool) {
    int number = pools.indexOf(pool);
    return Stream.concat(
            Stream.concat(inputs.stream(), outputs.stream())
                .filter(leaf -> leaf.pool() == number || leaf.rowPool() == number)
                .map(Leaf::path),
            pools.stream().filter(outer -> outer.rowPool() == number).map(this::ownersOf))
        .distinct()
        .collect(Collectors.joining(" and "));
  }

  /**
   * A number or an array of numbers.
   *
   * @param path as a user would write it, such as {@code bodies[].x}
   * @param type a primitive class, or an array class
   * @param slots its positions among the generated function's parameters, or among its results. A
   *     ragged array has two, for the starts and the lengths of its rows, and so has an array that
   *     lies in a pool, for its own start and length
   * @param pool the pool in which it lies, or {@link Ports#NONE}
   * @param rowPool for a ragged array the pool in which its rows lie; else {@link Ports#NONE}
   */
  public record Leaf(String path, Class<?> type, List<Integer> slots, int pool, int rowPool) {
    public Leaf {
      slots = List.copyOf(slots);
    }

    /** Whether it tells of a reference: if it is null, its class, or which object it is. */
    public boolean isFact() {
      return path.contains(":");
    }
  }

  /**
   * Arrays of one type, end to end. Those of rank 1 share an array of their elements, and the
   * others one of their rows' starts and one of their rows' lengths. A null row has the length -1.
   *
   * @param parameters the positions of those arrays, if the caller gives any rows
   * @param results their positions among the results, if the entry point adds rows and returns them
   * @param rowPool where the rows of its arrays lie, or {@link Ports#NONE}
   */
  public record Pool(
      Class<?> type,
      List<Integer> parameters,
      List<Integer> results,
      int rowPool,
      boolean nullable) {
    public Pool {
      parameters = List.copyOf(parameters);
      results = List.copyOf(results);
    }
  }

  /** The leaves of one value, each {@link #NONE} unless it travels. */
  public record Ports(int value, int present, int kind, int identity) {
    public static final int NONE = -1;

    Stream<Integer> all() {
      return Stream.of(value, present, kind, identity).filter(port -> port != NONE);
    }
  }

  /** A field, or with the name {@link #ELEMENTS} or {@link #VALUE} what stands in for one. */
  public record Member(String owner, String name) {
    public static final String ELEMENTS = "[]";

    /** An enum's ordinal, or what a box holds. */
    public static final String VALUE = "";

    boolean isElements() {
      return name.equals(ELEMENTS);
    }

    /** A path, made longer by this step. */
    public String extend(String path) {
      return isElements() || name.isEmpty() || path.isEmpty() ? path + name : path + "." + name;
    }
  }

  /**
   * A parameter, or something that it leads to. Below an array, each leaf has a dimension more.
   *
   * @param variants the classes that an object may have; none for a number or an array of numbers
   * @param number the identity of an object or array that is in no array; else 0
   * @param optional whether it may be null
   * @param change what the entry point leaves in this field or these elements, if it can change
   *     them
   */
  public record Input(
      Member member,
      Ports ports,
      List<Variant> variants,
      int number,
      boolean optional,
      List<Input> parts,
      @Nullable Output change) {
    public Input {
      variants = List.copyOf(variants);
      parts = List.copyOf(parts);
    }

    /** Its own leaves, and those of all its parts. */
    public Stream<Integer> leaves() {
      return Stream.concat(ports.all(), parts.stream().flatMap(Input::leaves));
    }

    /** Those of them that hold an object's identity. */
    public Stream<Integer> identities() {
      return Stream.concat(
          Stream.of(ports.identity()).filter(port -> port != Ports.NONE),
          parts.stream().flatMap(Input::identities));
    }
  }

  /**
   * A value that the entry point gives back. A positive identity is that of an {@link Input}, and
   * the new objects with one negative identity are one object.
   *
   * @param variants the classes that a new object may have
   * @param identity where it is the same in every call; else 0
   */
  public record Output(
      Member member, Ports ports, List<Variant> variants, int identity, List<Output> parts) {
    public Output {
      variants = List.copyOf(variants);
      parts = List.copyOf(parts);
    }

    /** Its own leaves, and those of all its parts. */
    public Stream<Integer> leaves() {
      return Stream.concat(ports.all(), parts.stream().flatMap(Output::leaves));
    }
  }
}
