package io.warpfuse.spark.shim;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.json4s.JValue;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * An operator written in Java that passes its child's rows on, in order, with one more column. It has what Scala
 * gives a case class, so that Spark can copy it, canonicalize it and reuse the exchanges above it.
 */
public abstract class JavaPlanNode extends SparkPlan {
    private static final long serialVersionUID = 1L;

    private final Object parameters;
    private final List<Expression> computed;
    private final Attribute appended;
    private final SparkPlan child;
    private scala.collection.immutable.@Nullable Map<String, SQLMetric> metrics;

    /** @param parameters whatever else makes two nodes equal */
    protected JavaPlanNode(Object parameters, List<Expression> computed, Attribute appended, SparkPlan child) {
        this.parameters = parameters;
        this.computed = List.copyOf(computed);
        this.appended = appended;
        this.child = child;
    }

    protected abstract SparkPlan copy(List<Expression> newComputed, Attribute newAppended, SparkPlan newChild);

    protected abstract Map<String, SQLMetric> createMetrics(SparkContext context);

    protected abstract Class<? extends ColumnVector> appendedVectorType();

    protected final List<Expression> computed() {
        return computed;
    }

    protected final SparkPlan child() {
        return child;
    }

    @Override
    public final Seq<Attribute> output() {
        List<Attribute> output = Scala.list(child.output());
        output.add(appended);
        return Scala.seq(output);
    }

    @Override
    public final AttributeSet producedAttributes() {
        return appended.references();
    }

    @Override
    public final Partitioning outputPartitioning() {
        return child.outputPartitioning();
    }

    @Override
    public final Seq<SortOrder> outputOrdering() {
        return child.outputOrdering();
    }

    @Override
    public final Option<Seq<String>> vectorTypes() {
        List<String> types = new ArrayList<>();
        if (child.vectorTypes().isDefined()) {
            types.addAll(Scala.list(child.vectorTypes().get()));
        } else {
            Scala.list(child.output()).forEach(column -> types.add(ColumnVector.class.getName()));
        }
        types.add(appendedVectorType().getName());
        return Option.apply(Scala.seq(types));
    }

    /** Made on first use: most copies of a node are never run. */
    @Override
    public final synchronized scala.collection.immutable.Map<String, SQLMetric> metrics() {
        if (metrics == null) {
            metrics = Scala.scalaMap(createMetrics(sparkContext()));
        }
        return metrics;
    }

    @Override
    public final Seq<SparkPlan> children() {
        return Scala.seq(List.of(child));
    }

    @Override
    public final SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return copy(computed, appended, children.head());
    }

    @Override
    @SuppressWarnings("unchecked")
    public final SparkPlan makeCopy(Object[] elements) {
        SparkPlan copy =
                copy(Scala.list((Seq<Expression>) elements[0]), (Attribute) elements[1], (SparkPlan) elements[2]);
        copy.copyTagsFrom(this);
        return copy;
    }

    @Override
    public final scala.collection.Iterator<Object> stringArgs() {
        return productIterator().take(2);
    }

    /** Spark finds the fields by Scala reflection, which fails for a Java class. */
    @Override
    public final scala.collection.immutable.List<Tuple2<String, JValue>> jsonFields() {
        return Scala.<Tuple2<String, JValue>>seq(List.of()).toList();
    }

    @Override
    public final int productArity() {
        return 3;
    }

    @Override
    public final Object productElement(int index) {
        return List.of(Scala.seq(computed), appended, child).get(index);
    }

    @Override
    public final boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }

    @Override
    public final boolean equals(Object other) {
        return other instanceof JavaPlanNode that
                && canEqual(that)
                && parameters.equals(that.parameters)
                && computed.equals(that.computed)
                && appended.equals(that.appended)
                && child.equals(that.child);
    }

    @Override
    public final int hashCode() {
        return super.hashCode();
    }
}
