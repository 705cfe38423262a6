package io.warpfuse.spark.executor;

import io.warpfuse.spark.columnar.BatchColumns;
import io.warpfuse.spark.columnar.Ticket;
import io.warpfuse.spark.executor.NodeMetrics.Metric;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;

/**
 * One node's calls over one partition. At most one batch is live; a ticket of any other means the JVM. A batch goes
 * through {@link #start}, {@link #finish} and {@link #retire}.
 */
public final class NodeState implements AutoCloseable {
    static final long NO_BATCH = -1;

    private final ExecutorRuntime runtime = ExecutorRuntime.get();
    private final TaskScope task = runtime.currentTask();
    private final NodeSpec spec;
    private final TaskDevice device;
    private final SharedArguments shared;
    private final List<CallState> calls = new ArrayList<>();
    private long batchNumber = NO_BATCH;
    private long copyTime;
    private boolean closed;

    /** Must be made in a task, whose end closes it at the latest. */
    public NodeState(NodeSpec spec) {
        this.spec = spec;
        device = new TaskDevice(spec.settings().device());
        shared = new SharedArguments(spec);
        for (int index = 0; index < spec.calls().size(); index++) {
            calls.add(new CallState(spec, index, List.copyOf(calls), shared, device, task));
        }
        task.add(this);
    }

    /** Whether the next batch is likely to go to a kernel, and so is worth making large. */
    public boolean wantsKernels() {
        return calls.stream().anyMatch(CallState::wantsKernel);
    }

    /** Counts time that was spent on making batches. */
    public void copied(long nanoseconds) {
        spec.metrics().add(Metric.COPY_TIME, nanoseconds);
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
        setLiveBatch(runtime.nextBatchNumber());
        shared.beginBatch();
        // From the outside in, since a call needs those whose results it takes.
        for (int index = calls.size() - 1; index >= 0; index--) calls.get(index).choose();
        calls.forEach(call -> call.start(input, copyTime / calls.size()));
        copyTime = 0;
        return batchNumber;
    }

    /** Whether a kernel is running, so that there is time to read ahead. */
    public boolean isRunning() {
        return calls.stream().anyMatch(CallState::isRunning);
    }

    /** Waits for the kernels. No user code may have run since they were started. */
    public void finish() {
        calls.forEach(CallState::finish);
        TaskContext.get().killTaskIfInterrupted();
    }

    /** Ends the live batch, before its rows are overwritten or freed. */
    public void retire() {
        setLiveBatch(NO_BATCH);
    }

    private void setLiveBatch(long number) {
        batchNumber = number;
        calls.forEach(call -> call.setLiveBatch(number));
    }

    long batchNumber() {
        return batchNumber;
    }

    List<CallState> calls() {
        return calls;
    }

    @Override
    public void close() {
        if (closed) return;
        closed = true;
        retire();
        calls.forEach(CallState::close);
        try {
            shared.close();
        } catch (RuntimeException e) {
            runtime.warnOnce("Could not release a node's arguments", e);
        }
        task.remove(this);
        if (device.isOpen() || !device.mayExist()) spec.census().vote(device.mayExist());
    }
}
