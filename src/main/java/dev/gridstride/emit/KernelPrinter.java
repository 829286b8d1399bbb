package dev.gridstride.emit;

import dev.gridstride.emit.Layout.Comment;
import dev.gridstride.emit.Layout.Definition;
import dev.gridstride.ir.AtomicOp;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Const;
import dev.gridstride.ir.Expr.Index;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Kernel;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Alloc;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.Atomic;
import dev.gridstride.ir.Stmt.Let;
import dev.gridstride.ir.Stmt.Report;
import dev.gridstride.ir.Stmt.SharedSlice;
import dev.gridstride.ir.Stmt.Space;
import dev.gridstride.ir.Stmt.Store;
import dev.gridstride.ir.Stmt.Sync;
import dev.gridstride.ir.Stmt.Table;
import dev.gridstride.ir.Stmt.VectorAtomicAdd;
import dev.gridstride.ir.Stmt.VectorCopy;
import dev.gridstride.ir.Stmt.WarpKind;
import dev.gridstride.ir.Stmt.WarpOp;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Prints one {@code __global__} function. */
final class KernelPrinter extends StmtPrinter {
  private static final int WARP = 32;

  private final Kernel kernel;
  private final Origins origins;
  private final FailureTable failures;
  private final List<Expr> mentions;

  private final Set<String> sites = new LinkedHashSet<>();
  private String siteType = "";
  private String grid = "";

  private final Set<Var> readOnly = new HashSet<>();

  KernelPrinter(Kernel kernel, FunctionScope scope, Origins origins, FailureTable failures) {
    super(scope, origins, kernel.span());
    this.kernel = kernel;
    this.origins = origins;
    this.failures = failures;
    this.mentions = Walk.expressions(kernel.body());
  }

  /** The failures that the kernel reports, in the order of their numbers. */
  List<String> sites() {
    return List.copyOf(sites);
  }

  /** The definition, given the name. */
  Function<String, Definition> print() {
    List<String> names =
        kernel.parameters().stream().map(p -> scope.declare(p.variable())).toList();
    for (Report report : Walk.statements(kernel.body(), Report.class)) {
      sites.add(failures.name(report.failure()));
    }
    findReadOnlyPointers();
    List<Layout> body = new ArrayList<>();
    if (kernel.watchesFailures()) {
      scope.declareContext("failures");
    }
    if (kernel.isResident()) {
      grid = scope.names().claim("grid");
    }
    if (!sites.isEmpty()) {
      siteType = scope.names().claim("Site");
      body.addAll(lines("enum class " + siteType + " { " + String.join(", ", sites) + " };"));
    }
    body.addAll(structure.body(kernel.body()));

    List<String> parameters = new ArrayList<>();
    List<String> fixed = new ArrayList<>();
    for (int k = 0; k < names.size(); k++) {
      Kernel.Parameter parameter = kernel.parameters().get(k);
      (parameter.fixed() ? fixed : parameters).add(scope.parameter(type(parameter), names.get(k)));
    }
    List<Layout> above = new ArrayList<>(comments());
    if (!fixed.isEmpty()) {
      above.addAll(lines("template <" + String.join(", ", fixed) + ">"));
    }
    if (kernel.isResident()) {
      parameters.add(0, "gs::Grid " + grid);
    }
    if (kernel.watchesFailures()) {
      parameters.add("gs::Failures " + scope.context());
    }
    String start = "__global__ " + launchBounds() + "void ";
    String end = "(" + String.join(", ", parameters) + ")";
    return name -> new Definition(above, origins.mark(kernel.span(), start + name + end), body);
  }

  private List<Layout> comments() {
    return List.of(Comments.quote(kernel.span()), Comments.inert(kernel.description())).stream()
        .filter(text -> !text.isEmpty())
        .<Layout>map(text -> new Comment(origins.mark(kernel.span(), text)))
        .toList();
  }

  private String launchBounds() {
    if (kernel.maxThreads() == 0) {
      return "";
    }
    String blocks = kernel.minBlocks() == 0 ? "" : ", " + kernel.minBlocks();
    return "__launch_bounds__(" + kernel.maxThreads() + blocks + ") ";
  }

  private static String type(Kernel.Parameter parameter) {
    String element = CTypes.of(parameter.variable().scalar());
    if (parameter.variable().rank() == 0) {
      return element;
    }
    int capacity = parameter.constantCapacity();
    if (capacity > 0) {
      return "const __grid_constant__ gs::Constant<" + element + ", " + capacity + ">";
    }
    String pointer = (parameter.written() ? "" : "const ") + element + "*";
    return parameter.restrict() ? pointer + " __restrict__" : pointer;
  }

  /** A pointer variable is {@code const} if anything that it may point to is. */
  private void findReadOnlyPointers() {
    kernel.parameters().stream()
        .filter(parameter -> parameter.variable().rank() > 0 && !parameter.written())
        .forEach(parameter -> readOnly.add(parameter.variable()));
    Walk.statements(kernel.body(), Table.class).forEach(table -> readOnly.add(table.array()));
    List<Stmt> bindings =
        Walk.statements(kernel.body()).stream()
            .filter(stmt -> stmt instanceof Let || stmt instanceof Assign)
            .filter(stmt -> Nodes.bound(stmt).get(0).rank() > 0)
            .toList();
    for (int known = -1; known < readOnly.size(); ) {
      known = readOnly.size();
      for (Stmt binding : bindings) {
        if (Nodes.expressions(binding).stream().anyMatch(this::mayBeReadOnly)) {
          readOnly.addAll(Nodes.bound(binding));
        }
      }
    }
  }

  private boolean mayBeReadOnly(Expr array) {
    return readOnly.contains(array)
        || (array.rank() > 0 && Nodes.operands(array).stream().anyMatch(this::mayBeReadOnly));
  }

  @Override
  String declaration(Var variable) {
    if (variable.rank() == 0) {
      return super.declaration(variable);
    }
    String element = (readOnly.contains(variable) ? "const " : "") + CTypes.of(variable.scalar());
    return element + "* " + scope.declare(variable);
  }

  @Override
  public List<Layout> alloc(Alloc stmt) {
    Var array = stmt.array();
    boolean shared = stmt.space() == Space.SHARED;
    if (!(stmt.sizes().get(0) instanceof Const size) || (!shared && stmt.space() != Space.LOCAL)) {
      throw misplaced(stmt);
    }
    // The compiler widens accesses to a shared tile by itself, where it knows the alignment.
    boolean isTile = shared && size.bits() > WARP;
    String start =
        (isOnlyWritten(array) ? "[[maybe_unused]] " : "")
            + (isTile || isCopiedWide(array) ? "alignas(16) " : "")
            + (shared ? "__shared__ " : "");
    String end = "[" + Math.max(size.bits(), 1) + (stmt.zeroed() && !shared ? "] = {};" : "];");
    return lines(start + CTypes.of(array.scalar()) + " " + scope.declare(array) + end);
  }

  private boolean isOnlyWritten(Var array) {
    return mentions.stream().filter(array::equals).count()
        == Walk.statements(kernel.body(), Store.class).stream()
            .filter(store -> store.target().array() == array)
            .count();
  }

  private boolean isCopiedWide(Var array) {
    return Walk.statements(kernel.body(), VectorCopy.class).stream()
        .anyMatch(copy -> copy.to().array() == array || copy.from().array() == array);
  }

  @Override
  public List<Layout> table(Table stmt) {
    Var array = stmt.array();
    String start = isCopiedWide(array) ? "alignas(16) static const " : "static const ";
    String size = stmt.values().isEmpty() ? "[1] = " : "[] = ";
    return lines(
        start + CTypes.of(array.scalar()) + " " + scope.declare(array) + size + values(stmt) + ";");
  }

  @Override
  public List<Layout> sharedSlice(SharedSlice stmt) {
    String function = "gs::dynamicShared<" + CTypes.of(stmt.array().scalar()) + ">";
    Fragment start =
        Fragment.call(function, exprs.converted(stmt.byteOffset()), exprs.converted(stmt.count()));
    return lines(declaration(stmt.array()) + " = " + start + ";");
  }

  @Override
  public List<Layout> atomic(Atomic stmt) {
    if (!(stmt.target() instanceof Index target)) {
      throw misplaced(stmt);
    }
    List<Fragment> args = new ArrayList<>(List.of(exprs.address(target)));
    args.addAll(exprs.converted(stmt.operands()));
    String name =
        stmt.op() == AtomicOp.CAS ? "atomicCAS" : OpPrinter.camelCase("ATOMIC_" + stmt.op());
    Fragment call = Fragment.call("gs::" + name, args);
    return lines((stmt.old() == null ? "" : declaration(stmt.old()) + " = ") + call + ";");
  }

  @Override
  public List<Layout> sync(Sync stmt) {
    return lines(
        switch (stmt.kind()) {
          case BLOCK -> "__syncthreads();";
          case GRID ->
              sites.isEmpty()
                  ? grid + ".sync();"
                  : "if (" + grid + ".sync(" + scope.context() + ".reported)) return;";
          case WARP -> "__syncwarp();";
          case FENCE -> "__threadfence();";
          case PAUSE -> "gs::pause();";
          case LAST -> throw misplaced(stmt);
        });
  }

  @Override
  public List<Layout> warpOp(WarpOp stmt) {
    String function =
        switch (stmt.kind()) {
          case BALLOT -> "__ballot_sync";
          case ANY -> "__any_sync";
          case ALL -> "__all_sync";
          case SHUFFLE -> "__shfl_sync";
          case SHUFFLE_DOWN -> "__shfl_down_sync";
          case SHUFFLE_UP -> "__shfl_up_sync";
          case SHUFFLE_XOR -> "__shfl_xor_sync";
        };
    List<Fragment> args = new ArrayList<>();
    args.add(Fragment.primary("gs::fullWarp"));
    args.add(exprs.typed(stmt.value()));
    if (stmt.kind().compareTo(WarpKind.SHUFFLE) >= 0) {
      Fragment lane = exprs.converted(stmt.lane());
      boolean negative = stmt.lane() instanceof Const known && known.bits() < 0;
      args.add(
          negative && stmt.kind() != WarpKind.SHUFFLE ? Fragment.call("unsigned", lane) : lane);
    }
    String result = mentions.contains(stmt.result()) ? declaration(stmt.result()) + " = " : "";
    return lines(result + Fragment.call(function, args) + ";");
  }

  @Override
  public List<Layout> report(Report stmt) {
    String site = siteType + "::" + failures.name(stmt.failure());
    return lines(
        scope.context()
            + ".report("
            + exprs.converted(stmt.order())
            + ", "
            + site
            + details(stmt.details())
            + ");");
  }

  @Override
  public List<Layout> vectorCopy(VectorCopy stmt) {
    String function = "gs::copy<" + stmt.count() + ">";
    return lines(Fragment.call(function, start(stmt.to()), start(stmt.from())) + ";");
  }

  private Fragment start(Index first) {
    boolean whole =
        Exprs.isConstant(first.indices().get(0), 0)
            && kernel.parameters().stream().noneMatch(given -> given.variable() == first.array());
    return whole ? exprs.typed(first.array()) : exprs.address(first);
  }

  @Override
  public List<Layout> vectorAtomicAdd(VectorAtomicAdd stmt) {
    List<Fragment> args = new ArrayList<>();
    args.add(exprs.address(stmt.target()));
    args.add(exprs.typed(stmt.values()));
    if (stmt.old() != null) {
      args.add(exprs.typed(stmt.old()));
    }
    return lines(Fragment.call("gs::atomicAdd4", args) + ";");
  }
}
