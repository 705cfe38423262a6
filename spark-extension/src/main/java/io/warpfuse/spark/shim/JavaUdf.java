package io.warpfuse.spark.shim;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import scala.collection.IndexedSeq;

/** A UDF node with an evaluation of its own, which Spark's copies of it keep. */
public abstract class JavaUdf extends ScalaUDF {
    private static final long serialVersionUID = 1L;

    protected JavaUdf(ScalaUDF signature) {
        super(
                signature.function(),
                signature.dataType(),
                signature.children(),
                signature.inputEncoders(),
                signature.outputEncoder(),
                signature.udfName(),
                signature.nullable(),
                signature.udfDeterministic());
    }

    protected abstract JavaUdf withSignature(ScalaUDF signature);

    /** Scala 2.13 calls this overload, and 2.12 the next. */
    @SuppressWarnings("MissingOverride")
    public final ScalaUDF withNewChildrenInternal(scala.collection.immutable.IndexedSeq<Expression> children) {
        return withNewChildrenInternal((IndexedSeq<Expression>) children);
    }

    @SuppressWarnings("MissingOverride")
    public final ScalaUDF withNewChildrenInternal(IndexedSeq<Expression> children) {
        return withSignature(super.withNewChildrenInternal(children.toVector()));
    }

    @Override
    public final Expression canonicalized() {
        return withSignature((ScalaUDF) super.canonicalized());
    }
}
