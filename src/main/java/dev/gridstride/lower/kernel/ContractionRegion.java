package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.allOf;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.divUp;
import static dev.gridstride.ir.Exprs.fasterIf;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.not;

import dev.gridstride.analysis.Comparisons;
import dev.gridstride.analysis.Reductions;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Var;
import dev.gridstride.plan.legality.Level;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.schedule.Contraction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The host's side of a {@link Contraction}: its sizes, and a launch for each shape of tile. */
final class ContractionRegion {
  private final OperandTiles.Dealing down;
  private final OperandTiles.Dealing across;
  private final List<Contraction.Shape> shapes;
  private final Var aligned = new Var("aligned", Scalar.BOOLEAN);

  private final Contraction schedule;
  private final Nest nest;
  private final NestKernels kernels;
  private final Code host;
  private final List<Expr> sizes = new ArrayList<>();

  ContractionRegion(Contraction schedule, Nest nest, NestKernels kernels, Code host) {
    this.schedule = schedule;
    this.nest = nest;
    this.kernels = kernels;
    this.host = host;
    shapes =
        schedule.shapes().stream()
            .filter(shape -> !nest.running().proves(not(shape.pays())))
            .toList();
    down =
        new OperandTiles.Dealing(
            TileParameter.named("tile_rows", Contraction.Shape::rows, shapes),
            TileParameter.named("rows_each", Contraction.Shape::down, shapes));
    across =
        new OperandTiles.Dealing(
            TileParameter.named("tile_columns", Contraction.Shape::columns, shapes),
            TileParameter.named("columns_each", Contraction.Shape::across, shapes));
  }

  /** Adds the launches, and gives what the host must test before them. */
  Expr write() {
    for (Level level : nest.levels()) {
      sizes.add(
          host.named(level.counter() + "_size", cast(Scalar.INT, kernels.trips(sizes.size()))));
    }
    schedule.sizes().stream()
        .skip(sizes.size())
        .toList()
        .forEach(size -> sizes.add(host.named("columns", cast(Scalar.INT, size))));
    List<Expr> termSizes =
        schedule.terms().stream()
            .map(
                size ->
                    host.named(
                        schedule.terms().size() == 1 ? "depth" : "terms", cast(Scalar.INT, size)))
            .toList();
    ProductPoints points = new ProductPoints(schedule, nest, kernels.body(nest), sizes, termSizes);
    ContractionKernel.Sizes all =
        new ContractionKernel.Sizes(
            lines("rows", schedule.rows()),
            lines("columns", schedule.columns()),
            host.named("depth", termSizes.stream().reduce(integer(1), Exprs::mul)),
            points.batchAxes().stream().map(sizes::get).toList());
    Expr blocks =
        mul(
            all.batches().stream().reduce(integer(1), Exprs::mul),
            divUp(all.rows(), down.lines().value()));
    if (schedule.walking() != Contraction.Walking.THREAD) {
      blocks = mul(blocks, divUp(all.columns(), across.lines().value()));
    }

    Expr mostBlocks =
        Tidy.simplified(Rewriter.substitute(blocks, fixed(shapes.get(shapes.size() - 1), false)));
    GridReduction reduction = new GridReduction(kernels, mostBlocks, schedule.threads(), host);
    Expr vectors = shapes.stream().anyMatch(Contraction.Shape::vectors) ? aligned : Const.FALSE;
    Code code = new Code(nest.loop().span());
    ContractionKernel kernel =
        new ContractionKernel(schedule, points, all, down, across, vectors, reduction, code);
    Expr wideStores =
        schedule.walking() != Contraction.Walking.THREAD
                && schedule.needed().isEmpty()
                && schedule.columns().axes().size() == 1
            ? vectors
            : Const.FALSE;
    kernel.write(wideStores, code);
    Map<Var, Var> views = new HashMap<>();
    Windows windows = new Windows(kernels, true, Set.of(), views);
    List<Stmt> body =
        kernels.traced("vectorise", windows.hold(kernels.traced("spread", Tidy.run(code.build()))));
    Expr isAligned =
        vectors.equals(Const.FALSE)
            ? vectors
            : kernels.unproved(
                Stream.of(
                    beyond(forEachShape(windows.needs()), kernels.areNarrow()),
                    isWhole(schedule.rows(), all.rows(), all.depth()),
                    isWhole(schedule.columns(), all.columns(), all.depth()),
                    wideStores.equals(Const.FALSE)
                        ? Const.TRUE
                        : Alignment.isMultiple(all.columns(), Contraction.RUN)));
    kernels.launch(
        new NestKernels.Written(
            "_tiled",
            schedule.walking() == Contraction.Walking.THREAD
                ? "A thread for whole rows, a strip of columns at a time, with columns and terms in Java's order."
                : "A block for each tile of results and a thread for a rectangle of them, with the terms in Java's order.",
            body,
            Region.line(blocks),
            Region.line(integer(schedule.threads())),
            new Region.Bounds(0, 2),
            true,
            kernels.mayOverlap(),
            views),
        (launch, inside) -> choose(launch, inside.named("is_aligned", isAligned), 0, inside),
        host);
    reduction.collect(host);
    return kernels.areNarrow();
  }

  /** The host tests alignment before it chooses a tile, whose sizes the test may mention. */
  private Expr forEachShape(Expr condition) {
    return allOf(
        shapes.stream()
            .filter(Contraction.Shape::vectors)
            .flatMap(
                shape ->
                    Reductions.clauses(
                        Tidy.simplified(Rewriter.substitute(condition, fixed(shape, true))))
                        .stream())
            .distinct()
            .toList());
  }

  private static Expr beyond(Expr condition, Expr known) {
    List<Expr> clauses = new ArrayList<>(Reductions.clauses(condition));
    clauses.removeAll(Reductions.clauses(known));
    return allOf(clauses);
  }

  private Expr lines(String name, Contraction.Side side) {
    return host.named(name, side.axes().stream().map(sizes::get).reduce(integer(1), Exprs::mul));
  }

  /** Whether the side's vectors all lie inside its operands. */
  private static Expr isWhole(Contraction.Side side, Expr lines, Expr depth) {
    return side.dense()
        ? Alignment.isMultiple(side.alongDepth() ? depth : lines, Contraction.RUN)
        : Const.TRUE;
  }

  private Map<Var, Const> fixed(Contraction.Shape shape, boolean vectors) {
    Map<Var, Const> values = new LinkedHashMap<>();
    Stream.of(down.lines(), across.lines(), down.each(), across.each())
        .forEach(parameter -> parameter.fix(shape, values));
    values.put(aligned, vectors ? Const.TRUE : Const.FALSE);
    return values;
  }

  private Expr pays(Contraction.Shape shape) {
    return Comparisons.distinct(kernels.named(shape.pays()), Operator.AND);
  }

  private void choose(Launch launch, Expr isAligned, int first, Code code) {
    Contraction.Shape shape = shapes.get(first);
    // In a square product, a wide tile pays just where the tall one before it does.
    boolean isNew =
        shapes.subList(0, first).stream().noneMatch(one -> pays(one).equals(pays(shape)));
    code.either(
        isNew ? fasterIf(pays(shape)) : Const.FALSE,
        taken ->
            taken.either(
                shape.vectors() ? isAligned : Const.FALSE,
                wide -> wide.emit(Instances.of(launch, fixed(shape, true))),
                narrow -> narrow.emit(Instances.of(launch, fixed(shape, false)))),
        smaller -> choose(launch, isAligned, first + 1, smaller));
  }
}
