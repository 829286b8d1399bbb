package dev.gridstride.plan.account;

import dev.gridstride.analysis.Origins;
import dev.gridstride.analysis.Reduction;
import dev.gridstride.api.Diagnostic;
import dev.gridstride.api.Loop.Mapping;
import dev.gridstride.ir.Diagnostics;
import dev.gridstride.ir.Helper;
import dev.gridstride.ir.IrPrinter;
import dev.gridstride.ir.Label;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Span;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Atomic;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Stmt.Spawn;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.plan.Explanation;
import dev.gridstride.plan.NestAccount;
import dev.gridstride.plan.exactness.Reorderings;
import dev.gridstride.plan.legality.Accumulator;
import dev.gridstride.plan.legality.Level;
import dev.gridstride.plan.legality.Nest;
import dev.gridstride.plan.legality.Obstacle;
import dev.gridstride.plan.schedule.Plan;
import dev.gridstride.plan.schedule.Schedule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Gathers what became of each loop of one entry point, and why. */
public final class Decisions {
  private final Set<dev.gridstride.api.Loop> loops = new LinkedHashSet<>();
  private final List<Span> concurrent = new ArrayList<>();
  private final List<Span> reassociated = new ArrayList<>();
  private final Map<Loop, Obstacle> onHost = new LinkedHashMap<>();
  private final List<Diagnostic> warnings = new ArrayList<>();
  private final Map<Label, List<Loop>> absorbed = new HashMap<>();
  private final List<NestAccount> nests = new ArrayList<>();
  private final Map<Span, Restructured> restructured = new HashMap<>();
  private final Set<Span> inKernels = new HashSet<>();
  private boolean anyKernel;

  private record Restructured(String strategy, String reason, List<Loop> replaced) {}

  /** Notes that the loop is parallel only as it was rewritten, which keeps Java's results. */
  public void restructured(Loop loop, String strategy, String reason, List<Loop> replaced) {
    restructured.put(loop.span(), new Restructured(strategy, reason, replaced));
  }

  /** Notes that a restructured loop has a kernel that no schedule wrote. */
  public void ownKernel(Loop loop) {
    anyKernel = true;
    Restructured how = Objects.requireNonNull(restructured.get(loop.span()));
    add(loop, Mapping.PARALLEL, how.reason(), how.strategy(), List.of());
    Walk.statements(loop.body(), Loop.class)
        .forEach(inner -> inThread(inner, isTheParallelOne(loop)));
  }

  public void host(Loop loop, Obstacle obstacle) {
    add(
        loop,
        Mapping.SERIAL,
        "runs in order on the host: " + obstacle.sentence(),
        "host loop",
        List.of());
    if (loop.info().inSource()) {
      onHost.put(loop.withBody(List.of()), obstacle);
      if (loop.info().order() == LoopInfo.Order.PARALLEL) {
        warnings.add(
            warning(
                "GS0302",
                "this loop is marked parallel but stays serial: " + obstacle.reason(),
                loop,
                obstacle));
      }
    }
  }

  /**
   * Lists a call of the library, under the name and the summary of the method that does its work.
   */
  public void library(Span call, boolean parallel) {
    Span.Library method = Objects.requireNonNull(call.library());
    String summary = method.summary().replaceFirst("\\.$", "");
    loops.add(
        new dev.gridstride.api.Loop(
            call.file().path(),
            call.line(),
            parallel ? Mapping.PARALLEL : Mapping.SERIAL,
            summary.substring(0, 1).toLowerCase(Locale.ROOT) + summary.substring(1),
            method.method().replaceAll("(?=[A-Z])", " ").toLowerCase(Locale.ROOT),
            List.of()));
  }

  /** Whether the loop, or one that it was fused into, has become a kernel or a part of one. */
  public boolean isParallel(Loop loop) {
    return inKernels.contains(loop.span());
  }

  public void warn(Diagnostic warning) {
    warnings.add(warning);
  }

  /** Whether a launch with this header is a nest's, and not the author's own. */
  public boolean isNest(Span header) {
    return nests.stream().anyMatch(nest -> nest.span().isSameCode(header));
  }

  /** A loop that lowering added for its own ends has few rounds, unless it says otherwise. */
  public boolean mayReside(Loop loop) {
    return loop.info().inSource() || restructured.containsKey(loop.span());
  }

  /** Notes that the host loop's steps can all run in one kernel. */
  public void resident(Loop loop) {
    warnings.removeIf(warning -> HostRounds.isAbout(warning, loop));
    List<dev.gridstride.api.Loop> all = List.copyOf(loops);
    loops.clear();
    for (dev.gridstride.api.Loop one : all) {
      boolean isIt =
          one.strategy().equals("host loop")
              && one.line() == loop.span().line()
              && one.file().equals(loop.span().file().path());
      loops.add(
          isIt
              ? new dev.gridstride.api.Loop(
                  one.file(),
                  one.line(),
                  one.mapping(),
                  one.reason()
                      .replace(
                          "on the host",
                          "in one resident kernel if its steps are short, else on the host"),
                  "host loop or resident kernel",
                  one.guards())
              : one);
    }
  }

  public void explicit(Spawn spawn) {
    anyKernel = true;
    Walk.statements(spawn.body(), Loop.class)
        .forEach(
            loop ->
                add(
                    loop,
                    Mapping.SERIAL,
                    "runs in order inside each thread of the explicit kernel at line "
                        + spawn.span().line(),
                    "thread loop",
                    List.of()));
  }

  public void kernel(Plan plan, List<NestAccount.Version> versions) {
    anyKernel = true;
    Nest nest = plan.nest();
    Schedule strategy = versions.isEmpty() ? plan.fastest() : versions.get(0).offer().schedule();
    nests.add(NestAccount.of(plan, versions));
    boolean combines = !nest.accumulators().isEmpty() || strategy.combines();
    List<String> guards =
        nest.guards().stream().map(guard -> IrPrinter.describe(guard.condition())).toList();
    Set<Label> spread = new HashSet<>();
    for (Level level : nest.levels()) {
      spread.add(level.loop().label());
      Restructured how =
          level.loop().info().inSource() ? restructured.get(nest.loop().span()) : null;
      if (how != null) {
        how.replaced()
            .forEach(
                gone ->
                    add(
                        gone,
                        combines ? Mapping.REDUCTION : Mapping.PARALLEL,
                        how.reason(),
                        how.strategy(),
                        guards));
      }
      if (!restructured.containsKey(nest.loop().span())
          || Walk.contains(nest.loop().body(), Atomic.class::isInstance)) {
        concurrent.add(level.loop().span());
      }
      add(
          level.loop(),
          combines ? Mapping.REDUCTION : Mapping.PARALLEL,
          how == null ? reason(nest, level) : how.reason(),
          how == null ? strategy.name() : how.strategy(),
          guards);
    }
    Map<Span, Obstacle> obstacles = new HashMap<>(nest.inner());
    for (NestAccount.Version version : versions) {
      Schedule schedule = version.offer().schedule();
      for (Nest inner : schedule.innerNests()) {
        reassociated.addAll(inner.reassociated());
        obstacles.putAll(inner.inner());
        boolean reduces = !inner.accumulators().isEmpty() || !inner.scans().isEmpty();
        for (Level level : inner.levels()) {
          if (spread.add(level.loop().label())) {
            concurrent.add(level.loop().span());
            add(
                level.loop(),
                reduces ? Mapping.REDUCTION : Mapping.PARALLEL,
                "several threads share it: " + reason(inner, level),
                schedule.name(),
                guards);
          }
        }
      }
    }
    for (Loop loop : Walk.statements(nest.loop().body(), Loop.class)) {
      if (!spread.contains(loop.label())) {
        Obstacle obstacle = obstacles.get(loop.span());
        inThread(
            loop,
            obstacle != null ? obstacle.sentence() : isTheParallelOne(nest.innermost().loop()));
      }
    }
    reassociated.addAll(nest.reassociated());
  }

  private void inThread(Loop loop, String why) {
    add(loop, Mapping.SERIAL, "runs in order inside each thread: " + why, "thread loop", List.of());
  }

  private static String isTheParallelOne(Loop loop) {
    return "the loop at line " + loop.span().line() + " is the parallel one";
  }

  private static String reason(Nest nest, Level level) {
    List<String> parts = new ArrayList<>();
    nest.scans()
        .forEach(one -> parts.add("running " + one.fold().noun() + " in `" + one.text() + "`"));
    for (Accumulator accumulator : nest.accumulators()) {
      Reduction reduction = accumulator.reduction();
      String names =
          reduction.variables().stream()
              .map(
                  variable ->
                      accumulator.cells().containsKey(variable)
                          ? IrPrinter.describe(accumulator.cells().get(variable))
                          : variable.toString())
              .collect(Collectors.joining("` and `", "`", "`"));
      parts.add(reduction.noun() + " in " + names);
    }
    Walk.statements(nest.loop().body(), Atomic.class).stream()
        .map(atomic -> "atomic updates of `" + Origins.base(atomic.target()) + "`")
        .distinct()
        .forEach(parts::add);
    String shared = parts.isEmpty() ? "" : ", apart from the " + String.join(", the ", parts);
    return (level.vouched()
            ? "its author vouches that its iterations are independent"
            : "its iterations are independent")
        + shared;
  }

  /** Notes that a kernel has a copy of the loop's body for each iteration. */
  public void unrolled(Loop loop) {
    inThread(loop, "it is unrolled");
  }

  /** Notes that the second loop's statements now run in the first. */
  public void fused(Loop first, Loop second) {
    absorbed.computeIfAbsent(first.label(), label -> new ArrayList<>()).add(second);
  }

  private void add(
      Loop loop, Mapping mapping, String reason, String strategy, List<String> guards) {
    for (Loop other : absorbed.getOrDefault(loop.label(), List.of())) {
      add(
          other,
          mapping,
          reason,
          strategy + ", fused with the loop at line " + loop.span().line(),
          guards);
    }
    if (mapping != Mapping.SERIAL && !loop.span().isLibrary()) {
      inKernels.add(loop.span());
    }
    if (loop.info().inSource()) {
      loops.add(
          new dev.gridstride.api.Loop(
              loop.span().file().path(), loop.span().line(), mapping, reason, strategy, guards));
    }
  }

  public Explanation explanation(Routine checked) {
    for (Helper helper : Walk.helpers(checked.body())) {
      Walk.statements(helper.body(), Loop.class)
          .forEach(
              loop ->
                  add(
                      loop,
                      Mapping.SERIAL,
                      "runs in order inside each call of `" + helper.name() + "`",
                      "helper loop",
                      List.of()));
    }
    List<Stmt> everywhere = new ArrayList<>(checked.body());
    Walk.helpers(checked.body()).forEach(helper -> everywhere.addAll(helper.body()));
    for (Loop loop : Walk.statements(everywhere, Loop.class)) {
      if (loop.info().rounding() == LoopInfo.Rounding.UNSPECIFIED) {
        Set<Var> carried = Walk.carried(loop.body());
        Walk.statements(loop.body(), Assign.class).stream()
            .filter(
                update -> carried.contains(update.variable()) && Reorderings.rounds(update.value()))
            .forEach(update -> reassociated.add(update.span()));
      }
    }
    List<Diagnostic> all = new ArrayList<>(warnings);
    if (!anyKernel && all.isEmpty()) {
      all.add(noKernel(checked));
    }
    List<dev.gridstride.api.Loop> sorted =
        loops.stream()
            .sorted(
                Comparator.comparing(dev.gridstride.api.Loop::file)
                    .thenComparingInt(dev.gridstride.api.Loop::line))
            .toList();
    List<NestAccount> own = nests.stream().filter(nest -> !nest.span().isLibrary()).toList();
    return new Explanation(sorted, own, all, checked, concurrent, reassociated);
  }

  /** The innermost loop's obstacle is the one to remove first. */
  private Diagnostic noKernel(Routine routine) {
    String headline = "`" + routine.signature().methodName() + "` has no kernel";
    return onHost.entrySet().stream()
        .reduce(
            (outer, inner) ->
                inner.getValue().labels().isEmpty() && !outer.getValue().labels().isEmpty()
                    ? outer
                    : inner)
        .map(
            entry ->
                warning(
                    "GS0301",
                    headline + ": this loop stays serial, as " + entry.getValue().reason(),
                    entry.getKey(),
                    entry.getValue()))
        .orElseGet(
            () ->
                Diagnostics.of(
                    Diagnostic.Severity.WARNING,
                    "GS0301",
                    headline + ": it has no loop to spread over threads",
                    List.of(routine.signature().span().label("all of it runs on the host")),
                    List.of(),
                    "a kernel comes from a loop, a stream or `Gpu.launch`"));
  }

  private static Diagnostic warning(String code, String message, Loop loop, Obstacle obstacle) {
    List<Diagnostic.Label> labels =
        new ArrayList<>(List.of(loop.span().label("one GPU thread would run each iteration")));
    labels.addAll(obstacle.labels());
    return Diagnostics.of(
        Diagnostic.Severity.WARNING, code, message, labels, List.of(), obstacle.help());
  }
}
