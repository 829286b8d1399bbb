package dev.gridstride.ir;

import java.util.List;

/**
 * A lowered {@code __global__} function. Its body sees its parameters and nothing else. It can fail
 * when it holds a {@link Stmt.Report}.
 *
 * @param name a hint for the printer
 * @param description a sentence for the comment above it
 * @param maxThreads for {@code __launch_bounds__}; 0 when the block size is not constant
 * @param minBlocks the second launch bound; 0 for none
 * @param span the loop's header or the launch call
 */
public record Kernel(
    String name,
    String description,
    List<Parameter> parameters,
    List<Stmt> body,
    int maxThreads,
    int minBlocks,
    Span span) {

  /** The room for parameters that every card has, but for a few that the printer may add. */
  public static final int PORTABLE_PARAMETER_BYTES = 4000;

  /** Room for the parameter through which the printed kernel reports failures. */
  private static final int FAILURES_BYTES = 28;

  public Kernel {
    parameters = List.copyOf(parameters);
    body = List.copyOf(body);
  }

  /**
   * A scalar, or a flat array of rank 1.
   *
   * @param written whether the kernel may write the array; else the pointer is {@code const}
   * @param restrict whether no other parameter reaches an element that is written
   * @param constantCapacity when positive, the array is instead passed by value, in constant
   *     memory, from its host copy, which has at most this many elements
   * @param fixed whether it is a template's parameter: a scalar for which each launch has a
   *     constant
   */
  public record Parameter(
      Var variable, boolean written, boolean restrict, int constantCapacity, boolean fixed) {
    public Parameter(Var variable, boolean written, boolean restrict, int constantCapacity) {
      this(variable, written, restrict, constantCapacity, false);
    }

    public static Parameter fixed(Var variable) {
      return new Parameter(variable, false, false, 0, true);
    }

    public static Parameter scalar(Var variable) {
      return new Parameter(variable, false, false, 0);
    }
  }

  /** At least the room that the parameters take in a launch, with their padding. */
  public int parameterBytes() {
    int bytes = 0;
    for (Parameter parameter : parameters) {
      int element = parameter.variable().scalar().bytes();
      int capacity = parameter.constantCapacity();
      int unit = capacity > 0 ? 16 : parameter.variable().rank() > 0 ? Long.BYTES : element;
      bytes = ((bytes + unit - 1) & -unit) + ((Math.max(capacity * element, 1) + unit - 1) & -unit);
    }
    return bytes + FAILURES_BYTES;
  }

  /** Whether it reports failures, or asks after them. */
  public boolean watchesFailures() {
    return Walk.contains(body, Stmt.Report.class::isInstance)
        || Walk.expressions(body).stream()
            .anyMatch(
                part -> part instanceof Expr.Op op && op.operator() == Operator.FAILED_EARLIER);
  }

  /**
   * Whether all its blocks must run at once. Its launch then gets only as many as fit, or none: see
   * {@link Operator#RESIDED}.
   */
  public boolean isResident() {
    return Walk.contains(
        body, stmt -> stmt instanceof Stmt.Sync sync && sync.kind() == Stmt.SyncKind.GRID);
  }

  public Kernel withName(String newName) {
    return new Kernel(newName, description, parameters, body, maxThreads, minBlocks, span);
  }

  public Kernel withParameters(List<Parameter> kept) {
    return new Kernel(name, description, kept, body, maxThreads, minBlocks, span);
  }

  public Kernel withBody(List<Stmt> newBody) {
    return new Kernel(name, description, parameters, newBody, maxThreads, minBlocks, span);
  }
}
