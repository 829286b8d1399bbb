package dev.gridstride.lower.host;

import static dev.gridstride.ir.Exprs.isConstant;

import dev.gridstride.analysis.Effects;
import dev.gridstride.analysis.Jumps;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Call;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Kernel;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Report;
import dev.gridstride.ir.Stmt.Sync;
import dev.gridstride.ir.Stmt.Transfer;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Saves the launch of a kernel of one thread. Where a reduction comes just before it, the thread
 * that ends that reduction does its work.
 */
final class Epilogues {
  private final Launch small;
  private final List<Stmt> copies;
  private final BiPredicate<Var, Var> mayShare;

  private Epilogues(Launch small, List<Stmt> copies, BiPredicate<Var, Var> mayShare) {
    this.small = small;
    this.copies = copies;
    this.mayShare = mayShare;
  }

  /**
   * The two lists as one.
   *
   * @param later some transfers, the launch of one thread, and whatever follows it
   */
  static List<Stmt> join(List<Stmt> earlier, List<Stmt> later, BiPredicate<Var, Var> mayShare) {
    int at = (int) later.stream().takeWhile(Transfer.class::isInstance).count();
    Launch small = (Launch) later.get(at);
    List<Stmt> joined =
        isHarmless(small.kernel())
            ? new Epilogues(small, later.subList(0, at), mayShare).after(earlier)
            : null;
    return joined == null
        ? Jumps.joined(earlier, later)
        : Jumps.joined(joined, later.subList(at + 1, later.size()));
  }

  /** Whether it may run on what a launch has left that has failed. */
  private static boolean isHarmless(Kernel kernel) {
    return !Walk.contains(kernel.body(), Report.class::isInstance)
        && Walk.expressions(kernel.body()).stream()
            .allMatch(
                part ->
                    part instanceof Index place
                        ? isConstant(place.indices().get(0), 0)
                        : !(part instanceof Call
                            || (part instanceof Op op
                                && op.operator().wrapping().divides()
                                && op.scalar().isIntegral())));
  }

  /** Null unless some way through the statements ends in a launch that can take the work. */
  private @Nullable List<Stmt> after(List<Stmt> body) {
    int last = body.size() - 1;
    while (last >= 0
        && body.get(last) instanceof Let let
        && let.value() instanceof Const
        && !Walk.free(List.of(small)).contains(let.variable())) {
      last--;
    }
    List<Stmt> end = null;
    if (last >= 0 && body.get(last) instanceof Launch launch && canTake(launch)) {
      end = Jumps.joined(copies, List.of(taken(launch)));
    } else if (last >= 0 && body.get(last) instanceof If branch) {
      List<Stmt> then = after(branch.then());
      List<Stmt> otherwise = after(branch.otherwise());
      if (then != null || otherwise != null) {
        end =
            List.of(
                new If(
                    branch.condition(),
                    then != null ? then : launched(branch.then()),
                    otherwise != null ? otherwise : launched(branch.otherwise()),
                    branch.span()));
      }
    }
    return end == null
        ? null
        : Jumps.joined(
            Jumps.joined(body.subList(0, last), end), body.subList(last + 1, body.size()));
  }

  private List<Stmt> launched(List<Stmt> way) {
    return Effects.neverCompletes(way)
        ? way
        : Jumps.joined(way, Jumps.joined(copies, List.of(small)));
  }

  private static boolean isMark(Stmt stmt) {
    return stmt instanceof Sync sync && sync.kind() == Stmt.SyncKind.LAST;
  }

  /** Each array must have one name in the kernel, which may take its pointers to be apart. */
  private boolean canTake(Launch launch) {
    Kernel kernel = launch.kernel();
    return !kernel.isResident()
        && Walk.statements(kernel.body()).stream().filter(Epilogues::isMark).count() == 1
        && kernel.parameters().stream().noneMatch(parameter -> parameter.constantCapacity() > 0)
        && kernel.parameterBytes() + small.kernel().parameterBytes()
            <= Kernel.PORTABLE_PARAMETER_BYTES
        && arrays(small)
            .allMatch(
                own ->
                    arrays(launch).filter(own::equals).count() <= 1
                        && arrays(launch)
                            .noneMatch(other -> other != own && mayShare.test(own, other)));
  }

  private static Stream<Var> arrays(Launch launch) {
    return launch.args().stream().filter(arg -> arg.rank() > 0).map(Var.class::cast);
  }

  private Launch taken(Launch launch) {
    List<Kernel.Parameter> parameters = new ArrayList<>(launch.kernel().parameters());
    List<Expr> args = new ArrayList<>(launch.args());
    Map<Var, Var> names = new HashMap<>();
    for (int k = 0; k < small.args().size(); k++) {
      Kernel.Parameter own = small.kernel().parameters().get(k);
      int known = own.variable().rank() > 0 ? args.indexOf(small.args().get(k)) : -1;
      if (known < 0) {
        parameters.add(own);
        args.add(small.args().get(k));
      } else {
        Kernel.Parameter other = parameters.get(known);
        names.put(own.variable(), other.variable());
        parameters.set(
            known,
            new Kernel.Parameter(other.variable(), own.written() || other.written(), false, 0));
      }
    }
    List<Stmt> work = Rewriter.rename(small.kernel().body(), names);
    List<Stmt> body =
        Rewriter.scopes(
            launch.kernel().body(),
            scope ->
                scope.stream().anyMatch(Epilogues::isMark) ? Jumps.joined(scope, work) : scope);
    return launch
        .withKernel(launch.kernel().withParameters(parameters).withBody(body))
        .withArgs(args);
  }
}
