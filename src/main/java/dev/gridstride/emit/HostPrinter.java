package dev.gridstride.emit;

import dev.gridstride.analysis.Effects;
import dev.gridstride.emit.Functions.PrintedKernel;
import dev.gridstride.emit.Layout.Comment;
import dev.gridstride.emit.Layout.Definition;
import dev.gridstride.ir.ArrayType;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Kernel;
import dev.gridstride.ir.Routine;
import dev.gridstride.ir.Span;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Alloc;
import dev.gridstride.ir.Stmt.Check;
import dev.gridstride.ir.Stmt.Launch;
import dev.gridstride.ir.Stmt.Peek;
import dev.gridstride.ir.Stmt.Poke;
import dev.gridstride.ir.Stmt.Return;
import dev.gridstride.ir.Stmt.Space;
import dev.gridstride.ir.Stmt.Table;
import dev.gridstride.ir.Stmt.Transfer;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints the host function that both of a routine's C functions run. */
class HostPrinter extends StmtPrinter {
  private final Routine routine;
  private final Origins origins;
  private final FailureTable failures;
  private final Function<Kernel, PrintedKernel> kernels;
  private final List<Var> results;
  private final Set<Var> rebound;

  HostPrinter(
      Routine routine,
      FunctionScope scope,
      Origins origins,
      FailureTable failures,
      Function<Kernel, PrintedKernel> kernels) {
    super(scope, origins, routine.signature().span());
    this.routine = routine;
    this.origins = origins;
    this.failures = failures;
    this.kernels = kernels;
    this.rebound = Walk.assigned(routine.body());
    Set<Var> locals = Walk.declared(routine.body());
    Walk.statements(routine.body(), Alloc.class).stream()
        .filter(alloc -> alloc.space() == Space.RESULT && !rebound.contains(alloc.array()))
        .forEach(alloc -> locals.remove(alloc.array()));
    this.results = routine.results().stream().map(result -> parameter(result, locals)).toList();
  }

  /** The Java's own variable keeps its name. */
  private Var parameter(Routine.Result result, Set<Var> locals) {
    boolean taken = locals.stream().anyMatch(local -> local.name().equals(result.name()));
    String other = routine.results().size() == 1 ? "result" : result.name() + "_result";
    return new Var(taken ? other : result.name(), result.type());
  }

  Definition print(String name) {
    List<String> types = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Routine.Parameter parameter : routine.parameters()) {
      types.add(CTypes.of(parameter.variable().type()));
      names.add(scope.declare(parameter.variable()));
    }
    for (int k = 0; k < results.size(); k++) {
      types.add(type(routine.results().get(k)));
      names.add(scope.declare(results.get(k)));
    }
    types.add(0, "gs::Call&");
    names.add(0, scope.declareContext("call"));
    List<Layout> body = new ArrayList<>(structure.body(routine.body()));
    if (!Effects.neverCompletes(routine.body())) {
      body.addAll(lines("return gs::ok;"));
    }
    List<String> parameters = new ArrayList<>();
    for (int k = 0; k < names.size(); k++) {
      parameters.add(scope.parameter(types.get(k), names.get(k)));
    }
    Span span = routine.signature().span();
    String head = "gs_status " + name + "(" + String.join(", ", parameters) + ")";
    Layout java = new Comment(origins.mark(span, HeaderPrinter.declaration(routine.signature())));
    return new Definition(List.of(java), origins.mark(span, head), body);
  }

  private static String type(Routine.Result result) {
    if (!(result.type() instanceof ArrayType array)) {
      return CTypes.of(result.type()) + "&";
    }
    return result.sizes() == null
        ? "gs::NewArray" + CTypes.arguments(array) + "&"
        : CTypes.of(array);
  }

  private static String attempt(Object call) {
    return "GS_TRY(" + call + ");";
  }

  @Override
  public List<Layout> check(Check stmt) {
    String status = "fail::" + failures.name(stmt.failure());
    String exit =
        "return "
            + (stmt.details().isEmpty()
                ? status
                : "gs::withDetails(" + status + details(stmt.details()) + ")")
            + ";";
    return List.of(structure.guarded(Exprs.not(stmt.condition()), exit));
  }

  @Override
  public List<Layout> alloc(Alloc stmt) {
    Var array = stmt.array();
    if (stmt.space() == Space.HEAP) {
      String maker = stmt.zeroed() ? ".zeroes<" : ".uninitialized<";
      String function = scope.context() + maker + CTypes.of(array.scalar()) + ">";
      Fragment fresh = Fragment.call(function, stmt.sizes().stream().map(exprs::typed).toList());
      return lines("auto " + scope.declare(array) + " = " + fresh + ";");
    }
    if (stmt.space() != Space.RESULT) {
      throw misplaced(stmt);
    }
    List<Layout> printed = new ArrayList<>();
    Var result = results.get(stmt.result());
    if (rebound.contains(array)) {
      printed.addAll(lines(declaration(array) + " = " + scope.name(result) + ";"));
    } else {
      scope.alias(array, result);
    }
    if (stmt.zeroed()) {
      printed.addAll(lines(scope.name(array) + ".startZeroed();"));
    }
    return printed;
  }

  @Override
  public List<Layout> table(Table stmt) {
    Var array = stmt.array();
    String name = scope.declare(array);
    String data = scope.names().claim(Identifiers.joined(name, "values"));
    String size = stmt.values().isEmpty() ? "[1] = " : "[] = ";
    String sizes = stmt.sizes().stream().map(Object::toString).collect(Collectors.joining(", "));
    return lines(
        "static const " + CTypes.of(array.scalar()) + " " + data + size + values(stmt) + ";",
        "auto " + name + " = " + scope.context() + ".table(" + data + ", " + sizes + ");");
  }

  @Override
  public List<Layout> transfer(Transfer stmt) {
    String side =
        switch (stmt.side()) {
          case HOST -> "toHost";
          case DEVICE -> "toDevice";
          case CALLER -> "toCaller";
        };
    Fragment overwrite = Fragment.primary("gs::overwrite");
    Fragment update = Fragment.primary("gs::update");
    Fragment access;
    if (!stmt.writes()) {
      access = Fragment.primary("gs::read");
    } else if (stmt.overwrites() instanceof Const known) {
      access = known.bits() != 0 ? overwrite : update;
    } else {
      access = Fragment.conditional(exprs.typed(stmt.overwrites()), overwrite, update);
    }
    return lines(attempt(Fragment.call(exprs.member(stmt.array(), side), access)));
  }

  @Override
  public List<Layout> announce(Stmt.Announce stmt) {
    return lines(attempt(Fragment.call(exprs.member(stmt.array(), "announcePeek"))));
  }

  @Override
  public List<Layout> peek(Peek stmt) {
    String declared = declaration(stmt.result()) + ";";
    return lines(declared, oneElement("peek", exprs.typed(stmt.result()), stmt.source()));
  }

  @Override
  public List<Layout> poke(Poke stmt) {
    return lines(oneElement("poke", exprs.converted(stmt.value()), stmt.target()));
  }

  @Override
  public List<Layout> print(Stmt.Print stmt) {
    String types =
        stmt.values().stream()
            .map(value -> value.scalar().primitive().descriptorString())
            .collect(Collectors.joining());
    List<Fragment> args =
        Stream.concat(
                Stream.of(
                        scope.context(),
                        stmt.toError() ? "stderr" : "stdout",
                        Literals.string(stmt.format()),
                        Literals.string(types))
                    .map(Fragment::primary),
                stmt.values().stream().map(exprs::typed))
            .toList();
    return lines(attempt(Fragment.call("gs::print", args)));
  }

  private String oneElement(String method, Fragment value, Index element) {
    String place = Fragment.list(element.indices().stream().map(exprs::typed).toList());
    return attempt(exprs.member(element.array(), method + "({" + place + "}, " + value + ")"));
  }

  @Override
  public List<Layout> launch(Launch stmt) {
    PrintedKernel kernel = kernels.apply(stmt.kernel());
    String call = scope.context();
    List<Fragment> shape =
        List.of(
            extent(stmt.grid()),
            extent(stmt.block()),
            exprs.converted(stmt.sharedBytes()),
            Fragment.primary(call));
    List<Fragment> args = new ArrayList<>();
    List<Fragment> fixed = new ArrayList<>();
    for (int k = 0; k < stmt.args().size(); k++) {
      Kernel.Parameter parameter = stmt.kernel().parameters().get(k);
      (parameter.fixed() ? fixed : args).add(argument(parameter, stmt.args().get(k)));
    }
    String name = kernel.name() + (fixed.isEmpty() ? "" : "<" + Fragment.list(fixed) + ">");
    if (kernel.watches()) {
      args.add(Fragment.call(call + ".failures"));
    }
    List<Layout> launch;
    if (stmt.kernel().isResident()) {
      args.addAll(0, List.of(Fragment.primary(name), shape.get(0), shape.get(1)));
      launch = lines(attempt(Fragment.call(call + ".launchResident", args)));
    } else {
      String start = name + "<<<" + Fragment.list(shape) + ">>>";
      launch = lines(Fragment.call(start, args) + ";", attempt(call + ".launched()"));
    }
    launch = around(stmt, name, shape.subList(0, 3), launch);
    if (!kernel.watches()) {
      return launch;
    }
    String sites = kernel.sites().stream().map("fail::"::concat).collect(Collectors.joining(", "));
    String continues =
        stmt.continues().equals(Const.FALSE) ? "" : exprs.typed(stmt.continues()).toString();
    String watch =
        call
            + ".watchFailures"
            + (sites.isEmpty() ? "" : "<" + sites + ">")
            + "("
            + continues
            + ")";
    return Stream.concat(lines(attempt(watch)).stream(), launch.stream()).toList();
  }

  /** The lines of a launch. {@code shape} is its grid, its block and its shared bytes. */
  List<Layout> around(Launch stmt, String kernel, List<Fragment> shape, List<Layout> launch) {
    return launch;
  }

  private Fragment extent(List<Expr> sizes) {
    int rank = sizes.size();
    while (rank > 1 && Exprs.isConstant(sizes.get(rank - 1), 1)) {
      rank--;
    }
    List<Fragment> printed = exprs.converted(sizes.subList(0, rank));
    return rank == 1 ? printed.get(0) : Fragment.call("dim3", printed);
  }

  private Fragment argument(Kernel.Parameter parameter, Expr value) {
    if (value.rank() == 0) {
      return exprs.converted(value);
    }
    int capacity = parameter.constantCapacity();
    return Fragment.call(
        exprs.member(value, capacity > 0 ? "constant<" + capacity + ">" : "device"));
  }

  @Override
  public List<Layout> returnFrom(Return stmt) {
    List<String> scalars = new ArrayList<>();
    List<String> arrays = new ArrayList<>();
    for (int k = 0; k < results.size(); k++) {
      Var result = results.get(k);
      Expr value = stmt.values().get(k);
      if (result.rank() == 0) {
        scalars.add(scope.name(result) + " = " + exprs.converted(value) + ";");
      } else if (!(value instanceof Var variable && scope.isAlias(variable, result))) {
        arrays.add(attempt(Fragment.call(exprs.member(result, "deliver"), exprs.typed(value))));
      }
    }
    // Scalars first: one may be an element of a buffer that an array is about to be copied into.
    scalars.addAll(arrays);
    scalars.add("return gs::ok;");
    return lines(scalars.toArray(String[]::new));
  }
}
