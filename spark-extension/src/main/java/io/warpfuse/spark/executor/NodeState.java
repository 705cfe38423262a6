package io.warpfuse.spark.executor;

import io.warpfuse.spark.columnar.BatchColumns;
import io.warpfuse.spark.columnar.Ticket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.TaskContext;

/** One node's calls over one partition. At most one batch is live; a ticket of any other means the JVM. */
public final class NodeState implements AutoCloseable {
    static final long NO_BATCH = -1;

    private final ExecutorRuntime runtime = ExecutorRuntime.get();
    private final TaskScope task = runtime.currentTask();
    private final List<CallState> calls = new ArrayList<>();
    private long batchNumber = NO_BATCH;

    /** Must be made in a task, whose end closes it at the latest. */
    public NodeState(NodeSpec spec) {
        Optional<Engine> engine = engine(spec);
        spec.census().vote(engine.isPresent());
        for (CallSpec call : spec.calls()) {
            calls.add(new CallState(call, spec, List.copyOf(calls), engine, task));
        }
        task.add(this);
    }

    private Optional<Engine> engine(NodeSpec spec) {
        try {
            return runtime.engine(GpuChoice.forTask(
                    spec.settings().device(), TaskContext.get().resourcesJMap()));
        } catch (IllegalArgumentException e) {
            runtime.warnOnce("Warpfuse leaves UDFs on the JVM: " + e.getMessage());
            return Optional.empty();
        }
    }

    /** False once every call is the JVM's for good, so that rows need not be gathered. */
    public boolean usesKernels() {
        return calls.stream().anyMatch(CallState::usesKernel);
    }

    /** Makes these rows the live batch and computes them. They must not change while it is live. */
    public long compute(BatchColumns input) {
        if (input.rowCount() > Ticket.MAXIMUM_ROWS) {
            // Its row indexes spill into the batch number, but real numbers start far above what they can reach.
            retire();
            return 0;
        }
        long number = beginUncomputed();
        calls.forEach(call -> call.compute(input));
        return number;
    }

    /** Makes a batch live whose rows all go to the JVM. */
    public long beginUncomputed() {
        setLiveBatch(runtime.nextBatchNumber());
        return batchNumber;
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
        retire();
        calls.forEach(CallState::close);
        task.remove(this);
    }
}
