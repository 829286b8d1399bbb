package dev.gridstride.lower;

import dev.gridstride.analysis.Jumps;
import dev.gridstride.analysis.Origins;
import dev.gridstride.analysis.Tidy;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Loop;
import dev.gridstride.ir.Verifier;
import dev.gridstride.ir.Walk;
import dev.gridstride.lower.host.DeferFailures;
import dev.gridstride.lower.host.DeviceScalars;
import dev.gridstride.lower.host.DropKnownTransfers;
import dev.gridstride.lower.host.PlaceTransfers;
import dev.gridstride.lower.host.Polish;
import dev.gridstride.lower.host.ResidentLoops;
import dev.gridstride.lower.host.ShareTransfers;
import dev.gridstride.lower.kernel.ExpandCollectives;
import dev.gridstride.lower.kernel.PlainAtomics;
import dev.gridstride.lower.normalize.ExpandArrayCopies;
import dev.gridstride.lower.normalize.FuseLoops;
import dev.gridstride.lower.normalize.HoistSizes;
import dev.gridstride.lower.normalize.HoldChosen;
import dev.gridstride.lower.normalize.InlineAliases;
import dev.gridstride.lower.normalize.InsertChecks;
import dev.gridstride.lower.normalize.LibraryCalls;
import dev.gridstride.lower.normalize.MarkWritten;
import dev.gridstride.lower.normalize.NormalizeChoices;
import dev.gridstride.lower.normalize.NormalizeLoops;
import dev.gridstride.lower.normalize.PeelScans;
import dev.gridstride.lower.normalize.PlaceResults;
import dev.gridstride.lower.normalize.PrivatiseVariables;
import dev.gridstride.lower.normalize.Prove;
import dev.gridstride.lower.normalize.RelaxRounding;
import dev.gridstride.lower.normalize.SinkStores;
import dev.gridstride.lower.normalize.SmallArrays;
import dev.gridstride.lower.normalize.StepAgain;
import dev.gridstride.plan.account.Decisions;
import dev.gridstride.plan.schedule.PlanOptions;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** The order of work. */
public final class Pipeline {
  private record Pass(String name, UnaryOperator<Routine> transform) {}

  private static final List<Pass> BEFORE_PLANNING =
      List.of(
          new Pass("expand-collectives", ExpandCollectives::run),
          new Pass("insert-checks", InsertChecks::run),
          new Pass("expand-array-copies", ExpandArrayCopies::run),
          new Pass("relax-rounding", RelaxRounding::run),
          new Pass("inline-aliases", InlineAliases::run),
          new Pass("tidy", Tidy::run),
          new Pass("hoist-sizes", HoistSizes::run),
          new Pass("prove-checks", routine -> Tidy.run(Prove.checks(routine))),
          // These two come first, or a counter or a temporary looks like a dependence.
          new Pass("normalize-loops", NormalizeLoops::run),
          new Pass("privatise-variables", routine -> Tidy.run(PrivatiseVariables.run(routine))),
          new Pass("normalize-choices", routine -> Tidy.run(NormalizeChoices.run(routine))),
          new Pass("peel-scans", PeelScans::run),
          // These have uncovered aliases and bounds.
          new Pass("inline-aliases-again", InlineAliases::run),
          new Pass("prove-checks-again", routine -> Tidy.run(Prove.checks(routine))),
          new Pass("hold-chosen", HoldChosen::run),
          new Pass("mark-written", MarkWritten::run));

  private static List<Pass> afterPlanning(PlanOptions options, Decisions decisions) {
    return List.of(
        new Pass("host-atomics", PlainAtomics::run),
        new Pass("prove-arithmetic", routine -> Tidy.run(Prove.arithmetic(routine))),
        new Pass("step-again", StepAgain::run),
        new Pass("place-transfers", PlaceTransfers::run),
        new Pass(
            "resident-loops", routine -> ResidentLoops.run(routine, options.machine(), decisions)),
        new Pass("share-transfers", ShareTransfers::run),
        new Pass("device-scalars", DeviceScalars::run),
        new Pass("drop-known-transfers", DropKnownTransfers::run),
        new Pass("defer-failures", DeferFailures::run),
        new Pass("polish", Polish::run));
  }

  private Pipeline() {}

  /**
   * Lowers one entry point.
   *
   * @param afterPass is shown the routine after each pass, by the pass's name
   * @throws CompileException if the entry point cannot be translated
   */
  public static Lowered lower(
      Routine given, PlanOptions options, BiConsumer<String, Routine> afterPass) {
    afterPass.accept("source", given);
    LibraryCalls calls = new LibraryCalls(given);
    Decisions decisions;
    Routine source;
    Routine checked;
    Routine planned;
    do {
      decisions = new Decisions();
      source = calls.routine(decisions);
      checked = normalized(source, decisions, afterPass);
      planned = parallelized(checked, options, decisions, afterPass);
    } while (calls.revise(decisions));
    List<Stmt> required =
        planned.body().stream().takeWhile(stmt -> Origins.requiredApart(stmt) != null).toList();
    if (steadyABound(required, source)) {
      decisions = new Decisions();
      source = calls.routine(decisions);
      Routine again =
          normalized(source.withBody(Jumps.joined(required, source.body())), decisions, afterPass);
      planned = parallelized(again, options, decisions, afterPass);
      checked =
          again.withBody(
              again.body().stream()
                  .dropWhile(stmt -> Origins.requiredApart(stmt) != null)
                  .toList());
    }
    Routine lowered = run(afterPlanning(options, decisions), planned, afterPass);
    Verifier.checkLowered(lowered);
    return new Lowered(lowered, decisions.explanation(checked));
  }

  private static Routine normalized(
      Routine source, Decisions decisions, BiConsumer<String, Routine> afterPass) {
    List<Pass> last =
        List.of(
            new Pass("fuse-loops", routine -> FuseLoops.run(routine, decisions)),
            new Pass("sink-stores", SinkStores::run),
            new Pass("place-results", PlaceResults::run));
    List<Pass> first =
        List.of(new Pass("small-arrays", routine -> SmallArrays.run(routine, decisions)));
    return run(last, run(BEFORE_PLANNING, run(first, source, afterPass), afterPass), afterPass);
  }

  private static Routine parallelized(
      Routine checked,
      PlanOptions options,
      Decisions decisions,
      BiConsumer<String, Routine> afterPass) {
    BiConsumer<String, List<Stmt>> trace =
        (pass, body) -> afterPass.accept(pass, checked.withBody(body));
    return run(
        List.of(
            new Pass(
                "parallelize", routine -> Parallelize.run(routine, options, decisions, trace))),
        checked,
        afterPass);
  }

  /**
   * Whether a loop such as {@code k < start[i + 1]} is counted only once its arrays are known
   * apart.
   */
  private static boolean steadyABound(List<Stmt> required, Routine source) {
    if (required.isEmpty()) {
      return false;
    }
    Origins before = new Origins(source.body());
    Origins after = new Origins(Jumps.joined(required, source.body()));
    return Walk.statements(source.body(), Loop.class).stream()
        .anyMatch(
            loop ->
                before.clobbers(loop.body(), loop.condition())
                    && !after.clobbers(loop.body(), loop.condition()));
  }

  private static Routine run(
      List<Pass> passes, Routine start, BiConsumer<String, Routine> afterPass) {
    Routine routine = start;
    for (Pass pass : passes) {
      routine = pass.transform().apply(routine);
      // The dump comes first, so that broken IR can be read.
      afterPass.accept(pass.name(), routine);
      try {
        Verifier.checkSource(routine);
      } catch (IllegalStateException broken) {
        throw new IllegalStateException(
            "after " + pass.name() + ": " + broken.getMessage(), broken);
      }
    }
    return routine;
  }
}
