package dev.gridstride.frontend;

import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.body.MethodDeclaration;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.MethodCallExpr;
import com.github.javaparser.ast.expr.SuperExpr;
import dev.gridstride.frontend.Value.Closure;
import dev.gridstride.frontend.Value.Ordinal;
import dev.gridstride.frontend.Value.Ref;
import dev.gridstride.frontend.Value.Struct;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Finds what a call means: a method of the sources, of a model, or of a library. */
final class Calls {
  private Calls() {}

  static Value call(Context c, MethodCallExpr node) {
    Classes classes = c.classes();
    String name = node.getNameAsString();
    Expression scope = node.getScope().orElse(null);
    String stream = Prints.streamOf(c, node);
    if (stream != null) {
      return Prints.translate(c, node, stream);
    }
    ClassRef library = Library.ownerOf(c, node);
    if (library != null && library.name().equals(Library.ATOMICS)) {
      return AtomicCalls.call(c, node);
    }
    if (library != null && Library.declares(library, name)) {
      return Library.call(c, library, name, Order.values(c, node.getArguments()), node);
    }
    TypeElement named = scope == null ? null : Names.asClass(c, scope);
    List<Order.Operand> operands = new ArrayList<>();
    if (scope != null && named == null) {
      operands.add(Order.operand(c, scope));
      Value receiver = operands.get(0).value();
      if (receiver instanceof Value.Pipeline
          || receiver instanceof Struct
          || Types.array(receiver.type()) != null) {
        node.getArguments().forEach(arg -> operands.add(Order.operand(c, arg)));
        List<Value> values = Order.emit(c, operands);
        return JdkMethods.onBuiltIn(c, values.get(0), name, values.subList(1, values.size()), node);
      }
    }
    ExecutableElement method = classes.element(node, ExecutableElement.class);
    if (scope == null && !Classes.isStatic(method)) {
      operands.add(new Order.Operand(Surroundings.receiverOf(c, method, node)));
    }
    if (operands.isEmpty() && !JdkMethods.isTranslated(c, method)) {
      throw Library.unsupported(ClassRef.of(Classes.owner(method)), name, node);
    }
    int first = operands.size();
    operands.addAll(
        JdkMethods.makesText(method)
            ? Texts.operands(c, node.getArguments())
            : Passing.operands(c, method, node.getArguments(), node));
    requireNoBetterOverload(c, method, node);
    List<Value> values = Order.emit(c, operands);
    List<Value> args = values.subList(first, values.size());
    if (Classes.isStatic(method)) {
      values.subList(0, first).forEach(unused -> Values.discard(c, unused));
      return direct(c, method, null, args, node);
    }
    return scope instanceof SuperExpr
        ? direct(c, method, values.get(0), args, node)
        : virtual(c, method, values.get(0), args, node);
  }

  /** An overload that an absent supertype has could fit better, unless this one fits exactly. */
  private static void requireNoBetterOverload(
      Context c, ExecutableElement method, MethodCallExpr node) {
    Classes classes = c.classes();
    TypeMirror receiver = node.getScope().map(classes.javac()::type).orElse(null);
    TypeElement heir =
        receiver != null
            ? classes.classOf(receiver)
            : node.getScope().isEmpty() ? classes.around(node) : null;
    if (node.getScope().isEmpty()) {
      Inheritance.requireNotHidden(classes, method, node);
    }
    for (int k = 0; heir != null && k < node.getArguments().size(); k++) {
      TypeMirror given = classes.javac().type(node.getArgument(k));
      if (given == null
          || method.isVarArgs()
          || !classes
              .javac()
              .types()
              .isSameType(
                  classes.erasure(given),
                  classes.erasure(method.getParameters().get(k).asType()))) {
        Inheritance.requireNotInherited(classes, heir, method, node);
        return;
      }
    }
  }

  /** Calls whatever the receiver's class has for the method. */
  static Value virtual(
      Context c, ExecutableElement method, Value receiver, List<Value> args, Node at) {
    if (receiver instanceof Ref ref) {
      return Dispatch.call(c, method, ref, args, at);
    }
    if (receiver instanceof Ordinal choice) {
      return Enums.invoke(c, method, choice, args, at);
    }
    if (receiver instanceof Closure function) {
      TypeElement type = c.classes().classOf(c.classes().type(function.node()));
      ExecutableElement own = type == null ? method : c.classes().implementation(type, method);
      return Classes.isAbstract(own)
          ? Lambdas.apply(c, function, args, c.types().result(own, at))
          : direct(c, own, receiver, args, at);
    }
    return JdkMethods.onBuiltIn(c, receiver, method.getSimpleName().toString(), args, at);
  }

  /** Calls this very method. */
  static Value direct(
      Context c, ExecutableElement method, @Nullable Value receiver, List<Value> args, Node at) {
    Classes classes = c.classes();
    TypeElement owner = Classes.owner(method);
    if (!classes.hasSource(owner)) {
      return JdkMethods.call(c, method, receiver, args, at);
    }
    if (classes.javac().declaration(method) instanceof MethodDeclaration source) {
      return Methods.invoke(c, source, receiver, args, at);
    }
    for (VariableElement component : Classes.instanceFields(owner)) {
      if (receiver instanceof Ref record
          && args.isEmpty()
          && component.getSimpleName().equals(method.getSimpleName())) {
        return Fields.read(c, record, component, at);
      }
    }
    if (RecordEquality.is(method)
        && receiver instanceof Ref record
        && args.get(0) instanceof Ref other) {
      return RecordEquality.test(c, owner, record, other, at);
    }
    if (owner.getKind() == ElementKind.ENUM && method.getSimpleName().contentEquals("values")) {
      return Enums.values(c, method, at);
    }
    throw Library.unsupported(ClassRef.of(owner), method.getSimpleName().toString(), at);
  }
}
