package io.warpfuse.spark.executor;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** What one task's nodes and rewritten expressions share. Only the thread that runs its rows touches it. */
final class TaskScope implements AutoCloseable {
    private final List<NodeState> nodes = new ArrayList<>();
    private long userCodeRuns;

    /** Comes before a failure is believed, since a kill breaks whatever the task was waiting for. */
    static void stopIfKilled() {
        TaskContext context = TaskContext.get();
        if (context != null) context.killTaskIfInterrupted();
    }

    /** Grows whenever the JVM has run a UDF, which may have changed what kernels read. */
    long userCodeRuns() {
        return userCodeRuns;
    }

    void ranUserCode() {
        userCodeRuns++;
    }

    void add(NodeState node) {
        nodes.add(node);
    }

    void remove(NodeState node) {
        nodes.remove(node);
    }

    /** Null if the batch is not live. */
    @Nullable
    NodeState nodeWithBatch(long batchNumber) {
        for (int index = 0; index < nodes.size(); index++) {
            if (nodes.get(index).batchNumber() == batchNumber) {
                return nodes.get(index);
            }
        }
        return null;
    }

    @Override
    public void close() {
        List.copyOf(nodes).forEach(NodeState::close);
    }
}
