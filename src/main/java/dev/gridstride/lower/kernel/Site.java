package dev.gridstride.lower.kernel;

import dev.gridstride.ir.Code;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Var;
import dev.gridstride.plan.schedule.PlanOptions;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What a nest's kernels need to know of the program around them.
 *
 * @param apart whether two array variables are known to name different buffers here
 * @param liveAfter the variables that matter once the nest has run
 * @param round null unless a host loop is around the nest
 * @param trace is shown a region's body after each pass, by the pass's name
 */
public record Site(
    String method,
    PlanOptions options,
    Declarations declarations,
    BiPredicate<Var, Var> apart,
    Set<Var> liveAfter,
    @Nullable Round round,
    BiConsumer<String, List<Stmt>> trace) {

  /**
   * The innermost host loop around a nest.
   *
   * @param before the host's code just before that loop
   * @param cached the arrays of the round's nest before this one, whose ends may still be in the
   *     cache
   */
  public record Round(@Nullable Var counter, Code before, Set<Var> cached) {}
}
