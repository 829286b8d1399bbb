package dev.gridstride.frontend;

import com.github.javaparser.ast.Node;
import dev.gridstride.frontend.Value.Plain;
import dev.gridstride.frontend.Value.Ref;
import dev.gridstride.ir.Expr;
import dev.gridstride.ir.Exprs;
import dev.gridstride.ir.Operator;
import dev.gridstride.ir.Scalar;
import dev.gridstride.ir.Stmt.Assign;
import dev.gridstride.ir.Stmt.If;
import dev.gridstride.ir.Var;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/** The {@code equals} that Java gives a record of numbers. */
final class RecordEquality {
  private RecordEquality() {}

  /** For a method that has no declaration in the source. */
  static boolean is(ExecutableElement method) {
    TypeElement owner = Classes.owner(method);
    return method.getSimpleName().contentEquals("equals")
        && owner.getKind() == ElementKind.RECORD
        && owner.getRecordComponents().stream()
            .allMatch(part -> part.asType().getKind().isPrimitive());
  }

  static Value test(Context c, TypeElement type, Ref record, Ref argument, Node at) {
    Ref own = (Ref) Values.bind(c, record, "record", true);
    Value given = Values.bind(c, argument, "other", true);
    Var equal = c.let(TypeTests.isInstance(c, given, type.asType(), at), "equal");
    Context alike = c.nested();
    Ref other = (Ref) TypeTests.narrowed(alike, given, type.asType(), at);
    List<Expr> tests = new ArrayList<>();
    for (VariableElement component : Classes.instanceFields(type)) {
      Expr left = ((Plain) Fields.read(alike, own, component, at)).expr();
      Expr right = ((Plain) Fields.read(alike, other, component, at)).expr();
      // NaN equals NaN here, and the two zeroes differ.
      tests.add(
          left.scalar().isFloating()
              ? Exprs.eq(Exprs.op(Operator.COMPARE, left, right), Exprs.integer(0))
              : left.scalar().bytes() < Integer.BYTES && left.type() != Scalar.BOOLEAN
                  ? Exprs.eq(Exprs.cast(Scalar.INT, left), Exprs.cast(Scalar.INT, right))
                  : Exprs.op(Operator.EQ, left, right));
    }
    alike.emit(new Assign(equal, Exprs.allOf(tests), c.span()));
    c.emit(new If(equal, alike.out(), c.span()));
    return new Plain(equal);
  }
}
