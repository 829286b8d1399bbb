package dev.gridstride.lower;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gridstride.compile.TranslatedEntry;
import dev.gridstride.compile.Translator;
import dev.gridstride.plan.schedule.Machine;
import dev.gridstride.plan.schedule.PlanOptions;
import dev.gridstride.sim.Counters;
import dev.gridstride.sim.SimOptions;
import dev.gridstride.sim.Statistics;
import dev.gridstride.testing.MarkedProgram;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class RankedScatterTest {
  private static final int ITEMS = 1 << 14;
  private static final int KINDS = 64;
  private static final int SECTOR_INTS = 8;

  /** The sectors of all launches. With few stretches, so short an array has tiles to sort. */
  private static long sectors(int mostStretches) {
    Machine usual = Machine.H100;
    Machine.Steps steps = usual.steps();
    Machine machine =
        new Machine(
            usual.fullGrid(),
            usual.maps(),
            usual.teams(),
            usual.skew(),
            usual.tiles(),
            usual.products(),
            new Machine.Steps(
                mostStretches,
                steps.mostHeldCursors(),
                steps.mostStagedItems(),
                steps.multiprocessors(),
                steps.mostResidentBlock(),
                steps.mostResidentIterations(),
                steps.leastResidentSteps()));
    TranslatedEntry entry =
        MarkedProgram.named("ordered/RankedScatters")
            .translate(Translator.Options.DEFAULT.withPlan(new PlanOptions(false, machine, null)))
            .entry("forwards");
    int[] keys = IntStream.range(0, ITEMS).map(i -> i % KINDS).toArray();
    int[] next = IntStream.range(0, KINDS).map(key -> key * (ITEMS / KINDS)).toArray();
    int[] out = new int[ITEMS];
    Statistics statistics = new Statistics();
    entry.simulate(SimOptions.DEFAULT.withCounters(true), statistics, keys, next, out);

    assertThat(out)
        .containsExactly(
            IntStream.range(0, ITEMS)
                .map(k -> k % (ITEMS / KINDS) * KINDS + k / (ITEMS / KINDS))
                .toArray());
    return statistics.counters().stream().mapToLong(Counters::globalTransactions).sum();
  }

  @Test
  void aSortedTileStoresWholeSectors() {
    long pass = ITEMS / SECTOR_INTS;
    assertThat(sectors(4))
        .as("passes over keys, ranks and slots, and one of stores")
        .isLessThan(10 * pass);
    assertThat(sectors(Machine.H100.steps().mostStretches()))
        .as("a sector for each store")
        .isGreaterThan(8 * pass + ITEMS);
  }
}
