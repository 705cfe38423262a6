package io.warpfuse.spark.exec;

import io.warpfuse.spark.columnar.TicketVector;
import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.executor.CallSpec;
import io.warpfuse.spark.executor.DeviceCensus;
import io.warpfuse.spark.executor.ExecutorRuntime;
import io.warpfuse.spark.executor.NodeMetrics;
import io.warpfuse.spark.executor.NodeSpec;
import io.warpfuse.spark.shim.JavaPlanNode;
import io.warpfuse.spark.shim.Scala;
import io.warpfuse.spark.shim.Trees;
import io.warpfuse.spark.udf.UdfAdapter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/**
 * Computes UDF calls ahead, a batch at a time, and appends to each row the ticket by which a {@link KernelResult}
 * above it finds the values. It is columnar if its child is.
 */
public final class WarpfuseEvalExec extends JavaPlanNode {
    private static final long serialVersionUID = 1L;

    private final Settings settings;
    private final List<UdfAdapter> adapters;

    /** @param calls {@link AheadCall}s, each after those whose results it takes, and each with its adapter */
    public WarpfuseEvalExec(
            Settings settings, List<UdfAdapter> adapters, List<Expression> calls, Attribute ticket, SparkPlan child) {
        super(List.of(settings, adapters), calls, ticket, child);
        this.settings = settings;
        this.adapters = List.copyOf(adapters);
    }

    @Override
    public boolean supportsColumnar() {
        return child().supportsColumnar();
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return child().execute()
                .mapPartitions(new OverRows(spec(), child().schema()), true, ClassTag.apply(InternalRow.class));
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        return child().executeColumnar()
                .mapPartitions(
                        new OverBatches(spec(), child().output().size()), true, ClassTag.apply(ColumnarBatch.class));
    }

    private record OverRows(NodeSpec spec, StructType schema)
            implements Function1<Iterator<InternalRow>, Iterator<InternalRow>>, Serializable {
        @Override
        public Iterator<InternalRow> apply(Iterator<InternalRow> rows) {
            return new TicketedRows(rows, schema, spec);
        }
    }

    private record OverBatches(NodeSpec spec, int width)
            implements Function1<Iterator<ColumnarBatch>, Iterator<ColumnarBatch>>, Serializable {
        @Override
        public Iterator<ColumnarBatch> apply(Iterator<ColumnarBatch> batches) {
            return new TicketedBatches(batches, width, spec);
        }
    }

    private NodeSpec spec() {
        List<Attribute> input = Trees.output(child());
        List<CallSpec> calls = new ArrayList<>();
        for (int index = 0; index < adapters.size(); index++) {
            AheadCall call = (AheadCall) computed().get(index);
            ScalaUDF udf = call.udf();
            calls.add(new CallSpec(
                    udf.name(),
                    udf.function(),
                    adapters.get(index),
                    udf.dataType(),
                    bind(Trees.children((Expression) udf), input),
                    bind(call.guards(), input)));
        }
        DeviceCensus census = ExecutorRuntime.get().census(sparkContext(), settings.device());
        return new NodeSpec(calls, settings, NodeMetrics.of(Scala.javaMap(metrics())), census);
    }

    private static List<Expression> bind(List<Expression> expressions, List<Attribute> input) {
        return expressions.stream().map(each -> Trees.bind(each, input)).toList();
    }

    @Override
    protected SparkPlan copy(List<Expression> calls, Attribute ticket, SparkPlan child) {
        return new WarpfuseEvalExec(settings, adapters, calls, ticket, child);
    }

    @Override
    protected Map<String, SQLMetric> createMetrics(SparkContext context) {
        return NodeMetrics.create(context);
    }

    @Override
    protected Class<? extends ColumnVector> appendedVectorType() {
        return TicketVector.class;
    }
}
