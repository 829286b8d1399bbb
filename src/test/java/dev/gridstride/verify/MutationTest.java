package dev.gridstride.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gridstride.compile.TranslatedEntry;
import dev.gridstride.ir.SourceFile;
import dev.gridstride.verify.EntryReport.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Puts faults into the examples' lowered IR, one at a time. Verify must find each, unless {@link
 * Differential} can see no change in behaviour either.
 *
 * <p>By default only the first mutant of each kind is tried in each quick example. {@code
 * -Dgridstride.mutate=FILE-OR-FOLDER} tries every mutant, and prints the counts. A slow example is
 * tried only if it is named itself.
 */
class MutationTest {
  private static final String EVERY_MUTANT_OF = System.getProperty("gridstride.mutate");

  /** Each holds a sort or a transform, whose hundreds of mutants take seconds apiece. */
  private static final List<String> SLOW = List.of("AsianOption.java", "Spectrum.java");

  private final Map<Mutant.Kind, Integer> caught = new EnumMap<>(Mutant.Kind.class);
  private final Map<String, Integer> findings = new TreeMap<>();
  private final List<String> harmless = new ArrayList<>();
  private final List<String> missed = new ArrayList<>();

  @Test
  void verifyCatchesEveryMutantThatChangesBehaviour() throws IOException {
    for (Path file : sources(Path.of(EVERY_MUTANT_OF == null ? "examples" : EVERY_MUTANT_OF))) {
      try (Sample sample =
          new Sample(new SourceFile(file, Files.readAllLines(file)), Sample.OPTIONS)) {
        sample.translation.translatedEntries().forEach(entry -> mutate(sample, entry));
      }
    }
    if (EVERY_MUTANT_OF == null) {
      assertThat(caught).containsOnlyKeys(Mutant.Kind.values());
    } else {
      harmless.forEach(mutant -> System.out.println("harmless: " + mutant));
      System.out.printf(
          "%d caught, %d harmless, %d missed%ncaught by fault: %s%ncaught by finding: %s%n",
          caught.values().stream().mapToInt(Integer::intValue).sum(),
          harmless.size(),
          missed.size(),
          caught,
          findings);
    }
    assertThat(missed).isEmpty();
  }

  private void mutate(Sample sample, TranslatedEntry entry) {
    EntryReport unchanged = sample.verify(entry);
    assertThat(unchanged.verdict()).as(Sample.text(unchanged)).isEqualTo(Verdict.PASSED);
    List<Mutant> survivors = new ArrayList<>();
    for (Mutant mutant : choose(Mutant.allOf(entry.lowered()))) {
      Optional<String> fault = sample.firstFault(entry.withLowered(mutant.routine()));
      if (fault.isEmpty()) {
        survivors.add(mutant);
      } else {
        caught.merge(mutant.kind(), 1, Integer::sum);
        findings.merge(fault.get(), 1, Integer::sum);
      }
    }
    if (!survivors.isEmpty()) {
      Differential differential = new Differential(sample, entry);
      for (Mutant survivor : survivors) {
        differential
            .witness(survivor)
            .ifPresentOrElse(
                input -> missed.add(entry + ": " + survivor + " differs on " + input),
                () -> harmless.add(entry + ": " + survivor));
      }
    }
  }

  private static List<Mutant> choose(List<Mutant> all) {
    Map<Mutant.Kind, Mutant> firsts = new EnumMap<>(Mutant.Kind.class);
    all.forEach(mutant -> firsts.putIfAbsent(mutant.kind(), mutant));
    return EVERY_MUTANT_OF == null ? List.copyOf(firsts.values()) : all;
  }

  /** Not those in subfolders: the example applications need builds of their own. */
  private static List<Path> sources(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root, 1)) {
      return files
          .filter(file -> file.toString().endsWith(".java"))
          .filter(file -> file.equals(root) || !SLOW.contains(file.getFileName().toString()))
          .sorted()
          .toList();
    }
  }
}
