package io.warpfuse.spark.shim;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.IndexedSeq;
import scala.collection.immutable.Seq;

/** Gives an expression written in Java what Scala gives a case class, and keeps Scala's collections out of it. */
public abstract class JavaExpression extends Expression implements Serializable {
    private static final long serialVersionUID = 1L;

    /** What makes two of these equal. */
    protected abstract List<Object> fields();

    protected abstract List<Expression> inputs();

    protected abstract Expression withInputs(List<Expression> inputs);

    @Override
    public final Seq<Expression> children() {
        return Scala.seq(inputs());
    }

    /** Scala 2.13 calls this overload, and 2.12 the next. */
    @SuppressWarnings("MissingOverride")
    public final Expression withNewChildrenInternal(scala.collection.immutable.IndexedSeq<Expression> children) {
        return withNewChildrenInternal((IndexedSeq<Expression>) children);
    }

    @SuppressWarnings("MissingOverride")
    public final Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return withInputs(Scala.list(children));
    }

    /** Spark finds the fields by Scala reflection, which fails for a Java class. */
    @Override
    @SuppressWarnings({"rawtypes", "unchecked"}) // The elements' class differs between versions.
    public final scala.collection.immutable.List jsonFields() {
        return Scala.seq(List.of()).toList();
    }

    @Override
    public final int productArity() {
        return fields().size();
    }

    @Override
    public final Object productElement(int index) {
        return fields().get(index);
    }

    @Override
    public final boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }

    @Override
    public final boolean equals(Object other) {
        return other instanceof JavaExpression that && canEqual(that) && fields().equals(that.fields());
    }

    @Override
    public final int hashCode() {
        return super.hashCode();
    }
}
