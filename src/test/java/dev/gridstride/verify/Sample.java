package dev.gridstride.verify;

import dev.gridstride.api.Backend;
import dev.gridstride.compile.TranslatedEntry;
import dev.gridstride.compile.Translation;
import dev.gridstride.compile.Translator;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/** A translated class, ready to be verified as it is or with a changed lowering. */
final class Sample implements AutoCloseable {
  /** Low, so that code that never ends is soon stopped. */
  static final long STEP_LIMIT = 300_000;

  static final VerifyOptions OPTIONS =
      new VerifyOptions(
          Backend.SIMULATOR,
          0,
          OptionalDouble.empty(),
          List.of(),
          STEP_LIMIT,
          OptionalInt.empty(),
          List.of("gridstride", "verify", "T.java"));

  private final VerifyOptions options;
  final Translation translation;
  final Verification verification;
  private final Map<Routine.Signature, CaseList> cases = new HashMap<>();

  Sample(SourceFile file, VerifyOptions options) {
    this.options = options;
    translation = new Translator(Translator.Options.DEFAULT).translateFiles(List.of(file));
    verification = new Verification(translation, options);
  }

  /** From a resource of this package. */
  static Sample of(String name) throws IOException {
    return of(name, OPTIONS);
  }

  static Sample of(String name, VerifyOptions options) throws IOException {
    try (InputStream source = Objects.requireNonNull(Sample.class.getResourceAsStream(name))) {
      String text = new String(source.readAllBytes(), StandardCharsets.UTF_8);
      return new Sample(new SourceFile(Path.of(name), text.lines().toList()), options);
    }
  }

  EntryReport verify(String name) {
    return verify(translation.entry(name));
  }

  EntryReport verify(TranslatedEntry entry) {
    return verification.verify(entry, casesOf(entry), System.nanoTime(), activity -> {});
  }

  /** The kind of finding that {@link #verify} would report. */
  Optional<String> firstFault(TranslatedEntry entry) {
    CaseList list = casesOf(entry);
    return verification.withUserClasses(
        () ->
            new EntryVerification(entry, entry.toString(), list, options, activity -> {})
                .firstFault());
  }

  CaseList casesOf(TranslatedEntry entry) {
    return cases.computeIfAbsent(entry.source().signature(), s -> verification.casesOf(entry));
  }

  /** Verifies the entry point against the translation of another, as if that were its own. */
  EntryReport verifyWithLoweringOf(String name, String other) {
    return verify(translation.entry(name).withLowered(translation.entry(other).lowered()));
  }

  static String text(EntryReport report) {
    return ReportText.of(report, OPTIONS);
  }

  @Override
  public void close() {
    verification.close();
  }
}
