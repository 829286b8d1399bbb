import dev.gridstride.lang.Cases;
import dev.gridstride.lang.EntryPoint;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Prices an Asian call by Monte Carlo. Each path's payoff has the JVM's very bits. */
public final class AsianOption {
  public record Terms(double spot, double strike, double rate, double volatility, double years) {}

  /** The mean of the discounted payoffs, and the one that 99 in 100 do not pass. */
  public record Price(double mean, double percentile99) {}

  private static final int FIXINGS = 12;

  @EntryPoint
  public static Price price(Terms terms, int paths, long seed) {
    double[] payoffs = new double[paths];
    double total = 0;
    for (int path = 0; path < paths; path++) {
      payoffs[path] = payoff(terms, new SplittableRandom(seed + path));
      total += payoffs[path];
    }
    Arrays.sort(payoffs);
    return new Price(total / paths, payoffs[(int) (0.99 * paths)]);
  }

  static double payoff(Terms terms, SplittableRandom random) {
    double step = terms.years() / FIXINGS;
    double drift = (terms.rate() - terms.volatility() * terms.volatility() / 2) * step;
    double shock = terms.volatility() * Math.sqrt(step);
    double stock = terms.spot();
    double sum = 0;
    for (int fixing = 0; fixing < FIXINGS; fixing++) {
      stock *= StrictMath.exp(drift + shock * normal(random));
      sum += stock;
    }
    return StrictMath.exp(-terms.rate() * terms.years()) * Math.max(sum / FIXINGS - terms.strike(), 0);
  }

  /** By Box and Muller's method. */
  private static double normal(SplittableRandom random) {
    double radius = Math.sqrt(-2 * StrictMath.log(1 - random.nextDouble()));
    return radius * StrictMath.cos(2 * Math.PI * random.nextDouble());
  }

  @Cases("price")
  static Object[][] cases() {
    Terms terms = new Terms(100, 105, 0.03, 0.2, 1);
    // Most paths pay nothing at that strike, and a lost zero would not show.
    Terms inTheMoney = new Terms(100, 40, 0.03, 0.2, 2);
    return new Object[][] {{terms, 300, 42L}, {inTheMoney, 1, 7L}, {inTheMoney, 300, 7L}};
  }
}
