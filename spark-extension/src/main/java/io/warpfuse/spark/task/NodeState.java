package io.warpfuse.spark.task;

import io.warpfuse.bridge.api.Measure;
import io.warpfuse.bridge.api.Results;
import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.spark.executor.ExecutorRuntime;
import io.warpfuse.spark.input.BatchColumns;
import io.warpfuse.spark.reason.TaskReason;
import io.warpfuse.spark.task.argument.SharedArguments;
import io.warpfuse.spark.task.spec.NodeSpec;
import io.warpfuse.spark.task.spec.Rejection;
import io.warpfuse.spark.task.spec.TreeSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One node's calls over one partition. At most one batch is live; a ticket of any other means the JVM. A batch goes
 * through {@link #start}, {@link #finish} and {@link #retire}.
 */
public final class NodeState implements AutoCloseable {
    private final TaskScope task = TaskScope.current();
    private final NodeSpec spec;
    private final TaskHost host;
    private final SharedArguments shared;
    private final List<CallState> calls = new ArrayList<>();
    private final List<TreeState> trees = new ArrayList<>();
    private final TaskScope.Node registration = new TaskScope.Node(calls, this::close);
    /** Null unless the live batch's calls have been started. */
    private @Nullable BatchColumns live;

    private long copyTime;
    private boolean aside;
    private boolean closed;

    /** The end of its task closes it at the latest. */
    public NodeState(NodeSpec spec) {
        this.spec = spec;
        host = new TaskHost(spec, task.context());
        shared = new SharedArguments(spec);
        while (calls.size() < spec.calls().size())
            calls.add(new CallState(spec, calls, shared, task.guard(), host.ofCall()));
        spec.trees().forEach(this::addTree);
    }

    private void addTree(TreeSpec tree) {
        List<CallState> steps = tree.calls().stream().map(calls::get).toList();
        List<Results> counters = steps.stream().map(CallState::results).toList();
        TreeState state = new TreeState(tree, spec, counters, task.guard(), host.ofTree(tree), () -> startApart(steps));
        for (int step = 0; step < steps.size(); step++) steps.get(step).join(state, step);
        trees.add(state);
    }

    /** Once this is false, the remaining rows are the JVM's, and none may be read before Spark asks for it. */
    public boolean mayReadAhead() {
        if (aside) return false;
        synchronized (task) {
            Optional<Reason> obstacle = obstacle();
            obstacle.ifPresent(reason -> calls.forEach(call -> call.standAside(reason)));
            aside = closed || obstacle.isPresent();
        }
        return !aside;
    }

    private Optional<Reason> obstacle() {
        boolean mayOverrun =
                spec.precautions().needsAllRowsRead() && task.guard().hasUnknownConsumer();
        return task.guard()
                .objection()
                .or(() -> mayOverrun ? Optional.of(Reason.of(TaskReason.READER_MAY_STOP)) : Optional.empty());
    }

    /** Whether the next batch is likely to go to a kernel, and so is worth making large. */
    public boolean wantsKernels() {
        return mayReadAhead()
                && (calls.stream()
                                .anyMatch(call ->
                                        call.wantsKernel() && call.evaluator().launches())
                        || trees.stream()
                                .anyMatch(tree ->
                                        tree.wantsKernel() && tree.evaluator().launches()));
    }

    /** For such a batch, by the time that its kernels take. */
    public int batchRows(int planned) {
        double kernelRow = calls.stream()
                .mapToDouble(call -> call.inCharge().kernelRow())
                .max()
                .orElse(0);
        return Math.min(spec.settings().batchRows(), Policy.batchRows(planned, kernelRow));
    }

    /** Counts time that was spent on making batches. */
    public void copied(long nanoseconds) {
        spec.metrics().add(Measure.COPY_TIME, nanoseconds);
        copyTime += nanoseconds;
    }

    /**
     * Makes these rows the live batch, and starts their kernels. They must not change while it is live.
     *
     * @return the batch's number
     */
    public long start(BatchColumns input) {
        if (input.rowCount() > Ticket.MAXIMUM_ROWS) {
            // Its row indexes spill into the batch number, but real numbers start far above what they can reach.
            retire();
            return 0;
        }
        long number = startOnJvm();
        if (mayReadAhead()) {
            shared.beginBatch();
            live = input;
            long share = copyTime / calls.size();
            trees.forEach(tree -> tree.start(input, share));
            start(calls, input, share);
        }
        copyTime = 0;
        return number;
    }

    private static void start(List<CallState> some, BatchColumns input, long copyTime) {
        // From the outside in, since a call needs those whose results it takes.
        for (int index = some.size() - 1; index >= 0; index--) some.get(index).choose();
        some.forEach(call -> call.start(input, copyTime));
    }

    /** Between two rows, for the calls of a tree that has come apart. */
    private void startApart(List<CallState> steps) {
        BatchColumns input = live;
        if (input == null || !mayReadAhead()) return;
        start(steps, input, 0);
        steps.forEach(call -> call.results().await());
    }

    /** Begins a batch of any rows at all, which only count in the metrics, and returns its number. */
    public long startOnJvm() {
        long number = Ticket.nextBatch();
        synchronized (task) {
            if (!closed) {
                setLiveBatch(number);
                task.touch(registration);
            }
        }
        return number;
    }

    /** Whether a kernel is running, so that there is time to read ahead. */
    public boolean isRunning() {
        return calls.stream().anyMatch(call -> call.inCharge().results().isRunning());
    }

    /** Comes now and then while the next batch is read. */
    public void keepKernelsBusy() {
        calls.forEach(call -> call.inCharge().results().keepBusy());
    }

    /** Waits for the kernels. No user code may have run since they were started. */
    public void finish() {
        trees.forEach(tree -> tree.evaluator().results().await());
        calls.forEach(call -> call.results().await());
        host.stopIfCancelled();
    }

    /** After {@link #finish}: the rows that Spark is to see, if not all. The others count as taken. */
    public Optional<int[]> dropRejectedRows() {
        Rejection rejection = spec.precautions().rejection();
        return rejection == null || live == null
                ? Optional.empty()
                : calls.get(rejection.call()).drop(rejection);
    }

    /** Ends the live batch, before its rows are overwritten or freed. */
    public void retire() {
        synchronized (task) {
            if (!closed) setLiveBatch(CallState.NO_BATCH);
        }
    }

    /** The work is done when the task ends. */
    public void atTaskEnd(Runnable work) {
        task.atEnd(work);
    }

    private void setLiveBatch(long number) {
        live = null;
        trees.forEach(TreeState::endBatch);
        calls.forEach(call -> call.setLiveBatch(number));
    }

    @Override
    public void close() {
        synchronized (task) {
            if (closed) return;
            retire();
            closed = true;
            calls.forEach(CallState::close);
            trees.forEach(TreeState::close);
            try {
                shared.close();
            } catch (RuntimeException e) {
                ExecutorRuntime.get().warnOnce("Could not release a node's arguments", e);
            }
            task.remove(registration);
        }
        host.vote(spec.census());
    }
}
