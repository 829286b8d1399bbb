package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.op;

import dev.gridstride.analysis.Effects;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Atomic;
import dev.gridstride.ir.Tier;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.plan.legality.Level;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.legality.Walked;
import dev.gridstride.plan.schedule.Flat;
import dev.gridstride.plan.schedule.Machine;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The regions of a nest's {@link Flat} versions: one spread over the grid, with the steps of
 * reductions and histograms before and after it. The versions share their buffers.
 */
final class FlatRegions {
  private final NestKernels kernels;
  private final int threads;
  private final @Nullable Expr fixedBlocks;
  private final GridReduction reduction;
  private final List<PrivateBins> bins;

  FlatRegions(Flat general, NestKernels kernels, Code host) {
    this.kernels = kernels;
    Machine.Maps maps = kernels.machine().maps();
    boolean light = Flat.isLight(kernels.nest());
    threads =
        kernels.threads(
            general.bins().isEmpty() || !light ? maps.threads() : maps.binningThreads());
    if (general.reduces() || !general.bins().isEmpty()) {
      Expr wanted =
          GridReduction.blocks(
              kernels.count(),
              threads,
              light && !walksDownAColumn(kernels.nest()) ? maps.itemsPerReducingThread() : 1,
              threads == maps.binningThreads()
                  ? maps.mostBinningBlocks()
                  : maps.mostReducingBlocks());
      fixedBlocks =
          host.named(
              "blocks", ThreadArrays.limitBlocks(wanted, threads, kernels.nest().threadArrays()));
    } else {
      fixedBlocks = null;
    }
    reduction =
        new GridReduction(kernels, fixedBlocks == null ? integer(1) : fixedBlocks, threads, host);
    int room =
        SharedArrays.roomBeside(Code.of(host.span(), code -> reduction.finish(integer(0), code)));
    bins =
        general.bins().stream()
            .map(
                one ->
                    new PrivateBins(
                        one.within(room / general.bins().size()),
                        kernels.site().declarations(),
                        host))
            .toList();
  }

  /** Gives the host's variables their results, whichever version ran. */
  void collect(Code host) {
    reduction.collect(host);
  }

  /** Adds the launch, and gives what the host must test before it. */
  Expr write(Flat flat, Nest nest, Code host) {
    boolean vectorised = !flat.vectors().isEmpty();
    List<Level> order = flat.levels(kernels.nest());
    List<Walked> collapsed =
        order.size() == 1
            ? List.of()
            : Walked.in(nest, flat.levels(nest)).stream()
                .filter(
                    one ->
                        flat.vectors().contains(one.array()) || one.condition().equals(Const.TRUE))
                .toList();
    Iterations iterations = new Iterations(kernels, nest, order, collapsed, this::finishIteration);
    Expr count =
        vectorised ? host.named("items", cast(Scalar.INT, kernels.count())) : kernels.count();
    Var index = iterations.number(vectorised && flat.width() > 1 ? Scalar.INT : kernels.itemType());

    Code code = new Code(host.span());
    bins.forEach(one -> one.clear(threads, code));
    code.when(Const.of(!bins.isEmpty()), Code::barrier);
    reduction.partials().reset(code::declare);
    List<Stmt> spread =
        Code.of(host.span(), own -> own.spread(Tier.GRID, index, count, iterations.at(index)));
    code.emit(iterations.enclose(spread, fixedBlocks != null));
    code.when(Const.of(!bins.isEmpty()), Code::barrier);
    bins.forEach(one -> one.flush(threads, code));
    reduction.finish(op(Operator.BLOCK_X), code);

    Map<Var, Var> views = new HashMap<>(iterations.flatViews());
    Set<Var> inRange = new HashSet<>(flat.vectors());
    views.forEach(
        (view, array) -> inRange.addAll(inRange.contains(array) ? Set.of(view) : Set.of()));
    bins.forEach(one -> views.putAll(one.flatView()));
    Windows windows = new Windows(kernels, true, inRange, views);
    GridSpreads.Dealing dealing =
        new GridSpreads.Dealing(
            flat.width(),
            flat.head(),
            vectorised,
            reduction.partials().isOrdered(),
            goesBackward(nest));
    List<Stmt> body = kernels.traced("spread", code.build());
    body = kernels.traced("lower-spreads", GridSpreads.lower(body, dealing));
    if (vectorised) {
      body = kernels.traced("vectorise", windows.hold(VectorAtomics.split(body, windows)));
    }
    String suffix = !vectorised ? "" : flat.width() == 1 ? "_wide" : "_x" + flat.width();
    kernels.launch(
        NestKernels.Written.line(
                suffix, description(flat, order), body, blocks(flat, host), threads)
            .with(vectorised ? kernels.mayOverlap() : Set.of(), views),
        host);
    return vectorised ? and(nest.isAtMost(Integer.MAX_VALUE), windows.needs()) : Const.TRUE;
  }

  /** Whether a plain map, whose order cannot show, works on what the launch before it has left. */
  private boolean goesBackward(Nest nest) {
    Site.Round round = kernels.site().round();
    List<Stmt> body = nest.loop().body();
    return round != null
        && fixedBlocks == null
        && !nest.canFail()
        && !Walk.contains(body, Atomic.class::isInstance)
        && !Collections.disjoint(round.cached(), Effects.accessedArrays(body));
  }

  /** Each element is then a sector of its own, and so as much work as a thread should have. */
  private static boolean walksDownAColumn(Nest nest) {
    Set<Var> counter = Set.of(nest.levels().get(0).counter());
    return nest.levels().size() == 1
        && !nest.accesses().isEmpty()
        && nest.accesses().stream()
            .map(access -> access.place().indices())
            .allMatch(
                at ->
                    at.size() > 1
                        && Walk.mentions(at.get(0), counter)
                        && !Walk.mentions(at.get(at.size() - 1), counter)
                        && !(at.get(at.size() - 1) instanceof Expr.Const));
  }

  private Expr blocks(Flat flat, Code host) {
    if (fixedBlocks != null) {
      return fixedBlocks;
    }
    Expr covering =
        op(
            Operator.GRID_BLOCKS,
            cast(Scalar.LONG, kernels.count()),
            integer(threads * flat.width()));
    Expr limited = ThreadArrays.limitBlocks(covering, threads, kernels.nest().threadArrays());
    return limited == covering ? covering : host.let("blocks", limited);
  }

  private List<Stmt> finishIteration(List<Stmt> body, Expr item) {
    List<Stmt> finished = reduction.partials().redirect(body, item);
    for (PrivateBins one : bins) {
      finished = one.redirect(finished);
    }
    return finished;
  }

  private static String description(Flat flat, List<Level> order) {
    String names = order.stream().map(l -> l.counter().name()).collect(Collectors.joining(", "));
    String kind =
        !flat.bins().isEmpty()
            ? ", counted in shared memory."
            : flat.reduces() ? ", as a reduction." : ".";
    String vectors =
        flat.width() == 1
            ? " For aligned arrays."
            : " For aligned arrays: " + flat.width() + " elements at a time.";
    return "The grid strides over "
        + names
        + (order.size() == 1 ? "" : ", flattened")
        + kind
        + (flat.vectors().isEmpty() ? "" : vectors);
  }
}
