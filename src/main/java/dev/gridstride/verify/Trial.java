package dev.gridstride.verify;

import dev.gridstride.api.Backend;
import dev.gridstride.api.KernelFault;
import dev.gridstride.compile.TranslatedEntry;
import dev.gridstride.data.Snapshot;
import dev.gridstride.ir.AtomicOp;
import dev.gridstride.ir.Kernel;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Atomic;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Stmt.VectorAtomicAdd;
import dev.gridstride.ir.Walk;
import dev.gridstride.runtime.boundary.Thrown;
import dev.gridstride.sim.Event;
import dev.gridstride.sim.Line;
import dev.gridstride.sim.SimulatorError;
import dev.gridstride.sim.Statistics;
import dev.gridstride.toolchain.NativeOptions;
import dev.gridstride.verify.JavaMethod.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One case, run on the JVM and through the translation. */
final class Trial {
  private final TranslatedEntry entry;
  private final JavaMethod java;
  private final Case input;
  private final Comparison comparison;

  private final Map<Integer, Agreement> agreements = new TreeMap<>();
  private final List<Evidence.Observation> observations = new ArrayList<>();
  private final Set<Line> lines = new HashSet<>();

  /** What the simulator did in each of its runs. */
  private final Map<Run, Simulation> simulations = new HashMap<>();

  private @Nullable Outcome expected;

  private @Nullable String skipped;

  /** What a run did wrong. {@code kind} is as in {@link Finding}. */
  record Fault(String kind, String message, Run run) {}

  private record Simulation(Outcome outcome, List<Event.Launch> launches) {}

  Trial(TranslatedEntry entry, JavaMethod java, Case input, Comparison comparison) {
    this.entry = entry;
    this.java = java;
    this.input = input;
    this.comparison = comparison;
  }

  /** The worst agreement of each leaf over the runs so far. An empty array has none. */
  Map<Integer, Agreement> agreements() {
    return agreements;
  }

  /** Why a run could not be compared at all, or null. */
  @Nullable String skipped() {
    return skipped;
  }

  boolean javaThrew() {
    return !expected().returned();
  }

  List<Evidence.Observation> observations() {
    return observations;
  }

  /** Those that the JVM or the simulator ran. */
  Set<Line> lines() {
    return Stream.concat(lines.stream(), expected().lines().stream()).collect(Collectors.toSet());
  }

  /**
   * The first fault, or null if there is none. The simulator makes all the runs first, so a kernel
   * that hangs is never sent to a device. Another backend then repeats the one that its settings
   * ask for, and those that launched other kernels.
   */
  @Nullable Fault judge(List<Run> simulated, Backend backend) {
    Fault fault = firstFault(simulated);
    if (fault != null || backend == Backend.SIMULATOR) {
      return fault;
    }
    NativeOptions.Memory usual = NativeOptions.fromEnvironment().memory();
    Set<Kernel> launched = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Run> repeated = new ArrayList<>();
    for (Run run :
        simulated.stream().sorted(Comparator.comparing(each -> each.memory() != usual)).toList()) {
      if (launched.addAll(simulationOf(run).launches().stream().map(Event.Launch::kernel).toList())
          || repeated.isEmpty()) {
        repeated.add(run.on(backend));
      }
    }
    return firstFault(repeated);
  }

  private @Nullable Fault firstFault(List<Run> runs) {
    return runs.stream().map(this::judge).filter(Objects::nonNull).findFirst().orElse(null);
  }

  private Simulation simulationOf(Run run) {
    return Objects.requireNonNull(simulations.get(run.on(Backend.SIMULATOR)));
  }

  private @Nullable Fault judge(Run run) {
    Outcome actual = perform(run);
    if (actual.thrown() instanceof KernelFault fault) {
      boolean unset = fault.kind() == KernelFault.Kind.UNINITIALIZED_READ;
      return new Fault(
          fault.kind().name(), fault.getMessage() + (unset ? consequence(run) : ""), run);
    }
    if (actual.thrown() instanceof SimulatorError error) {
      String message = error.getMessage() + "\nThis is a bug in Gridstride: please report it.";
      return new Fault(Finding.INVALID_TRANSLATION, message, run);
    }
    if (!expected().returned() || !actual.returned()) {
      return judgeExceptions(actual, run);
    }

    return java.hasCheck() ? check(actual, run) : compare(actual, run);
  }

  private Outcome perform(Run run) {
    Statistics statistics = new Statistics();
    Outcome outcome = java.runInstead(input, arguments -> run.call(entry, statistics, arguments));
    simulations.putIfAbsent(
        run.on(Backend.SIMULATOR), new Simulation(outcome, statistics.events(Event.Launch.class)));
    lines.addAll(statistics.reachedLines());
    return outcome;
  }

  /** The translation runs first, as its faults say more than a JVM that never ends. */
  private Outcome expected() {
    if (expected == null) {
      expected = java.expected(input);
    }
    return expected;
  }

  /** What an uninitialised read does to the outputs, if they can be compared. */
  private String consequence(Run run) {
    if (!run.simulation().checkers()) {
      return "";
    }
    Fault unchecked = judge(run.withoutCheckers());
    boolean shows =
        unchecked != null
            && List.of(Finding.MISMATCH, Finding.CHECK_FAILED).contains(unchecked.kind());
    return unchecked != null && shows ? "\nAs a result, " + unchecked.message() : "";
  }

  private @Nullable Fault judgeExceptions(Outcome actual, Run run) {
    Throwable ours = actual.thrown();
    Throwable theirs = expected().thrown();
    if (expected().ending().exhausted()) {
      skipped = "the Java method " + expected().ending().failure();
      return null;
    }
    if (ours != null && theirs != null && isAlike(ours, theirs)) {
      return null;
    }
    if (ours instanceof StackOverflowError) {
      skipped = "the translation does not recurse so deep: " + ours.getMessage();
      return null;
    }
    boolean atBoundary =
        ours != null && Thrown.behind(ours) == null && !entry.source().signature().isPlain();
    if (ours instanceof IllegalArgumentException
        && (atBoundary
            || !input.isRegular()
            || input.repeatsAnObject(entry.source())
            || !Axes.keepsShapes(entry.source(), input))) {
      skipped = "the translation refuses the arguments: " + ours.getMessage();
      return null;
    }
    skipped = java.hasCheck() ? null : comparison.excuseForException();
    if (skipped != null) {
      return null;
    }
    String message =
        "on the JVM it "
            + describe(expected())
            + ", but on "
            + run.subject()
            + " it "
            + describe(actual);
    return new Fault(Finding.WRONG_EXCEPTION, message, run);
  }

  /** A list or a buffer is subscripted as an array, whose exception is a subclass of theirs. */
  private boolean isAlike(Throwable ours, Throwable theirs) {
    return ours.getClass() == theirs.getClass()
        || (ours instanceof ArrayIndexOutOfBoundsException
            && theirs.getClass() == IndexOutOfBoundsException.class
            && !entry.source().signature().isPlain());
  }

  private static String describe(Outcome outcome) {
    return outcome.returned() ? "returns" : outcome.ending().failure();
  }

  private @Nullable Fault check(Outcome actual, Run run) {
    String objection = java.objection(input, actual);
    if (objection == null) {
      observe(run, Collections.nCopies(java.leafNames().size(), Agreement.CHECKED));
      return null;
    }
    return java.objection(input, java.run(input)) == null
        ? new Fault(Finding.CHECK_FAILED, objection + " for what " + run.subject() + " gave", run)
        : new Fault(Finding.CHECK_REJECTS_JAVA, objection + " even for what the JVM gave", run);
  }

  private @Nullable Fault compare(Outcome actual, Run run) {
    List<String> names = java.leafNames();
    List<@Nullable Object> theirs = expected().leaves();
    List<@Nullable Object> ours = actual.leaves();
    List<Agreement> found = new ArrayList<>();
    Outcome simulated = simulationOf(run).outcome();
    for (int leaf = 0; leaf < names.size(); leaf++) {
      Agreement agreement =
          comparison.compare(
              leaf, names.get(leaf), theirs.get(leaf), ours.get(leaf), run.subject());
      if (run.backend() != Backend.SIMULATOR && simulated.returned() && isReproducible(leaf)) {
        Object reference = simulated.leaves().get(leaf);
        agreement =
            agreement.orWorse(
                Comparison.exactly(
                    names.get(leaf), reference, ours.get(leaf), "the simulator", run.subject()));
      }
      found.add(agreement);
    }
    observe(run, found);
    String mismatches =
        found.stream()
            .filter(agreement -> agreement.level() == Agreement.Level.DIFFERENT)
            .map(Agreement::remark)
            .collect(Collectors.joining("\n"));
    Snapshot.Difference other =
        Objects.requireNonNull(expected().observed())
            .otherDifference(Objects.requireNonNull(actual.observed()));
    if (mismatches.isEmpty() && other != null) {
      mismatches =
          other.path()
              + " is "
              + other.own()
              + " on the JVM, but "
              + other.other()
              + " on "
              + run.subject();
    }
    return mismatches.isEmpty() ? null : new Fault(Finding.MISMATCH, mismatches, run);
  }

  private void observe(Run run, List<Agreement> byLeaf) {
    List<@Nullable Object> values = expected().leaves();
    Set<Integer> compared = new HashSet<>();
    for (int leaf = 0; leaf < byLeaf.size(); leaf++) {
      if (byLeaf.get(leaf).isCompared()) {
        compared.add(leaf);
      }
      if (!byLeaf.get(leaf).isCompared() || !Case.isEmpty(values.get(leaf))) {
        agreements.merge(leaf, byLeaf.get(leaf), Agreement::orWorse);
      }
    }
    observations.add(new Evidence.Observation(run, simulationOf(run).launches(), compared));
  }

  /** Whether every backend must give the simulator's very bits, even where they are not Java's. */
  private boolean isReproducible(int leaf) {
    return comparison.isOnlyRegrouped(leaf)
        && Walk.statements(entry.lowered().body(), Launch.class).stream()
            .noneMatch(launch -> Walk.contains(launch.kernel().body(), Trial::mayRoundInAnyOrder));
  }

  private static boolean mayRoundInAnyOrder(Stmt stmt) {
    return stmt instanceof VectorAtomicAdd
        || (stmt instanceof Atomic atomic
            && atomic.target().scalar().isFloating()
            && List.of(AtomicOp.ADD, AtomicOp.SUB, AtomicOp.CAS).contains(atomic.op()));
  }
}
