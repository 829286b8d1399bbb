package dev.gridstride.ir;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Every operation of {@link Expr.Op}. One that is named after a Java operator or library method
 * means exactly that; {@link Semantics} holds the meanings as code.
 *
 * <p>A signature reads {@code operands:result}. {@code Z I J F D} are the JVM's letters for types.
 * {@code n} is one of int, long, float and double, the same wherever it stands; likewise {@code i}
 * for int or long, {@code f} for float or double, {@code b} for int, long or boolean, {@code e} for
 * {@code n} or boolean, and {@code t} for any type. {@code A} is any array.
 */
public enum Operator {
  // Integers wrap, and floating products are never fused with a sum.
  ADD("nn:n"),
  SUB("nn:n"),
  MUL("nn:n"),
  DIV("nn:n"),
  REM("nn:n"),
  NEG("n:n"),
  // Proved not to overflow, so C++'s own operator serves. The simulator holds the proof to account.
  ADD_NO_WRAP("ii:i"),
  SUB_NO_WRAP("ii:i"),
  MUL_NO_WRAP("ii:i"),
  DIV_NO_WRAP("ii:i"),
  REM_NO_WRAP("ii:i"),
  NEG_NO_WRAP("i:i"),
  // On booleans these evaluate both sides.
  BIT_AND("bb:b"),
  BIT_OR("bb:b"),
  BIT_XOR("bb:b"),
  BIT_NOT("i:i"),
  /**
   * Its operand, an element of an array that says where each row of a ragged array starts. While
   * that array is unchanged its rows do not overlap, and a subscript that adds to a start stays in
   * that row.
   */
  ROW_START("I:I"),
  // The count is masked as in Java.
  SHL("iI:i"),
  SHR("iI:i"),
  USHR("iI:i"),
  EQ("ee:Z"),
  NE("ee:Z"),
  LT("nn:Z"),
  LE("nn:Z"),
  GT("nn:Z"),
  GE("nn:Z"),
  /** {@code 0 <= index && index < size}, for a size that is never negative. */
  IN_RANGE("ii:Z"),
  NOT("Z:Z"),
  // These three skip an operand, as &&, || and ?: do. Lowered code selects only scalars.
  AND("ZZ:Z"),
  OR("ZZ:Z"),
  SELECT("Ztt:t"),

  // Math, Integer, Long, Float and Double, where the result is specified to the bit.
  MIN("nn:n"),
  MAX("nn:n"),
  ABS("n:n"),
  FLOOR_DIV("ii:i"),
  FLOOR_MOD("ii:i"),
  DIV_UNSIGNED("ii:i"),
  REM_UNSIGNED("ii:i"),
  MIN_UNSIGNED("ii:i"),
  MAX_UNSIGNED("ii:i"),
  COMPARE("nn:I"),
  COMPARE_UNSIGNED("ii:I"),
  MULTIPLY_HIGH("JJ:J"),
  BIT_COUNT("i:I"),
  LEADING_ZEROS("i:I"),
  TRAILING_ZEROS("i:I"),
  REVERSE_BITS("i:i"),
  REVERSE_BYTES("i:i"),
  ROTATE_LEFT("iI:i"),
  ROTATE_RIGHT("iI:i"),
  /** Whether {@code Math.addExact} would throw; likewise the next two. */
  ADD_OVERFLOWS("ii:Z"),
  SUB_OVERFLOWS("ii:Z"),
  MUL_OVERFLOWS("ii:Z"),
  /** {@code Gpu.divUp}: the quotient rounded towards positive infinity, without overflow. */
  DIV_UP("ii:i"),
  SQRT("D:D"),
  FMA("fff:f"),
  FLOOR("D:D"),
  CEIL("D:D"),
  RINT("D:D"),
  ROUND_FLOAT("F:I"),
  ROUND_DOUBLE("D:J"),
  SIGNUM("f:f"),
  COPY_SIGN("ff:f"),
  IEEE_REMAINDER("DD:D"),
  ULP("f:f"),
  NEXT_UP("f:f"),
  NEXT_DOWN("f:f"),
  NEXT_AFTER("fD:f"),
  SCALB("fI:f"),
  GET_EXPONENT("f:I"),
  IS_NAN("f:Z"),
  IS_INFINITE("f:Z"),
  IS_FINITE("f:Z"),
  // Raw bits, as floatToRawIntBits gives them.
  FLOAT_TO_BITS("F:I"),
  DOUBLE_TO_BITS("D:J"),
  BITS_TO_FLOAT("I:F"),
  BITS_TO_DOUBLE("J:D"),

  // Math, where Java specifies the result only within ulps.
  SIN("D:D"),
  COS("D:D"),
  TAN("D:D"),
  ASIN("D:D"),
  ACOS("D:D"),
  ATAN("D:D"),
  ATAN2("DD:D"),
  SINH("D:D"),
  COSH("D:D"),
  TANH("D:D"),
  EXP("D:D"),
  EXPM1("D:D"),
  LOG("D:D"),
  LOG10("D:D"),
  LOG1P("D:D"),
  POW("DD:D"),
  CBRT("D:D"),
  HYPOT("DD:D"),

  // Kernels only.
  THREAD_X(":I"),
  THREAD_Y(":I"),
  THREAD_Z(":I"),
  BLOCK_X(":I"),
  BLOCK_Y(":I"),
  BLOCK_Z(":I"),
  BLOCK_DIM_X(":I"),
  BLOCK_DIM_Y(":I"),
  BLOCK_DIM_Z(":I"),
  GRID_DIM_X(":I"),
  GRID_DIM_Y(":I"),
  GRID_DIM_Z(":I"),
  /** The thread's linear number in its block, modulo 32. */
  LANE(":I"),
  /** {@code blockIdx.x * blockDim.x + threadIdx.x}. Generated grids have at most 2^30 threads. */
  THREAD_INDEX(":I"),
  /** {@code gridDim.x * blockDim.x}. */
  THREAD_COUNT(":I"),
  /** Whether an earlier launch of this call has failed. It is the same in every thread. */
  FAILED_EARLIER(":Z"),
  /** Whether this launch has a {@link Stmt.Report} of a lesser order. Never a race. */
  FAILED_BEFORE("J:Z"),

  // Host code only.
  /**
   * The blocks for a grid-stride loop, from its items and the items for each block: enough to cover
   * them, but at most 2^20, or fewer where a test shrinks the grid.
   */
  GRID_BLOCKS("JI:I"),
  /**
   * Its operand, which only says which of two right ways is the faster. Making it true at any size
   * changes at most how a sum is grouped, so a checker may do that to reach a kernel.
   */
  FASTER_IF("Z:Z"),

  /**
   * Whether no step in computing the int wrapped, through the variables that it names too. It is
   * only ever assumed, and the planner replaces it by guards.
   */
  NEVER_WRAPS("I:Z"),
  /**
   * Whether the range from the second operand to below the third overlaps that of no other
   * iteration of the loop whose counter is the first. It is only ever guaranteed, to the planner.
   */
  OWN_RANGE("iJJ:Z"),
  /**
   * Source form: where a call of the library on so many elements runs, as a constant of {@code
   * library.Place}. Lowering starts by choosing it.
   */
  PLACE("I:I"),
  /** Whether the GPU took the last launch of a resident kernel. If not, nothing has happened. */
  RESIDED(":Z"),

  /** Whether two arrays are not empty and lie in the same buffer. */
  SAME_BUFFER("AA:Z"),
  /** Whether the caller passed one array, which may be empty, for both of these parameters. */
  SAME_ARGUMENT("AA:Z"),
  /** Whether the array's device copy, which need not exist yet, starts on a 16-byte boundary. */
  ALIGNED("A:Z");

  private final String signature;

  Operator(String signature) {
    this.signature = signature;
  }

  /** Whether the JVM and a GPU may differ in the last bits. */
  public boolean isApproximate() {
    return isBetween(SIN, HYPOT);
  }

  public boolean isKernelOnly() {
    return isBetween(THREAD_X, FAILED_BEFORE);
  }

  public boolean isHostOnly() {
    return isBetween(GRID_BLOCKS, ALIGNED);
  }

  /** Whether Java throws when the second operand is an integer zero. */
  public boolean divides() {
    return switch (this) {
      case DIV, REM, FLOOR_DIV, FLOOR_MOD, DIV_UNSIGNED, REM_UNSIGNED, DIV_UP -> true;
      default -> false;
    };
  }

  /** The comparison with its operands swapped; null for anything but the four orders. */
  public @Nullable Operator mirrored() {
    return switch (this) {
      case LT -> GT;
      case LE -> GE;
      case GT -> LT;
      case GE -> LE;
      default -> null;
    };
  }

  /** The wrapping operator that a {@code NO_WRAP} one refines; any other is its own. */
  public Operator wrapping() {
    return switch (this) {
      case ADD_NO_WRAP -> ADD;
      case SUB_NO_WRAP -> SUB;
      case MUL_NO_WRAP -> MUL;
      case DIV_NO_WRAP -> DIV;
      case REM_NO_WRAP -> REM;
      case NEG_NO_WRAP -> NEG;
      default -> this;
    };
  }

  /** The result's type, or an {@link IllegalArgumentException} for operands that do not fit. */
  public Type resultType(List<Expr> args) {
    int arity = signature.indexOf(':');
    Type generic = null;
    boolean fits = args.size() == arity;
    for (int k = 0; fits && k < arity; k++) {
      char letter = signature.charAt(k);
      Type type = args.get(k).type();
      fits = admits(letter, type);
      if (Character.isLowerCase(letter)) {
        fits &= generic == null || generic.equals(type);
        generic = type;
      }
    }
    if (!fits) {
      throw new IllegalArgumentException(
          this + " takes " + signature + ", not " + args.stream().map(Expr::type).toList());
    }
    char result = signature.charAt(arity + 1);
    return Character.isLowerCase(result) ? Objects.requireNonNull(generic) : named(result);
  }

  private static boolean admits(char letter, Type type) {
    return switch (letter) {
      case 't' -> true;
      case 'A' -> type instanceof ArrayType;
      case 'i' -> type == Scalar.INT || type == Scalar.LONG;
      case 'f' -> type == Scalar.FLOAT || type == Scalar.DOUBLE;
      case 'n' -> admits('i', type) || admits('f', type);
      case 'b' -> admits('i', type) || type == Scalar.BOOLEAN;
      case 'e' -> admits('n', type) || type == Scalar.BOOLEAN;
      default -> type == named(letter);
    };
  }

  private static Scalar named(char letter) {
    return switch (letter) {
      case 'Z' -> Scalar.BOOLEAN;
      case 'I' -> Scalar.INT;
      case 'J' -> Scalar.LONG;
      case 'F' -> Scalar.FLOAT;
      default -> Scalar.DOUBLE;
    };
  }

  private boolean isBetween(Operator first, Operator last) {
    return compareTo(first) >= 0 && compareTo(last) <= 0;
  }
}
