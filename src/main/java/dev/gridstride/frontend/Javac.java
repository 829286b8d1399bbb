package dev.gridstride.frontend;

import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.body.EnumConstantDeclaration;
import com.github.javaparser.ast.body.TypeDeclaration;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.gridstride.api.BackendUnavailableException;
import dev.gridstride.ir.Span;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * Asks the JDK's compiler what a name means and what type an expression has. Its trees and
 * JavaParser's are matched by position. A class is typed when it is first asked about, and an error
 * counts only in code that is translated, so the rest may need libraries that are not here.
 */
final class Javac implements AutoCloseable {
  private static final List<String> OPTIONS =
      List.of("-proc:none", "-implicit:none", "-Xlint:none", "-nowarn", "-Xmaxerrs", "1000000");

  private final JavaCompiler compiler;
  private final SourceSet sources;
  private final JavacFiles files;
  private final JavacTask task;
  private final Trees trees;
  private final JavacErrors errors = new JavacErrors();
  private final Map<JavaFile, JavacText> texts = new HashMap<>();
  private final Map<JavaFile, CompilationUnitTree> units = new HashMap<>();
  private final Map<JavaFile, JavacIndex> indexes = new HashMap<>();
  private final Map<TypeElement, JavaFile> byClass = new HashMap<>();
  private final IdentityHashMap<Node, JavaFile> byTree = new IdentityHashMap<>();

  /** The compiler reads the {@code roots} at once, and any other source when it needs it. */
  Javac(SourceSet sources, List<JavaFile> roots) {
    JavaCompiler system = ToolProvider.getSystemJavaCompiler();
    if (system == null) {
      throw new BackendUnavailableException(
          "this Java runtime has no compiler: run Gridstride on a JDK");
    }
    this.compiler = system;
    this.sources = sources;
    this.files =
        new JavacFiles(system.getStandardFileManager(null, Locale.ROOT, null), sources, this::text);
    List<JavaFileObject> given =
        roots.stream()
            .map(file -> files.source(file.source().name().replace(".java", ""), () -> file))
            .toList();
    this.task =
        (JavacTask) system.getTask(Writer.nullWriter(), files, this::report, OPTIONS, null, given);
    this.trees = Trees.instance(task);
    task.addTaskListener(
        new TaskListener() {
          @Override
          public void finished(TaskEvent event) {
            JavaFile file =
                event.getKind() == TaskEvent.Kind.PARSE
                    ? files.fileOf(event.getSourceFile())
                    : null;
            if (file != null) {
              units.putIfAbsent(file, event.getCompilationUnit());
            }
          }
        });
    roots.forEach(file -> byTree.put(file.tree(), file));
    // The first look-up makes it read the roots.
    task.getElements().getTypeElement("java.lang.Object");
  }

  javax.lang.model.util.Elements elements() {
    return task.getElements();
  }

  javax.lang.model.util.Types types() {
    return task.getTypes();
  }

  SourceSet sources() {
    return sources;
  }

  /** What a declaration declares, or what a name, a call or a {@code new} refers to. */
  @Nullable Element element(Node node) {
    TreePath path = index(fileOf(node)).path(node);
    Element element = path == null ? null : trees.getElement(path);
    return element instanceof TypeElement type && type.asType().getKind() == TypeKind.ERROR
        ? null
        : element;
  }

  /** The constructor that makes an enum's constant. */
  @Nullable Element constructorOf(EnumConstantDeclaration constant) {
    TreePath path = index(fileOf(constant)).creation(constant);
    return path == null ? null : trees.getElement(path);
  }

  /** The type of an expression, a declaration or a written type; null after an error in it. */
  @Nullable TypeMirror type(Node node) {
    TreePath path = index(fileOf(node)).path(node);
    TypeMirror type = path == null ? null : trees.getTypeMirror(path);
    return type == null || type.getKind() == TypeKind.ERROR ? null : type;
  }

  /** The source of a class, a method, a constructor or a field; null if it has none. */
  @Nullable Node declaration(Element element) {
    JavaFile file = fileOf(element);
    return file == null ? null : index(file).declaration(element);
  }

  /**
   * The constructor that a constructor starts by calling, even where the source leaves that out.
   */
  @Nullable ExecutableElement chained(ExecutableElement constructor) {
    JavaFile file = fileOf(constructor);
    return file == null ? null : index(file).chained(constructor);
  }

  /** The file that declares it; null for a class file's. */
  @Nullable JavaFile fileOf(Element element) {
    Element top = element;
    while (top.getEnclosingElement() != null
        && top.getEnclosingElement().getKind() != ElementKind.PACKAGE) {
      top = top.getEnclosingElement();
    }
    JavaFile file =
        top instanceof TypeElement type ? byClass.computeIfAbsent(type, this::search) : null;
    if (file != null && !indexes.containsKey(file)) {
      requireUnique(((TypeElement) top).getQualifiedName().toString());
    }
    return file;
  }

  /** The compiler walks the whole file to find a class, and every call asks for one. */
  private @Nullable JavaFile search(TypeElement top) {
    TreePath path = trees.getPath(top);
    return path == null ? null : files.fileOf(path.getCompilationUnit().getSourceFile());
  }

  void requireUnique(String className) {
    List<Span> places = new ArrayList<>();
    for (JavaFile file :
        new LinkedHashSet<>(
            sources.declaring(className).size() > 1 ? sources.declaring(className) : List.of())) {
      file.tree().getTypes().stream()
          .filter(
              type ->
                  SourceSet.qualify(file.packageName(), type.getNameAsString()).equals(className))
          .forEach(type -> places.add(Spans.of(type.getName())));
    }
    if (places.size() > 1) {
      throw Problem.DUPLICATE_NAME.at(
          List.of(places.get(1).label(""), places.get(0).label("first declared here")),
          "the class `" + className + "` is declared twice",
          "give only one of the two files");
    }
  }

  JavaFile fileOf(Node node) {
    return Objects.requireNonNull(byTree.get(Spans.unit(node)));
  }

  /**
   * The tree of a file that may not have been needed so far; null if the compiler cannot read it.
   */
  @Nullable CompilationUnit open(JavaFile file) {
    file.classes()
        .forEach(name -> elements().getTypeElement(SourceSet.qualify(file.packageName(), name)));
    if (!units.containsKey(file)) {
      return null;
    }
    byTree.put(file.tree(), file);
    return file.tree();
  }

  /** The compiler's first error in the node, if it has one that is not excused. */
  @Nullable Refusal errorIn(Node node) {
    JavaFile file = fileOf(node);
    index(file);
    if (text(file).isHidden(node)) {
      return Problem.SYNTAX.at(
          node,
          "this code uses syntax that Java " + Runtime.version().feature() + " does not have",
          "run Gridstride on the JDK that compiles the program");
    }
    return errors.first(file, text(file), node, files.unread);
  }

  /** Whether the node's syntax is newer than this JDK. */
  boolean isHidden(Node node) {
    return text(fileOf(node)).isHidden(node);
  }

  /** Says that errors in the node do not count, as it is not translated, or not with their help. */
  void excuse(Node node) {
    JavaFile file = fileOf(node);
    index(file);
    errors.excuse(file, text(file).start(node), text(file).end(node));
  }

  /** Why the compiler has no answer about a node. */
  Refusal cannotResolve(Node node) {
    for (Node around = node;
        around != null && !(around instanceof TypeDeclaration<?>);
        around = Syntax.parent(around)) {
      Refusal found = errorIn(around);
      if (found != null) {
        return found;
      }
    }
    return Problem.UNKNOWN_NAME.at(
        node,
        Spans.quote(node) + " depends on a class whose source is not given",
        JavacErrors.GIVE_SOURCE);
  }

  private JavacIndex index(JavaFile file) {
    JavacIndex index = indexes.get(file);
    if (index == null) {
      byTree.put(file.tree(), file);
      index =
          new JavacIndex(trees, Objects.requireNonNull(units.get(file)), file.tree(), text(file));
      indexes.put(file, index);
    }
    return index;
  }

  private JavacText text(JavaFile file) {
    return texts.computeIfAbsent(file, key -> new JavacText(key, this::syntaxErrors));
  }

  private void report(javax.tools.Diagnostic<? extends JavaFileObject> message) {
    JavaFile file = files.fileOf(message.getSource());
    if (file != null && message.getKind() == javax.tools.Diagnostic.Kind.ERROR) {
      errors.add(file, message);
    }
  }

  private List<Long> syntaxErrors(String text) {
    JavaFileObject file =
        new SimpleJavaFileObject(URI.create("source:///Probe.java"), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
          }
        };
    List<Long> offsets = new ArrayList<>();
    try {
      ((JavacTask)
              compiler.getTask(
                  Writer.nullWriter(),
                  files,
                  found -> offsets.add(found.getPosition()),
                  OPTIONS,
                  null,
                  List.of(file)))
          .parse();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return offsets;
  }

  @Override
  public void close() {
    try {
      files.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
