package io.warpfuse.spark.node;

import io.warpfuse.spark.call.Call;
import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.driver.Application;
import io.warpfuse.spark.glue.UdfAdapter;
import io.warpfuse.spark.input.vector.GatheredVectors;
import io.warpfuse.spark.report.NodeMetrics;
import io.warpfuse.spark.result.LateLoad;
import io.warpfuse.spark.shim.JavaCodegen;
import io.warpfuse.spark.shim.JavaPlanNode;
import io.warpfuse.spark.shim.Scala;
import io.warpfuse.spark.shim.Trees;
import io.warpfuse.spark.task.spec.CallSpec;
import io.warpfuse.spark.task.spec.NodeSpec;
import io.warpfuse.spark.task.spec.Precautions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/**
 * Computes UDF calls ahead, a batch at a time, and appends to each row the ticket by which a {@link KernelResult}
 * above it finds the values. It is columnar if its child is, and otherwise part of a whole-stage pipeline.
 */
public final class WarpfuseEvalExec extends JavaPlanNode implements JavaCodegen {
    private static final long serialVersionUID = 1L;

    /** Nanoseconds that each way of taking input adds to a row, even where no kernel runs. */
    private static final int BATCH_OVERHEAD = 5;

    private static final int PIPELINE_OVERHEAD = 25;
    private static final int ITERATOR_OVERHEAD = 70;

    private final Settings settings;
    private final Precautions precautions;
    private final List<UdfAdapter> adapters;

    /** The positions of the columns that it passes on for a {@link LateLoad}. */
    private final List<Integer> unloaded;

    private transient @Nullable CodegenSupport parent;

    /** @param calls {@link AheadCall}s, each after those whose results it takes, and each with its adapter; then any {@link AheadTree}s */
    public WarpfuseEvalExec(
            Settings settings,
            Precautions precautions,
            List<UdfAdapter> adapters,
            List<Expression> calls,
            Attribute ticket,
            SparkPlan child) {
        this(settings, precautions, adapters, List.of(), calls, ticket, child);
    }

    private WarpfuseEvalExec(
            Settings settings,
            Precautions precautions,
            List<UdfAdapter> adapters,
            List<Integer> unloaded,
            List<Expression> calls,
            Attribute ticket,
            SparkPlan child) {
        super(List.of(settings, precautions, adapters, unloaded), calls, ticket, child);
        this.unloaded = List.copyOf(unloaded);
        this.settings = settings;
        this.precautions = precautions;
        this.adapters = List.copyOf(adapters);
    }

    @Override
    public boolean supportsColumnar() {
        return child().supportsColumnar();
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return child().execute()
                .mapPartitions(
                        new OverRows(spec(ITERATOR_OVERHEAD), child().schema()),
                        true,
                        ClassTag.apply(InternalRow.class));
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        return child().executeColumnar()
                .mapPartitions(
                        new OverBatches(spec(BATCH_OVERHEAD), child().output().size(), unloaded),
                        true,
                        ClassTag.apply(ColumnarBatch.class));
    }

    private record OverRows(NodeSpec spec, StructType schema)
            implements Function1<Iterator<InternalRow>, Iterator<InternalRow>>, Serializable {
        @Override
        public Iterator<InternalRow> apply(Iterator<InternalRow> rows) {
            return new TicketedRows(rows, schema, spec);
        }
    }

    private record OverBatches(NodeSpec spec, int width, List<Integer> unloaded)
            implements Function1<Iterator<ColumnarBatch>, Iterator<ColumnarBatch>>, Serializable {
        @Override
        public Iterator<ColumnarBatch> apply(Iterator<ColumnarBatch> batches) {
            return new TicketedBatches(batches, width, unloaded, spec);
        }
    }

    @Override
    public boolean supportCodegen() {
        return !supportsColumnar();
    }

    @Override
    public String doProduce(CodegenContext context) {
        return new RowPipeline(context, Trees.output(child()))
                .produce(
                        spec(PIPELINE_OVERHEAD),
                        () -> generatedChild().produce(context, this),
                        values -> consume(context, Scala.seq(values), null));
    }

    @Override
    public String consumeRow(CodegenContext context, ExprCode row) {
        return new RowPipeline(context, Trees.output(child())).consume();
    }

    @Override
    public CodegenSupport generatedChild() {
        return (CodegenSupport) child();
    }

    @Override
    public AttributeSet usedInputs() {
        return child().outputSet();
    }

    @Override
    public boolean needCopyResult() {
        return generatedChild().needCopyResult();
    }

    @Override
    public boolean needStopCheck() {
        return true;
    }

    @Override
    public @Nullable CodegenSupport parent() {
        return parent;
    }

    @Override
    public void parent_$eq(CodegenSupport consumer) {
        parent = consumer;
    }

    /** The same node, in a stage that also runs user code of which it does not hear. */
    public SparkPlan amongUnknownCode() {
        return new WarpfuseEvalExec(
                settings, precautions.withUnknownCode(), adapters, unloaded, computed(), appended(), child());
    }

    /** The same node, which must be columnar, with the columns at these positions left for a {@link LateLoad}. */
    public SparkPlan notLoading(List<Integer> columns) {
        return new WarpfuseEvalExec(settings, precautions, adapters, columns, computed(), appended(), child());
    }

    /** For each call, what recognizes it in a later query. */
    public List<Long> keys() {
        long seed = Objects.hash(settings.device(), settings.math(), precautions, child().supportsColumnar());
        return AheadCall.in(this).stream()
                .map(ahead -> CallKeys.of(ahead.call(), seed))
                .toList();
    }

    private NodeSpec spec(int overheadForARow) {
        List<Attribute> input = Trees.output(child());
        List<CallSpec> calls = new ArrayList<>();
        for (int index = 0; index < adapters.size(); index++) {
            AheadCall ahead = (AheadCall) computed().get(index);
            Call call = ahead.call();
            calls.add(new CallSpec(
                    call.name(),
                    call.function(),
                    adapters.get(index),
                    call.resultType(),
                    bind(call.arguments(), input),
                    bind(ahead.guards(), input)));
        }
        return new NodeSpec(
                calls,
                computed().stream()
                        .skip(calls.size())
                        .map(tree -> ((AheadTree) tree).boundTo(input))
                        .toList(),
                keys(),
                overheadForARow,
                settings,
                precautions,
                new NodeMetrics(Scala.javaMap(metrics())),
                Application.of(sparkContext()).census(sparkContext(), settings.device()),
                Application.of(sparkContext()).feedback());
    }

    private static List<Expression> bind(List<Expression> expressions, List<Attribute> input) {
        return expressions.stream().map(each -> Trees.bind(each, input)).toList();
    }

    @Override
    protected SparkPlan copy(List<Expression> calls, Attribute ticket, SparkPlan child) {
        return new WarpfuseEvalExec(settings, precautions, adapters, unloaded, calls, ticket, child);
    }

    @Override
    protected void retype(List<Attribute> columns) {
        for (int index : unloaded) columns.set(index, LateLoad.unloaded(columns.get(index)));
    }

    @Override
    protected Map<String, SQLMetric> createMetrics(SparkContext context) {
        return NodeMetrics.create(context);
    }

    @Override
    protected List<String> vectorClasses(List<String> ofChild) {
        if (precautions.rejection() != null)
            return Collections.nCopies(ofChild.size() + 1, ColumnVector.class.getName());
        List<String> classes = new ArrayList<>(ofChild);
        classes.replaceAll(GatheredVectors::commonClass);
        for (int index : unloaded) classes.set(index, UnloadedVector.class.getName());
        classes.add(TicketVector.class.getName());
        return classes;
    }
}
