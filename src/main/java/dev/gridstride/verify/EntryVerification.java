package dev.gridstride.verify;

import dev.gridstride.api.Backend;
import dev.gridstride.api.KernelFault;
import dev.gridstride.compile.TranslatedEntry;
import dev.gridstride.ir.Kernel;
import dev.gridstride.ir.LoopInfo;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import dev.gridstride.plan.exactness.Inexactness;
import dev.gridstride.verify.EntryReport.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one entry point's cases until one fails: as the translation is, then forced to the kernels
 * that those runs missed, then with cases that are aimed at what is still missing.
 */
final class EntryVerification implements AimedCases.Runner {
  /** A larger case is run by force only for a kernel that no smaller one has reached. */
  private static final long SMALL_CASE = 20_000;

  /** A low step limit suits the user's cases, but not the runs that are added to them. */
  private static final long LEAST_OWN_STEPS = 20_000_000;

  private final TranslatedEntry entry;
  private final String name;
  private final CaseList caseList;
  private final JavaMethod java;
  private final VerifyOptions options;
  private final Consumer<String> progress;
  private final Inexactness inexactness;
  private final List<KernelSite> sites;
  private final List<Forcing> forcings;
  private final Evidence evidence;
  private final Tally tally = new Tally();
  private final Set<String> notes = new LinkedHashSet<>();
  private int lastNumber;
  private @Nullable Failed failed;

  private record Failed(Case input, int number, Trial.Fault fault) {}

  EntryVerification(
      TranslatedEntry entry,
      String name,
      CaseList caseList,
      VerifyOptions options,
      Consumer<String> progress) {
    this.entry = entry;
    this.name = name;
    this.caseList = caseList;
    this.java = caseList.java();
    this.options = options;
    this.progress = progress;
    this.inexactness = Inexactness.of(entry.explanation());
    this.sites = KernelSite.allOf(entry.lowered());
    this.forcings = Forcing.allOf(entry, sites);
    this.evidence =
        new Evidence(
            options.backend(),
            inexactness.outputs().stream().map(this::leafOf).collect(Collectors.toSet()));
    this.lastNumber = caseList.cases().size();
  }

  /** {@code started} is the {@link System#nanoTime} at which the work on the entry point began. */
  EntryReport run(long started) {
    return report(runAll() ? null : caseList.shortcoming(), started);
  }

  /** The kind of {@link Finding} that {@link #run} would report, without the time to shrink it. */
  Optional<String> firstFault() {
    runAll();
    return Optional.ofNullable(failed).map(one -> one.fault().kind());
  }

  /** Gives whether the Java method accepted an aimed case. */
  private boolean runAll() {
    List<Case> cases = caseList.cases();
    // An aimed case depends on what the earlier ones reach, so these run too.
    int only = options.onlyCase().orElse(0);
    int[] numbers =
        only == 0 || only > cases.size()
            ? IntStream.rangeClosed(1, cases.size()).toArray()
            : new int[] {only};
    for (int number : numbers) {
      run(cases.get(number - 1), number, null);
    }
    for (Forcing forcing : forcings) {
      if (isNeeded(forcing)) {
        for (int number : numbers) {
          if (cases.get(number - 1).elementCount() <= SMALL_CASE || isNeeded(forcing)) {
            run(cases.get(number - 1), number, forcing);
          }
        }
      }
    }
    return !isDone()
        && new AimedCases(entry, caseList, sites, evidence, options.seed(), this).run();
  }

  /** Runs only the cases of the list, and reports only if one fails. */
  Optional<EntryReport> failure(long started) {
    for (int number = 1; number <= caseList.cases().size(); number++) {
      if (options.onlyCase().orElse(number) == number) {
        run(caseList.cases().get(number - 1), number, null);
      }
    }
    return failed == null ? Optional.empty() : Optional.of(report(null, started));
  }

  @Override
  public void run(Case input, @Nullable Kernel target) {
    lastNumber++;
    Kernel forced = target != null && evidence.ranOnlyByForce(target) ? target : null;
    if (forced == null) {
      run(input, lastNumber, null);
    }
    for (Forcing forcing : forcings) {
      if (isNeeded(forcing) || (forced != null && forcing.steersTo(forced))) {
        run(input, lastNumber, forcing);
      }
    }
  }

  @Override
  public boolean isDone() {
    return failed != null || lastNumber >= options.onlyCase().orElse(Integer.MAX_VALUE);
  }

  private boolean isNeeded(Forcing forcing) {
    return !forcing.kernels().stream().allMatch(evidence::vouchesFor);
  }

  private void run(Case input, int number, @Nullable Forcing forcing) {
    if (failed != null) {
      return;
    }
    progress.accept(
        name + ": case " + number + " of " + lastNumber + (forcing == null ? "" : ", forced"));
    Trial trial = trial(input);
    boolean isOurs = forcing != null || number > caseList.cases().size();
    List<Run> runs =
        Run.all(options, Math.max(options.stepLimit(), isOurs ? LEAST_OWN_STEPS : 0), forcing);
    if (forcing != null && !isNeeded(forcing)) {
      // A kernel for large inputs is slow on small ones, so the cases share the runs out.
      runs = List.of(runs.get(number % runs.size()));
    }
    Trial.Fault fault = trial.judge(runs, options.backend());
    if (fault == null) {
      tally.add(number, trial);
      evidence.add(trial);
    } else if (number > caseList.cases().size()
        && (java.hasCases() || !input.isRegular() || input.isForced())
        && mayBeTheInputs(fault)) {
      notes.add(
          "a made-up case was set aside, as it may break a precondition: with "
              + input.describe(entry.source())
              + ", "
              + fault.message());
    } else {
      failed = new Failed(input, number, fault);
    }
  }

  /** Code that the user vouches for can race on input that it is not meant for. */
  private boolean mayBeTheInputs(Trial.Fault fault) {
    return Stream.of(KernelFault.Kind.values()).anyMatch(kind -> kind.name().equals(fault.kind()))
        && Walk.contains(
            entry.source().body(),
            stmt ->
                stmt instanceof Stmt.Spawn
                    || (stmt instanceof Stmt.Loop loop
                        && loop.info().order() == LoopInfo.Order.PARALLEL));
  }

  private Trial trial(Case input) {
    Routine checked = entry.explanation().checked();
    Map<Var, Var> sharing = input.sharing(checked);
    Inexactness causes =
        sharing.isEmpty() ? inexactness : Inexactness.of(entry.explanation(), sharing);
    return new Trial(
        entry, java, input, new Comparison(checked, input, causes, options.tolerance()));
  }

  private Finding shrink(Case input, int number, Trial.Fault first) {
    progress.accept(name + ": shrinking case " + number);
    List<Trial.Fault> faults = new ArrayList<>(List.of(first));
    Case smallest = input;
    // Each try at a kernel that never ends would take the whole step limit.
    if (!first.kind().equals(KernelFault.Kind.STEP_LIMIT.name())) {
      // A JVM needs many seconds to give up on a deadlock.
      boolean valid =
          !first.kind().equals(KernelFault.Kind.DEADLOCK.name()) && java.expected(input).returned();
      Predicate<Case> stillFails =
          smaller -> {
            Trial trial = trial(smaller);
            Trial.Fault fault =
                trial.judge(List.of(first.run().on(Backend.SIMULATOR)), first.run().backend());
            if (fault == null
                || !fault.kind().equals(first.kind())
                || (valid && trial.javaThrew())) {
              return false;
            }
            faults.add(fault);
            return true;
          };
      smallest =
          new Shrinker(entry.source(), new Usage(entry), java::caseOf, stillFails).shrink(input);
    }
    Trial.Fault last = faults.get(faults.size() - 1);
    return new Finding(
        last.kind(),
        last.message(),
        number,
        !java.hasCases() || number > caseList.cases().size(),
        smallest.describe(entry.source()),
        faults.size() > 1,
        "on " + last.run().subject() + ", " + last.run().conditions(),
        options.replay(name, number));
  }

  private EntryReport report(@Nullable String shortcoming, long started) {
    Finding finding =
        failed == null ? null : shrink(failed.input(), failed.number(), failed.fault());
    // An array that may be replaced is two outputs: the caller's, and the one that comes back.
    Map<String, List<Inexactness.Output>> byName =
        inexactness.outputs().stream()
            .filter(output -> Observed.valueLeaves(entry.source()).contains(leafOf(output)))
            .collect(
                Collectors.groupingBy(
                    output -> java.leafNames().get(leafOf(output)),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<OutputReport> outputs = new ArrayList<>();
    byName.forEach(
        (path, same) ->
            outputs.add(
                OutputReport.of(
                    path,
                    same.stream().flatMap(output -> output.causes().stream()).distinct().toList(),
                    tally.agreementsOf(same.stream().map(this::leafOf).toList()))));
    notes.addAll(tally.skipped());
    Verdict verdict = finding != null ? Verdict.FAILED : judge(outputs, shortcoming);
    Set<Integer> numbers = new HashSet<>(tally.numbers());
    if (finding != null) {
      numbers.add(finding.caseNumber());
    }
    return new EntryReport(
        name,
        entry.source().signature(),
        verdict,
        numbers.size(),
        !java.hasCases(),
        (int) numbers.stream().filter(number -> number > caseList.cases().size()).count(),
        tally.throwing(),
        outputs,
        Coverage.of(entry.source(), sites, java, evidence),
        List.copyOf(notes),
        finding,
        Duration.ofNanos(System.nanoTime() - started));
  }

  /** For a run with no finding. Notes what is missing. */
  private Verdict judge(List<OutputReport> outputs, @Nullable String shortcoming) {
    List<String> missing = new ArrayList<>();
    if (options.onlyCase().orElse(0) > lastNumber) {
      missing.add(
          "--case asks for number " + options.onlyCase().getAsInt() + " of only " + lastNumber);
    } else if (shortcoming != null) {
      missing.add(shortcoming);
    } else if (!tally.anyReturned()) {
      missing.add(
          "no case both returned and could be compared: add one that does to `@Cases(\""
              + entry.name()
              + "\")`");
    } else {
      outputs.forEach(output -> output.gap().ifPresent(missing::add));
      Gaps gaps = new Gaps(sites, evidence, caseList);
      missing.addAll(
          options.onlyCase().isEmpty() || gaps.blocking().isEmpty()
              ? gaps.blocking()
              : List.of("not every kernel ran: leave out --case for a verdict"));
      notes.addAll(gaps.excused());
    }
    boolean whole =
        notes.isEmpty() && outputs.stream().allMatch(output -> output.notCompared() == 0);
    notes.addAll(missing);
    return !missing.isEmpty()
        ? Verdict.NO_VERDICT
        : whole ? Verdict.PASSED : Verdict.PARTLY_COMPARED;
  }

  private int leafOf(Inexactness.Output output) {
    return Comparison.leafOf(output, entry.source());
  }
}
