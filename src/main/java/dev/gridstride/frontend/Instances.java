package dev.gridstride.frontend;

import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.body.BodyDeclaration;
import com.github.javaparser.ast.body.CompactConstructorDeclaration;
import com.github.javaparser.ast.body.ConstructorDeclaration;
import com.github.javaparser.ast.body.EnumConstantDeclaration;
import com.github.javaparser.ast.body.FieldDeclaration;
import com.github.javaparser.ast.body.InitializerDeclaration;
import com.github.javaparser.ast.body.Parameter;
import com.github.javaparser.ast.body.RecordDeclaration;
import com.github.javaparser.ast.body.VariableDeclarator;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.ObjectCreationExpr;
import com.github.javaparser.ast.stmt.ExplicitConstructorInvocationStmt;
import com.github.javaparser.ast.stmt.Statement;
import dev.gridstride.frontend.Value.Plain;
import dev.gridstride.frontend.Value.Ref;
import dev.gridstride.frontend.Value.Struct;
import dev.gridstride.heap.Field;
import dev.gridstride.heap.Heap;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Var;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Makes objects, and runs their constructors and initialisers. */
final class Instances {
  private static final Set<String> EMPTY_SUPERCLASSES =
      Set.of("java.lang.Object", "java.lang.Record", "java.lang.Enum", "java.lang.Number");

  private Instances() {}

  static Value create(Context c, ObjectCreationExpr node) {
    ExecutableElement constructor = c.classes().element(node, ExecutableElement.class);
    TypeElement named = c.classes().classOf(c.classes().type(node));
    if (named != null
        && node.getType().getScope().isEmpty()
        && node.getAnonymousClassBody().isEmpty()) {
      Inheritance.requireNotHidden(c.classes(), named, node);
    }
    List<Order.Operand> operands = new ArrayList<>();
    node.getScope().ifPresent(outer -> operands.add(Order.operand(c, outer)));
    int first = operands.size();
    operands.addAll(Passing.operands(c, constructor, node.getArguments(), node));
    List<Value> values = Order.emit(c, operands);
    return create(
        c,
        constructor,
        first == 0 ? null : values.get(0),
        values.subList(first, values.size()),
        node);
  }

  /** {@code outer} is the enclosing instance, where the source names one. */
  static Value create(
      Context c, ExecutableElement wanted, @Nullable Value outer, List<Value> given, Node at) {
    Classes classes = c.classes();
    TypeElement type = Classes.owner(wanted);
    if (type.getQualifiedName().contentEquals(Types.DIM3.className())) {
      List<Value> sizes = new ArrayList<>(given);
      sizes.addAll(
          Collections.nCopies(
              Types.DIM3.components().size() - given.size(), new Plain(Exprs.integer(1))));
      return new Struct(Types.DIM3, sizes);
    }
    ExecutableElement constructor = wanted;
    if (!classes.hasSource(type) && !type.getQualifiedName().contentEquals("java.lang.Object")) {
      TypeElement model = Models.of(classes, type);
      constructor = model == null ? null : Models.member(classes, model, wanted);
      if (constructor == null) {
        throw Library.unsupportedType(ClassRef.of(type), at);
      }
    }
    // The arguments are evaluated while an earlier object from here still has its fields.
    List<Value> args = new ArrayList<>();
    for (int k = 0; k < given.size(); k++) {
      args.add(
          Values.bind(
              c,
              given.get(k),
              constructor.getParameters().get(k).getSimpleName().toString(),
              true));
    }
    TypeElement made = Classes.owner(constructor);
    String name = made.getSimpleName().isEmpty() ? "object" : variableName(made);
    Ref self = allocate(c, ObjectClasses.of(c, made), Syntax.nameFor(at, name), at);
    for (TypeElement part : classes.lineage(made)) {
      Surroundings.capture(c, self, part, part.equals(made) ? outer : null, at);
    }
    construct(c, constructor, self, args, at);
    return self;
  }

  static Ref allocate(Context c, ObjectClass type, String name, Node at) {
    Var reference = c.let(c.heap().create(name, List.of(type.kind()), List.of()), name);
    return new Ref(
        Types.OBJECT, new Targets(List.of(ObjectClasses.madeAt(c, at, type))), reference);
  }

  /** Whether its objects hold an enclosing instance or captured variables. */
  static boolean hasHiddenFields(Context c, TypeElement type) {
    return c.classes().lineage(type).stream()
        .anyMatch(part -> c.classes().hasSource(part) && Surroundings.isInner(part));
  }

  private static void construct(
      Context c, ExecutableElement constructor, Ref self, List<Value> args, Node at) {
    JavaFile file = c.classes().javac().fileOf(constructor);
    if (file != null && file.role() == JavaFile.Role.MODEL) {
      Spans.standingAt(
          file.tree(), Spans.of(at), () -> runConstructor(c, constructor, self, args, at));
    } else {
      runConstructor(c, constructor, self, args, at);
    }
  }

  private static void runConstructor(
      Context c, ExecutableElement constructor, Ref self, List<Value> args, Node at) {
    Classes classes = c.classes();
    TypeElement type = Classes.owner(constructor);
    if (!classes.hasSource(type)) {
      if (!EMPTY_SUPERCLASSES.contains(type.getQualifiedName().toString())) {
        throw Library.unsupportedType(ClassRef.of(type), at);
      }
      return;
    }
    Node source = classes.javac().declaration(constructor);
    Node member =
        source != null ? source : Objects.requireNonNull(classes.javac().declaration(type));
    Recursion.refuseEndless(c, member, at);
    Exit exit = Exit.inlined(null, variableName(type));
    Context inner = c.within(new Context.Frame(member, self, exit, c.callAt(at)), new Scope());
    try {
      if (source instanceof ConstructorDeclaration declared) {
        Locals.bindAll(inner, declared.getParameters(), args);
        if (declared.getBody().getStatements().stream()
            .noneMatch(Statement::isExplicitConstructorInvocationStmt)) {
          startImplicitly(inner, constructor, self, List.of(), declared.getName());
        }
        exit.run(inner, declared.getBody());
      } else if (type.getKind() == ElementKind.RECORD) {
        setComponents(inner, type, source, self, args, at);
      } else {
        // An anonymous class hands its arguments on.
        startImplicitly(inner, constructor, self, args, at);
      }
    } catch (Refusal refusal) {
      throw refusal.through(inner.frame());
    }
  }

  private static void startImplicitly(
      Context c, ExecutableElement constructor, Ref self, List<Value> args, Node at) {
    TypeElement type = Classes.owner(constructor);
    ExecutableElement parent = c.classes().javac().chained(constructor);
    if (type.getSuperclass().getKind() == TypeKind.ERROR) {
      throw Problem.UNKNOWN_NAME.at(
          at, "the source of `" + type.getSuperclass() + "` is not given", JavacErrors.GIVE_SOURCE);
    }
    if (parent != null) {
      construct(
          c,
          parent,
          self,
          parent.getParameters().size() == args.size() || !parent.isVarArgs()
              ? args
              : Passing.values(c, parent, args, at),
          at);
    }
    initialise(c, type, self);
  }

  /** {@code this(...)} or {@code super(...)}. */
  static void chain(Context c, ExplicitConstructorInvocationStmt node) {
    ExecutableElement other = c.classes().element(node, ExecutableElement.class);
    Ref self = (Ref) Objects.requireNonNull(c.frame().self());
    if (node.getExpression().isPresent()) {
      throw Problem.UNSUPPORTED_CONSTRUCT.at(
          node, "a qualified `super` call cannot be translated", "make the superclass static");
    }
    construct(
        c, other, self, Order.emit(c, Passing.operands(c, other, node.getArguments(), node)), node);
    if (!node.isThis()) {
      initialise(c, c.classes().around(node), self);
    }
  }

  private static void initialise(Context c, TypeElement type, Ref self) {
    for (BodyDeclaration<?> member : c.classes().members(type)) {
      if (member instanceof InitializerDeclaration block && !block.isStatic()) {
        Exit.inlined(null, "initialiser").run(frameOf(c, block, self), block.getBody());
      } else if (member instanceof FieldDeclaration line && !line.isStatic()) {
        for (VariableDeclarator variable : line.getVariables()) {
          variable
              .getInitializer()
              .ifPresent(value -> initialise(frameOf(c, variable, self), variable, value, self));
        }
      }
    }
  }

  private static void initialise(
      Context c, VariableDeclarator variable, Expression initialiser, Ref self) {
    try {
      VariableElement declared = c.classes().element(variable, VariableElement.class);
      Patterns.declare(c, initialiser);
      set(c, self, declared, Expressions.as(c, initialiser, c.types().of(variable)), variable);
      c.requireCompiles(initialiser);
    } catch (Refusal refusal) {
      c.report(refusal);
    }
  }

  private static Context frameOf(Context c, Node member, Ref self) {
    return c.within(new Context.Frame(member, self, null, c.frame().call()), new Scope())
        .at(Spans.of(member));
  }

  /**
   * A compact constructor's parameters are its variables, and their last values are the record's.
   */
  private static void setComponents(
      Context c, TypeElement type, @Nullable Node compact, Ref self, List<Value> args, Node at) {
    List<Value> values = args;
    if (compact instanceof CompactConstructorDeclaration declared) {
      List<Parameter> components =
          ((RecordDeclaration) declared.getParentNode().orElseThrow()).getParameters();
      List<VariableElement> fields = Classes.instanceFields(type);
      for (int k = 0; k < args.size(); k++) {
        Locals.bind(
            c,
            components.get(k).getNameAsString(),
            components.get(k),
            c.types().of(fields.get(k).asType(), at),
            false,
            args.get(k),
            true);
      }
      Objects.requireNonNull(c.frame().exit()).run(c, declared.getBody());
      values =
          components.stream()
              .map(component -> Names.local(c, component.getNameAsString()))
              .toList();
    }
    for (int k = 0; k < values.size(); k++) {
      set(c, self, Classes.instanceFields(type).get(k), values.get(k), at);
    }
  }

  private static void set(Context c, Ref self, VariableElement declared, Value value, Node at) {
    Field field = Fields.of(c, declared, at);
    Value stored = Fields.stored(c, field, Conversions.stored(c, value, at), at);
    Fields.write(c, self, field, declared, Heap.at(field, self.expr(), Spans.of(at)), stored, at);
  }

  /** An enum's constant, for the fields that its constructor sets. */
  static Ref constant(Context c, EnumConstantDeclaration constant) {
    Element made = c.classes().javac().constructorOf(constant);
    if (!(made instanceof ExecutableElement constructor)) {
      throw c.classes().javac().cannotResolve(constant);
    }
    List<Value> args =
        Order.emit(c, Passing.operands(c, constructor, constant.getArguments(), constant));
    Ref self =
        allocate(
            c,
            ObjectClasses.of(c, Classes.owner(constructor)),
            constant.getNameAsString(),
            constant);
    construct(c, constructor, self, args, constant);
    return self;
  }

  /** A model goes by the name of the class that it stands for. */
  private static String variableName(TypeElement type) {
    String name = type.getSimpleName().toString();
    boolean isModel = type.getQualifiedName().toString().startsWith(Models.PACKAGE + ".");
    return Types.variableName(isModel ? name.replaceFirst("Model$", "") : name);
  }
}
