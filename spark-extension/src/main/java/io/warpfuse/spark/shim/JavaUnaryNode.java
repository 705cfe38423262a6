package io.warpfuse.spark.shim;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.IndexedSeq;
import scala.collection.immutable.Seq;

/** An operator written in Java that passes its one child's rows on, in order. */
public abstract class JavaUnaryNode extends SparkPlan {
    private static final long serialVersionUID = 1L;

    private final SparkPlan child;

    protected JavaUnaryNode(SparkPlan child) {
        this.child = child;
    }

    protected abstract SparkPlan withChild(SparkPlan newChild);

    protected final SparkPlan child() {
        return child;
    }

    @Override
    public final Partitioning outputPartitioning() {
        return child.outputPartitioning();
    }

    @Override
    public final Seq<SortOrder> outputOrdering() {
        return Scala.seq(Scala.list(child.outputOrdering()));
    }

    @Override
    public final Seq<SparkPlan> children() {
        return Scala.seq(List.of(child));
    }

    /** Scala 2.13 calls this overload, and 2.12 the next. */
    @SuppressWarnings("MissingOverride")
    public final SparkPlan withNewChildrenInternal(scala.collection.immutable.IndexedSeq<SparkPlan> children) {
        return withNewChildrenInternal((IndexedSeq<SparkPlan>) children);
    }

    @SuppressWarnings("MissingOverride")
    public final SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return withChild(children.head());
    }

    /** Spark finds the fields by Scala reflection, which fails for a Java class. */
    @Override
    @SuppressWarnings({"rawtypes", "unchecked"}) // The elements' class differs between versions.
    public final scala.collection.immutable.List jsonFields() {
        return Scala.seq(List.of()).toList();
    }

    @Override
    public SparkPlan makeCopy(Object[] elements) {
        return withChild((SparkPlan) elements[0]);
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return List.of(child).get(index);
    }

    @Override
    public final boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }
}
