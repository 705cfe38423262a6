package io.warpfuse.spark.shim;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.json4s.JValue;
import scala.Tuple2;
import scala.collection.immutable.IndexedSeq;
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

    @Override
    public final Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return withInputs(Scala.list(children));
    }

    /** Spark finds the fields by Scala reflection, which fails for a Java class. */
    @Override
    public final scala.collection.immutable.List<Tuple2<String, JValue>> jsonFields() {
        return Scala.<Tuple2<String, JValue>>seq(List.of()).toList();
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
