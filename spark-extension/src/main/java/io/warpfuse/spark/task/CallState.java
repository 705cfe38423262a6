package io.warpfuse.spark.task;

import io.warpfuse.bridge.api.Evaluator;
import io.warpfuse.bridge.api.FunctionSpec;
import io.warpfuse.bridge.api.Measure;
import io.warpfuse.bridge.api.PlainColumn;
import io.warpfuse.bridge.api.Results;
import io.warpfuse.bridge.column.Statuses;
import io.warpfuse.bridge.state.Guard;
import io.warpfuse.bridge.tier.JvmTimer;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.input.BatchColumns;
import io.warpfuse.spark.input.ValueKind;
import io.warpfuse.spark.shim.StoredTypes;
import io.warpfuse.spark.shim.Trees;
import io.warpfuse.spark.task.argument.CallInput;
import io.warpfuse.spark.task.argument.CallResults;
import io.warpfuse.spark.task.argument.InnerResult;
import io.warpfuse.spark.task.argument.RowValues;
import io.warpfuse.spark.task.argument.SharedArguments;
import io.warpfuse.spark.task.spec.CallSpec;
import io.warpfuse.spark.task.spec.NodeSpec;
import io.warpfuse.spark.task.spec.Rejection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One call of a node in one task: it hands batches to an evaluator, unless its tree has them. */
final class CallState {
    static final long NO_BATCH = -1;

    private final NodeSpec node;
    private final CallSpec spec;
    private final long key;
    private final Evaluator evaluator;
    private final CallResults output;
    private final CallInput input;
    private final List<CallState> innerCalls;

    /** When this call runs on the JVM so do these, since it can tell their own objects from a kernel's copies. */
    private final Results[] innerDecimals;

    private final TaskHost host;
    private final MoveScript script;
    private long batchNumber = NO_BATCH;
    private boolean chosen;
    private boolean hasServed;

    /** Null unless it is a step of one. */
    private @Nullable TreeState tree;

    private int step;
    /** Where the row that was taken last is. */
    private RowValues values;

    CallState(NodeSpec node, List<CallState> earlierCalls, SharedArguments shared, Guard guard, TaskHost host) {
        int index = earlierCalls.size();
        this.node = node;
        this.host = host;
        spec = node.calls().get(index);
        key = node.keys().get(index);
        innerCalls = InnerResult.callsIn(spec).stream().map(earlierCalls::get).toList();
        innerDecimals = innerCalls.stream()
                .filter(inner -> Trees.holdsDecimals(inner.spec.resultType()))
                .map(CallState::results)
                .toArray(Results[]::new);
        evaluator = new Evaluator(
                functionOf(spec, node),
                host.stateOf(key),
                innerCalls.stream().map(inner -> inner.evaluator).toList(),
                guard,
                host);
        output = new CallResults(
                evaluator.results(), ValueKind.of(spec.resultType()).orElseThrow(), StoredTypes.of(spec.resultType()));
        input = new CallInput(
                spec, node, earlierCalls.stream().map(call -> call.output).toList(), shared);
        values = output;
        script = new MoveScript(index);
        evaluator.lag(script.lag());
    }

    private static FunctionSpec functionOf(CallSpec call, NodeSpec node) {
        return new FunctionSpec(
                call.name(),
                () -> call.adapter().bind(call.function()),
                call.adapter().argumentTypes(),
                call.adapter().resultType(),
                call.isFloating(),
                node.settings().math() == Settings.MathMode.EXACT,
                node.precautions().amongUnknownCode(),
                true,
                false,
                node.keptBytes());
    }

    Object function() {
        return spec.function();
    }

    Evaluator evaluator() {
        return evaluator;
    }

    Results results() {
        return output.results();
    }

    RowValues values() {
        return values;
    }

    void join(TreeState whole, int place) {
        tree = whole;
        step = place;
    }

    /** Its tree, for as long as that has the kernel. */
    private @Nullable TreeState wholeTree() {
        return tree != null && tree.isWhole() ? tree : null;
    }

    /** The evaluator that has its rows now. */
    Evaluator inCharge() {
        TreeState whole = wholeTree();
        return whole == null ? evaluator : whole.evaluator();
    }

    int lag() {
        return script.lag();
    }

    long batchNumber() {
        return batchNumber;
    }

    void setLiveBatch(long number) {
        evaluator.endBatch();
        script.endBatch();
        batchNumber = number;
        chosen = false;
    }

    /** For its own sake. */
    boolean wantsKernel() {
        return wholeTree() == null && !script.holdsBack() && evaluator.wantsKernel();
    }

    /** Comes before that of the calls whose results it takes. */
    void choose() {
        chosen |= wantsKernel();
        for (CallState inner : innerCalls) inner.chosen |= chosen;
    }

    void start(BatchColumns batch, long copyTime) {
        if (chosen) evaluator.start(input.over(batch), copyTime);
        else if (wholeTree() == null && script.offers()) evaluator.offer(input.over(batch));
    }

    /** The status that Spark's expression acts on. */
    byte take(int row) {
        if (tree != null) {
            byte status = tree.take(step, row);
            if (Statuses.finished(status)) {
                values = Objects.requireNonNull(tree.valuesOf(step));
                return status;
            }
        }
        byte status = results().take(row);
        if (!Statuses.finished(status)) {
            for (Results inner : innerDecimals) inner.withhold(row);
        } else {
            values = output;
            hasServed = true;
        }
        return status;
    }

    /** Only once the filter has taken a result itself, which shows that it would take these. */
    Optional<int[]> drop(Rejection rejection) {
        if (!hasServed || tree != null) return Optional.empty();
        return results().drop(rejection.value(), rejection.userCode(), rejection.otherUserCode());
    }

    /** Comes right after a finished row was taken. Null if that row and the next ones cannot be read from a plain column. */
    @Nullable
    PlainColumn openPlain() {
        // A tree's packed results are no column of this call's.
        if (!(values instanceof CallResults source)) return null;
        return source.results().openPlain(Ticket.of(batchNumber, 0))
                ? source.results().plain()
                : null;
    }

    /** See {@link Evaluator#checkpoint}. */
    int checkpoint(int row) {
        int stride = evaluator.checkpoint(row);
        if (tree != null) tree.checkpoint(row, stride);
        return stride;
    }

    /** See {@link Evaluator#timer}. */
    @Nullable
    JvmTimer timer() {
        return inCharge().timer() == null ? null : evaluator.timer();
    }

    /** Leaves the rest of the task to the JVM. Its tree comes apart. */
    void standAside(Reason reason) {
        inCharge().standAside(reason);
        evaluator.standAside(reason);
    }

    /** Spark can ask for it after the task's last batch, too. */
    void countRowOfEndedBatch() {
        node.metrics().add(Measure.JVM_ROWS, 1);
    }

    void close() {
        evaluator.close();
        host.report(spec.name(), key, evaluator.summary());
    }
}
