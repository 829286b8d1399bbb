package dev.gridstride.frontend;

import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.LambdaExpr;
import com.github.javaparser.ast.expr.MethodReferenceExpr;
import com.github.javaparser.ast.expr.TypeExpr;
import com.github.javaparser.ast.stmt.BlockStmt;
import dev.gridstride.frontend.Value.Plain;
import dev.gridstride.heap.Heap;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Expr.Call;
import dev.gridstride.ir.Expr.Op;
import dev.gridstride.ir.Helper;
import dev.gridstride.ir.JavaType;
import dev.gridstride.ir.Nodes;
import dev.gridstride.ir.Rewriter;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt;
import dev.gridstride.ir.Stmt.Return;
import dev.gridstride.ir.Var;
import dev.gridstride.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Lambdas and method references: values that are inlined where they are applied. */
final class Lambdas {
  private static final int MOST_WRAPPINGS = 32;

  private Lambdas() {}

  static Value create(Context c, Expression node) {
    Map<String, Value> captured = new LinkedHashMap<>();
    if (node instanceof MethodReferenceExpr reference && isBound(c, reference)) {
      Expression scope = reference.getScope();
      Value receiver =
          scope instanceof TypeExpr name
              ? Names.read(c, name.getType())
              : Expressions.value(c, scope);
      receiver =
          Values.bind(
              c,
              receiver,
              "receiver",
              !(scope instanceof TypeExpr) || receiver instanceof Value.Closure);
      Values.requirePresent(c, receiver, scope);
      captured.put(Value.Closure.SELF, receiver);
    } else {
      Surroundings.usedLocals(c, node)
          .forEach(
              (name, variable) -> {
                if (c.scope().find(name) != null) {
                  captured.put(name, Names.captured(c, variable, node));
                }
              });
      Optional.ofNullable(c.frame().self())
          .ifPresent(self -> captured.put(Value.Closure.SELF, self));
    }
    return new Value.Closure(node, c.frame().member(), captured);
  }

  private static boolean isBound(Context c, MethodReferenceExpr reference) {
    return !(reference.getScope() instanceof TypeExpr scope)
        || c.classes().javac().element(scope) instanceof VariableElement;
  }

  /** The function, which is then free to apply any number of times. */
  static Value of(Context c, Value value, Node at) {
    if (!(value instanceof Value.Closure || value instanceof Value.Ref)) {
      throw Conversions.expected("a lambda or a method reference", value, at);
    }
    Value held = Values.bind(c, value, "function", true);
    if (held instanceof Value.Ref ref && ref.type().equals(Types.OBJECT)) {
      throw c.classes().javac().cannotResolve(at);
    }
    Values.requirePresent(c, held, at);
    return held instanceof Value.Ref ref
        ? new Value.Closure(Syntax.unwrap((Expression) at), c.frame().member(), Map.of(OBJECT, ref))
        : held;
  }

  /** Under this name a function holds the object that a library is given in place of a lambda. */
  private static final String OBJECT = "function object";

  static Node source(Value function) {
    return ((Value.Closure) function).node();
  }

  static String parameterName(Value function, int position, String otherwise) {
    return source(function) instanceof LambdaExpr lambda && position < lambda.getParameters().size()
        ? lambda.getParameter(position).getNameAsString()
        : otherwise;
  }

  static Expr apply(Context c, Value function, Scalar result, Expr... args) {
    List<Value> values = Stream.of(args).<Value>map(Plain::new).toList();
    return ((Plain) apply(c, function, values, Types.of(result))).expr();
  }

  /** With no result type, the function's value is dropped. */
  static Value apply(Context c, Value function, List<Value> args, @Nullable JavaType result) {
    return apply(c, function, args, result, Exit.inlined(result, "lambda"));
  }

  static Value apply(
      Context c, Value value, List<Value> args, @Nullable JavaType result, Exit exit) {
    Value.Closure function = (Value.Closure) value;
    Value self = function.captured().get(Value.Closure.SELF);
    requireEnd(c, function.node());
    Context.Call call = new Context.Call(c.frame(), c.span(), function.node());
    Context inner = c.within(new Context.Frame(function.member(), self, exit, call), new Scope());
    function
        .captured()
        .forEach(
            (name, captured) -> inner.scope().put(name, new Scope.Local(captured, true, false)));
    if (!(function.node() instanceof LambdaExpr lambda)
        || function.captured().containsKey(OBJECT)) {
      Value given = call(inner, function, args);
      if (result == null) {
        Values.discard(c, given);
        return Value.Opaque.VOID;
      }
      return Conversions.assign(c, given, result, function.node());
    }
    if (lambda.getParameters().size() != args.size()) {
      throw c.classes().javac().cannotResolve(lambda);
    }
    Locals.bindAll(inner, lambda.getParameters(), args);
    if (lambda.getBody() instanceof BlockStmt block) {
      return exit.run(inner, block);
    }
    Expression body = lambda.getExpressionBody().orElseThrow();
    Patterns.declare(inner, lambda.getBody());
    if (result == null) {
      Expressions.effect(inner.at(Spans.of(body)), body);
      return Value.Opaque.VOID;
    }
    return Expressions.as(inner, body, result);
  }

  /**
   * A variable's function may be any that it ever holds, so one that wraps it is inlined without
   * end.
   */
  private static void requireEnd(Context c, Node function) {
    List<Node> calls = new ArrayList<>();
    for (Context.Frame frame = c.frame();
        frame != null && frame.call() != null;
        frame = frame.caller()) {
      calls.add(frame.call().node());
    }
    if (calls.stream().filter(node -> Syntax.same(node, function)).count() >= MOST_WRAPPINGS) {
      throw Problem.RECURSION.at(
          calls.get(calls.size() - 1),
          "this function may wrap itself, as after `f = f.andThen(g)`",
          "give each stage a variable of its own, or apply the stages in a loop");
    }
  }

  private static Value call(Context c, Value.Closure function, List<Value> args) {
    Classes classes = c.classes();
    Expression node = function.node();
    Value object = function.captured().get(OBJECT);
    if (object != null) {
      return Calls.virtual(c, classes.functionOf(classes.type(node), node), object, args, node);
    }
    MethodReferenceExpr reference = (MethodReferenceExpr) node;
    String name = reference.getIdentifier();
    TypeElement named = classes.named(reference.getScope());
    if (named != null && !classes.hasSource(named) && Library.declares(ClassRef.of(named), name)) {
      return Library.call(c, ClassRef.of(named), name, args, reference);
    }
    if (name.equals("new")
        && reference.getScope() instanceof TypeExpr type
        && type.getType().isArrayType()) {
      return ArrayValues.allocate(
          c, classes.type(type), List.of(Conversions.pass(args.get(0), Scalar.INT, node)), node);
    }
    ExecutableElement method = classes.element(reference, ExecutableElement.class);
    if (method.getKind() == ElementKind.CONSTRUCTOR) {
      return Instances.create(c, method, null, Passing.values(c, method, args, node), node);
    }
    if (Classes.isStatic(method)) {
      return Calls.direct(c, method, null, Passing.values(c, method, args, node), node);
    }
    boolean bound = isBound(c, reference);
    Value receiver = bound ? Objects.requireNonNull(c.frame().self()) : args.get(0);
    List<Value> rest = Passing.values(c, method, args.subList(bound ? 0 : 1, args.size()), node);
    return reference.getScope().isSuperExpr()
        ? Calls.direct(c, method, receiver, rest, node)
        : Calls.virtual(c, method, receiver, rest, node);
  }

  /**
   * A reduction's operator in terms of {@code left} and {@code right}: one operation on the two, or
   * else the call of a helper. Null if it needs more than scalars.
   */
  static @Nullable Expr operator(
      Context c, Value function, Var left, Var right, boolean associative) {
    Var x = new Var(parameterName(function, 0, "left"), left.type());
    Var y = new Var(parameterName(function, 1, "right"), right.type());
    Context inner = c.at(Spans.of(source(function))).aside();
    Expr value = apply(inner, function, left.scalar(), x, y);
    boolean direct =
        inner.out().isEmpty() && Set.copyOf(Nodes.operands(value)).equals(Set.of(x, y));
    if (direct && (value instanceof Op || (value instanceof Call && !associative))) {
      return Rewriter.substitute(value, Map.of(x, left, y, right));
    }
    if (direct && value instanceof Call call && call.args().equals(List.of(x, y))) {
      Helper own = call.helper();
      Helper vouched =
          new Helper(own.name(), own.parameters(), own.result(), own.body(), true, own.span());
      return new Call(vouched, List.of(left, right));
    }
    inner.emit(new Return(List.of(value), inner.span()));
    if (!Effects.isScalarOnly(inner.out()) || Walk.used(inner.out()).contains(Heap.NULL)) {
      return null;
    }
    List<Var> parameters = new ArrayList<>(List.of(x, y));
    List<Expr> args = new ArrayList<>(List.of(left, right));
    Map<Var, Var> captured = new HashMap<>();
    for (Var free : Walk.free(inner.out())) {
      if (free != x && free != y) {
        Var own = new Var(free.name(), free.type());
        captured.put(free, own);
        parameters.add(own);
        args.add(free);
      }
    }
    List<Stmt> body = Rewriter.rename(inner.out(), captured);
    return new Call(
        new Helper("combine", parameters, left.scalar(), body, associative, inner.span()), args);
  }
}
