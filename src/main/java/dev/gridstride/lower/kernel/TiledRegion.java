package dev.gridstride.lower.kernel;

import static dev.gridstride.ir.Exprs.add;
import static dev.gridstride.ir.Exprs.and;
import static dev.gridstride.ir.Exprs.cast;
import static dev.gridstride.ir.Exprs.div;
import static dev.gridstride.ir.Exprs.divUp;
import static dev.gridstride.ir.Exprs.ge;
import static dev.gridstride.ir.Exprs.integer;
import static dev.gridstride.ir.Exprs.isConstant;
import static dev.gridstride.ir.Exprs.lt;
import static dev.gridstride.ir.Exprs.max;
import static dev.gridstride.ir.Exprs.min;
import static dev.gridstride.ir.Exprs.mul;
import static dev.gridstride.ir.Exprs.op;
import static dev.gridstride.ir.Exprs.select;
import static dev.gridstride.ir.Exprs.sub;

import dev.gridstride.analysis.Counted;
import dev.gridstride.analysis.LoopFacts;
import dev.gridstride.analysis.Poly;
import dev.gridstride.analysis.Spelling;
import dev.gridstride.ir.Code;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Block;
import dev.gridstride.ir.Stmt.Break;
import dev.gridstride.ir.Tier;
import dev.gridstride.ir.Var;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.schedule.Machine;
import dev.gridstride.plan.schedule.Tiled;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The region of a {@link Tiled} schedule: one spread over the interior's rectangles, and one over
 * the iterations of the frame around them.
 */
final class TiledRegion {
  /** Narrower rows would waste too many lanes if each started a warp. */
  private static final int LEAST_ALIGNED_WIDTH = 128;

  /** The iterations of one level that whole rectangles cover, by their numbers. */
  private record Covered(Expr first, Expr count, Expr all) {
    boolean isAll() {
      return count.equals(all);
    }
  }

  private final Tiled tiled;
  private final Nest nest;
  private final NestKernels kernels;
  private final Code host;
  private final WindowLoops windowLoops;
  private final Var left = new Var("left", Scalar.INT);
  private final List<Covered> covered = new ArrayList<>();

  /** For each level, the number in the interior of the first iteration that is covered. */
  private final List<Expr> skipped = new ArrayList<>();

  TiledRegion(Tiled tiled, Nest nest, NestKernels kernels, Code host) {
    this.tiled = tiled;
    this.nest = nest;
    this.kernels = kernels;
    this.host = host;
    windowLoops = new WindowLoops(tiled, host);
    for (int d = 0; d < nest.levels().size(); d++) {
      cover(d);
    }
  }

  private void cover(int depth) {
    String name = nest.levels().get(depth).counter().name();
    LoopFacts.Induction inside = tiled.interior().levels().get(depth).induction();
    LoopFacts.Induction whole = nest.levels().get(depth).induction();
    int size = depth == tiled.across() ? tiled.width() : depth == tiled.down() ? tiled.height() : 1;
    Expr all = cast(Scalar.INT, kernels.trips(depth));
    if (depth == tiled.across() && tiled.overhang() > 0) {
      skipped.add(integer(-tiled.overhang()));
      covered.add(new Covered(integer(0), all, all));
      return;
    }
    Expr skip =
        integer(
            depth == tiled.across() && size > 1
                ? Math.floorMod(-inside.start().constant(), size)
                : 0);
    Expr trips = inside.trips().equals(whole.trips()) ? all : spell(inside.trips());
    Expr room = isConstant(skip, 0) ? trips : max(sub(trips, skip), integer(0));
    Expr count = size == 1 ? room : mul(div(room, integer(size)), integer(size));
    Expr first = add(spell(inside.start().minus(whole.start())), skip);
    skipped.add(skip);
    covered.add(
        new Covered(
            host.named(name + "_first", isConstant(skip, 0) ? first : min(first, all)),
            count.equals(all) ? all : host.named(name + "_covered", count),
            all));
  }

  private Expr spell(Poly value) {
    return Objects.requireNonNull(new Spelling(tiled.interior().running()).asInt(value));
  }

  /** Adds the launch, and gives what the host must test before it. */
  Expr write() {
    Covered columns = covered.get(tiled.across());
    Expr margin = integer(0);
    Expr across =
        tiled.overhang() > 0
            ? divUp(add(columns.count(), integer(tiled.overhang())), integer(tiled.width()))
            : div(columns.count(), integer(tiled.width()));
    if (tiled.width() == 1) {
      Expr start = spell(tiled.interior().levels().get(tiled.across()).induction().start());
      Var unit =
          host.let(
              "unit",
              select(
                  ge(columns.count(), integer(LEAST_ALIGNED_WIDTH)),
                  integer(Machine.WARP),
                  integer(1)));
      margin =
          isConstant(start, 0)
              ? margin
              : host.let("margin", op(Operator.BIT_AND, start, sub(unit, integer(1))));
      across = mul(divUp(add(across, margin), unit), unit);
    }
    List<Expr> sizes = new ArrayList<>();
    for (int depth : tiled.order()) {
      Expr count = covered.get(depth).count();
      sizes.add(
          depth == tiled.across()
              ? host.named("tiles_across", across)
              : depth == tiled.down()
                  ? host.named("tiles_down", div(count, integer(tiled.height())))
                  : count);
    }
    Expr tiles = host.named("tiles", sizes.stream().reduce(integer(1), Exprs::mul));
    Expr inner = covered.stream().map(Covered::count).reduce(integer(1), Exprs::mul);
    Expr frame = host.named("frame", sub(cast(Scalar.INT, kernels.count()), inner));
    int threads = kernels.machine().tiles().threads();
    boolean reduces = !nest.accumulators().isEmpty();
    Expr work = max(tiles, frame);
    Expr blocks =
        reduces
            ? host.named(
                "blocks",
                GridReduction.blocks(
                    work,
                    threads,
                    kernels.machine().tiles().perReducingThread(),
                    kernels.machine().tiles().mostReducingBlocks()))
            : op(Operator.GRID_BLOCKS, cast(Scalar.LONG, work), integer(threads));
    GridReduction reduction = new GridReduction(kernels, blocks, threads, host);

    Code code = new Code(host.span());
    reduction.partials().reset(code::declare);
    Var tile = new Var("tile", Scalar.INT);
    code.spread(Tier.GRID, tile, tiles, rectangle(tile, sizes, margin));
    if (!covered.stream().allMatch(Covered::isAll)) {
      Var point = new Var("point", Scalar.INT);
      code.note("The frame around the whole rectangles, an iteration at a time.");
      code.spread(Tier.GRID, point, frame, framePoint(point));
    }
    reduction.finish(op(Operator.BLOCK_X), code);

    Map<Var, Var> views = new HashMap<>();
    Windows windows = new Windows(kernels, tiled.width() > 1, Set.of(), views);
    List<Stmt> body = kernels.traced("spread", code.build());
    body = kernels.traced("lower-spreads", GridSpreads.lower(body, GridSpreads.Dealing.ONE_BY_ONE));
    body =
        kernels.traced(
            "vectorise",
            tiled.overhang() > 0
                ? windows.hold(
                    body, new Overhang(left, columns.count(), tiled.overhang(), tiled.width()))
                : windows.hold(body));
    String description =
        "A thread for each "
            + tiled.height()
            + " x "
            + tiled.width()
            + " iterations"
            + (tiled.reuses() ? ", which share their reads." : ".");
    kernels.launch(
        NestKernels.Written.line(
                "_" + tiled.height() + "x" + tiled.width(), description, body, blocks, threads)
            .with(kernels.mayOverlap(), views)
            .narrowed(),
        windowLoops::launch,
        host);
    reduction.collect(host);
    // A wide window that moves no vector is slower than a narrow one.
    boolean isFutile =
        tiled.width() > 1
            && windows.needs().equals(Const.TRUE)
            && Counted.constantWork(tiled.interior().innermost().loop().body()).isPresent();
    return isFutile ? Const.FALSE : and(kernels.areNarrow(), windows.needs());
  }

  private List<Stmt> rectangle(Var tile, List<Expr> sizes, Expr margin) {
    Code code = new Code(host.span());
    List<Expr> places = Digits.of(tile, sizes, code);
    Var row = new Var("row", Scalar.INT);
    Var column = new Var("column", Scalar.INT);
    List<Coarsen.Axis> axes =
        new ArrayList<>(
            tiled.down() < 0 ? List.of() : List.of(new Coarsen.Axis(row, tiled.height())));
    Expr[] numbers = new Expr[sizes.size()];
    Expr exists = Const.TRUE;
    for (int k = 0; k < numbers.length; k++) {
      int depth = tiled.order().get(k);
      Expr place = places.get(k);
      if (depth == tiled.down()) {
        place = add(code.let("top", mul(place, integer(tiled.height()))), row);
      } else if (depth == tiled.across() && tiled.width() > 1) {
        code.declare(left, add(mul(place, integer(tiled.width())), skipped.get(depth)));
        place = add(left, column);
        axes.add(new Coarsen.Axis(column, tiled.width()));
      } else if (depth == tiled.across()) {
        place = code.let("left", sub(place, margin));
        Expr count = covered.get(depth).count();
        exists = isConstant(margin, 0) ? lt(place, count) : op(Operator.IN_RANGE, place, count);
      } else {
        place = code.named("layer", place);
      }
      numbers[depth] = place;
    }
    List<Stmt> iteration = windowLoops.rewrite(kernels.body(tiled.interior()).at(List.of(numbers)));
    code.when(exists, inside -> Coarsen.write(axes, iteration, inside));
    return code.build();
  }

  /** The frame is a slab for each level: outside at that level, and inside at those before it. */
  private List<Stmt> framePoint(Var point) {
    Code code = new Code(host.span());
    List<Var> numbers =
        nest.levels().stream().map(l -> new Var(l.counter() + "_number", Scalar.INT)).toList();
    numbers.forEach(number -> code.declare(number, null));
    List<Integer> slabs = tiled.order().stream().filter(d -> !covered.get(d).isAll()).toList();
    locate(point, slabs, numbers, code);
    Expr order = integer(0);
    for (int d = 0; d < numbers.size(); d++) {
      order = add(mul(order, covered.get(d).all()), numbers.get(d));
    }
    Label next = new Label("next");
    Expr place = cast(Scalar.LONG, order);
    List<Stmt> iteration = Rewriter.withFreshVariables(kernels.body(nest).at(List.copyOf(numbers)));
    code.emit(
        new Block(
            next,
            KernelFailures.report(iteration, place, place, new Break(next, code.span())),
            code.span()));
    return code.build();
  }

  private void locate(Expr point, List<Integer> slabs, List<Var> numbers, Code code) {
    int outside = tiled.order().indexOf(slabs.get(0));
    List<Expr> sizes = new ArrayList<>();
    for (int depth : tiled.order()) {
      Covered level = covered.get(depth);
      int k = sizes.size();
      sizes.add(
          k < outside
              ? level.count()
              : k > outside ? level.all() : sub(level.all(), level.count()));
    }
    Consumer<Code> inSlab =
        slab -> {
          List<Expr> digits = Digits.of(point, sizes, slab);
          for (int k = 0; k < sizes.size(); k++) {
            Covered level = covered.get(tiled.order().get(k));
            Expr digit = digits.get(k);
            if (k == outside) {
              Expr own = slab.named("edge", digit);
              Expr after = add(own, level.count());
              digit =
                  isConstant(level.first(), 0) ? after : select(lt(own, level.first()), own, after);
            }
            slab.assign(
                numbers.get(tiled.order().get(k)), k < outside ? add(level.first(), digit) : digit);
          }
        };
    if (slabs.size() == 1) {
      inSlab.accept(code);
      return;
    }
    Expr size = code.let("slab", sizes.stream().reduce(integer(1), Exprs::mul));
    code.either(
        lt(point, size),
        inSlab,
        later ->
            locate(
                later.let("beyond", sub(point, size)),
                slabs.subList(1, slabs.size()),
                numbers,
                later));
  }
}
