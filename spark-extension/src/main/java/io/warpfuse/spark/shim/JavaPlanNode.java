package io.warpfuse.spark.shim;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * An operator written in Java that passes its child's rows on, in order, with one more column. It has what Scala
 * gives a case class, so that Spark can copy it, canonicalize it and reuse the exchanges above it.
 */
public abstract class JavaPlanNode extends JavaUnaryNode {
    private static final long serialVersionUID = 1L;

    private final Object parameters;
    private final List<Expression> computed;
    private final Attribute appended;
    private scala.collection.immutable.@Nullable Map<String, SQLMetric> metrics;

    /** @param parameters whatever else makes two nodes equal */
    protected JavaPlanNode(Object parameters, List<Expression> computed, Attribute appended, SparkPlan child) {
        super(child);
        this.parameters = parameters;
        this.computed = List.copyOf(computed);
        this.appended = appended;
    }

    protected abstract SparkPlan copy(List<Expression> newComputed, Attribute newAppended, SparkPlan newChild);

    protected abstract Map<String, SQLMetric> createMetrics(SparkContext context);

    /** Replaces those of its child's columns that come out with another type. */
    protected abstract void retype(List<Attribute> columns);

    /** The names of its vectors' classes, given those of its child's. */
    protected abstract List<String> vectorClasses(List<String> ofChild);

    protected final List<Expression> computed() {
        return computed;
    }

    protected final Attribute appended() {
        return appended;
    }

    @Override
    public final Seq<Attribute> output() {
        List<Attribute> output = Trees.output(child());
        retype(output);
        output.add(appended);
        return Scala.seq(output);
    }

    @Override
    public final AttributeSet producedAttributes() {
        return appended.references();
    }

    @Override
    @SuppressWarnings({"rawtypes", "unchecked"}) // The Seq's class differs between versions.
    public final Option vectorTypes() {
        List<String> ofChild = child().vectorTypes().isDefined()
                ? Scala.list(child().vectorTypes().get())
                : Collections.nCopies(child().output().size(), ColumnVector.class.getName());
        return Option.apply(Scala.seq(vectorClasses(ofChild)));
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
    protected final SparkPlan withChild(SparkPlan newChild) {
        return copy(computed, appended, newChild);
    }

    @Override
    @SuppressWarnings("unchecked")
    public final SparkPlan makeCopy(Object[] elements) {
        SparkPlan copy =
                copy(Scala.list((scala.collection.Seq<Expression>) elements[0]), (Attribute) elements[1], (SparkPlan)
                        elements[2]);
        copy.copyTagsFrom(this);
        return copy;
    }

    @Override
    public final scala.collection.Iterator<Object> stringArgs() {
        return productIterator().take(2);
    }

    @Override
    public final int productArity() {
        return 3;
    }

    @Override
    public final Object productElement(int index) {
        return List.of(Scala.seq(computed), appended, child()).get(index);
    }

    @Override
    public final boolean equals(Object other) {
        return other instanceof JavaPlanNode that
                && canEqual(that)
                && parameters.equals(that.parameters)
                && computed.equals(that.computed)
                && appended.equals(that.appended)
                && child().equals(that.child());
    }

    @Override
    public final int hashCode() {
        return super.hashCode();
    }
}
