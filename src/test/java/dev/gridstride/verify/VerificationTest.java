package dev.gridstride.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gridstride.api.BackendUnavailableException;
import dev.gridstride.compile.TranslatedEntry;
import dev.gridstride.verify.EntryReport.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A method whose name ends in a description of a fault stands in for a wrong translation. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class VerificationTest {
  private final Sample sample;

  VerificationTest() throws IOException {
    sample = Sample.of("Subjects.java");
  }

  @AfterAll
  void close() {
    sample.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "scale",
        "product",
        "flatImage",
        "gather",
        "sparse",
        "shaped",
        "viewed",
        "ranged",
        "rangedComponent",
        "equalLengths",
        "tiled",
        "enumSubscript"
      })
  void makesUpInputsThatTheMethodAccepts(String name) {
    EntryReport report = sample.verify(name);
    assertThat(report.verdict()).as(Sample.text(report)).isEqualTo(Verdict.PASSED);
    assertThat(report.madeUp()).isTrue();
    assertThat(report.cases() - report.throwing()).isGreaterThan(20);
    assertThat(report.coverage().kernelsRun()).isPositive();
  }

  @Test
  void runsBothTheFastAndTheGeneralKernel() {
    Coverage coverage = sample.verify("scale").coverage();
    assertThat(coverage.kernels()).isGreaterThan(1);
    assertThat(coverage.missedKernels()).isEmpty();
  }

  @Test
  void aRunInWhichEveryMadeUpCaseThrowsIsNoPass() {
    EntryReport report = sample.verify("picky");
    assertThat(report.verdict()).isEqualTo(Verdict.NO_VERDICT);
    assertThat(Sample.text(report)).contains("needs the digest", "@Shape", "@Cases(\"picky\")");
  }

  @Test
  void refusingOneObjectForTwoParametersIsNoFailure() {
    EntryReport report = sample.verify("twoCounters");
    assertThat(report.verdict()).as(Sample.text(report)).isEqualTo(Verdict.PARTLY_COMPARED);
    assertThat(Sample.text(report)).contains("not compared", "own and other are the same object");
  }

  @Test
  void aMethodThatNeverEndsDoesNotHang() {
    assertThat(Sample.text(sample.verify("endless"))).contains("no verdict", "does not end");
    assertThat(Sample.text(sample.verify("endlessWithCases"))).contains("FAILED", "STEP_LIMIT");
    assertThat(Sample.text(sample.verifyWithLoweringOf("endlessWithCases", "uncovered")))
        .contains("no verdict", "the Java method does not end");
  }

  @Test
  void namesTheLinesAndKernelsThatNoCaseReached() {
    EntryReport report = sample.verify("uncovered");
    assertThat(report.verdict()).isEqualTo(Verdict.NO_VERDICT);
    assertThat(report.coverage().missedLines())
        .extracting(line -> line.file().line(line.number()).strip())
        .contains("a[i] = 7;");
    assertThat(Sample.text(report))
        .contains("no kernel ran", "in which `a.length > 100`", "no case reached Subjects.java:");
  }

  @Test
  void aDroppedUploadNamesTheArrayTheIndexAndBothValues() {
    assertThat(firstCaught("scale", mutant -> mutant.change().equals("allocation alone")))
        .contains("UNINITIALIZED_READ")
        .containsPattern("y\\[\\d+] is \\S+ on the JVM, but \\S+ on the simulator");
  }

  @Test
  void aDroppedDownloadNamesTheArrayTheIndexAndBothValues() {
    assertThat(
            firstCaught(
                "scale",
                mutant ->
                    mutant.kind() == Mutant.Kind.DROPPED_COPY
                        && mutant.original().toLowerCase(Locale.ROOT).contains("caller")))
        .containsPattern("y\\[\\d+] is \\S+ on the JVM, but \\S+ on the simulator");
  }

  @Test
  void aBoundThatIsOffByOneNamesTheArrayTheIndexAndBothValues() {
    assertThat(
            firstCaught(
                "gather",
                mutant ->
                    mutant.kind() == Mutant.Kind.WRONG_BOUND && mutant.change().contains("- 1")))
        .containsPattern("out\\[\\d+] is \\S+ on the JVM, but \\S+ on the simulator");
  }

  @Test
  void aGeneratedReductionWithoutItsBarriersOrItsAtomicFaults() {
    assertThat(firstCaught("sum", mutant -> mutant.original().equals("sync block")))
        .containsPattern("DATA_RACE|UNINITIALIZED_READ");
    assertThat(firstCaught("sum", mutant -> mutant.kind() == Mutant.Kind.PLAIN_ATOMIC))
        .contains("DATA_RACE");
  }

  @Test
  void aFailureIsShrunkAndCanBeReplayed() {
    EntryReport report = sample.verifyWithLoweringOf("copy", "copyWrongAtFive");
    assertThat(Sample.text(report))
        .contains("MISMATCH: b[5] is 5 on the JVM, but 6 on the simulator")
        .contains("shrunk to: a = {0, 1, 2, 3, 4, 5}, b = {0, 0, 0, 0, 0, 0}")
        .contains("replay: gridstride verify T.java --entry Subjects.copy --seed 0 --case 2");
  }

  @Test
  void aReassociatedSumPassesWithinAPrintedBound() {
    EntryReport report = sample.verify("sum");
    OutputReport result = report.outputs().get(0);
    assertThat(report.verdict()).isEqualTo(Verdict.PASSED);
    assertThat(result.withinBound()).isPositive();
    assertThat(result.difference()).isPositive().isLessThanOrEqualTo(result.bound());
    assertThat(Sample.text(report)).contains("within the bound", "one rounding for each term");
  }

  @ParameterizedTest
  @CsvSource({
    "sum, sumWithoutTheTailOfLargeArrays",
    "sum, sumFromOneThousandth",
    "wave, waveInSinglePrecision",
    "kernelSum, kernelSumWithoutALane",
    "zero, zeroOfTheWrongSign",
    "most, mostFromZero",
    "most, mostThatIgnoresNaN"
  })
  void noBoundHidesAFault(String name, String wrong) {
    EntryReport right = sample.verify(name);
    assertThat(right.verdict()).as(Sample.text(right)).isEqualTo(Verdict.PASSED);
    assertThat(Sample.text(sample.verifyWithLoweringOf(name, wrong)))
        .contains("FAILED", "MISMATCH");
  }

  @Test
  void aFewUlpsInAMathFunctionPass() {
    EntryReport report = sample.verifyWithLoweringOf("wave", "waveOneUlpOff");
    assertThat(report.verdict()).as(Sample.text(report)).isEqualTo(Verdict.PASSED);
    assertThat(report.outputs().get(0).withinBound()).isPositive();
  }

  @Test
  void aBranchThatRoundingCanTurnIsNotFailed() {
    assertThat(Sample.text(sample.verifyWithLoweringOf("threshold", "thresholdOneUlpOff")))
        .contains(
            "partly compared",
            "NOT COMPARED in 1 case",
            "in case 1, above[0] is 0 on the JVM, but 1 on the simulator; rounding can change the branch");
  }

  @Test
  void anOutputThatDependsOnTheOrderOfAtomicsIsNeitherPassedNorFailed() {
    EntryReport report = sample.verify("append");
    assertThat(report.verdict()).isEqualTo(Verdict.PARTLY_COMPARED);
    assertThat(Sample.text(report))
        .contains("queue: ", "NOT COMPARED", "add a @Check", "result: equal to the JVM's");
  }

  @Test
  void aCheckReplacesTheComparison() {
    assertThat(Sample.text(sample.verify("checkedAppend")))
        .contains(": passed", "accepted by @Check");
    assertThat(Sample.text(sample.verifyWithLoweringOf("checkedAppend", "appendNegated")))
        .contains("CHECK_FAILED", "`holdsEveryValue`", "returns false");
    assertThat(Sample.text(sample.verify("badlyChecked")))
        .contains("CHECK_REJECTS_JAVA", "even for what the JVM gave");
  }

  @Test
  void exceptionsAreComparedByType() {
    assertThat(sample.verify("divide").throwing()).isEqualTo(1);
    assertThat(Sample.text(sample.verifyWithLoweringOf("divide", "divideThatReturns")))
        .contains(
            "WRONG_EXCEPTION: on the JVM it throws java.lang.ArithmeticException",
            "on the simulator it returns");
    assertThat(Sample.text(sample.verifyWithLoweringOf("divide", "divideThatRefuses")))
        .contains("WRONG_EXCEPTION", "IllegalArgumentException");
  }

  @Test
  void refusingARepeatedRowIsSaidButIsNoFault() {
    assertThat(Sample.text(sample.verify("ragged")))
        .contains("partly compared", "case 3 not compared: the translation refuses the arguments");
  }

  @Test
  void aRaceIsAFinding() {
    assertThat(Sample.text(sample.verify("racy")))
        .contains("FAILED in made-up case", "DATA_RACE", "@Range or @Cases");
  }

  @Test
  void aRuntimeWithoutACompilerIsAMissingTool() {
    assertThatThrownBy(
            () -> new Oracle(null, List.of(), sample.translation.lookup(), List.of()).close())
        .isInstanceOf(BackendUnavailableException.class)
        .hasMessageContaining("JDK");
  }

  private String firstCaught(String name, Predicate<Mutant> wanted) {
    TranslatedEntry entry = sample.translation.entry(name);
    return Mutant.allOf(entry.lowered()).stream()
        .filter(wanted)
        .map(mutant -> sample.verify(entry.withLowered(mutant.routine())))
        .filter(report -> report.verdict() == Verdict.FAILED)
        .map(Sample::text)
        .findFirst()
        .orElse("no such mutant was caught");
  }
}
