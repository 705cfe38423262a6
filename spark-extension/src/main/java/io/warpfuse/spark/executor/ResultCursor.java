package io.warpfuse.spark.executor;

import io.warpfuse.bridge.batch.ResultBatch;
import io.warpfuse.spark.columnar.Statuses;
import io.warpfuse.spark.columnar.Ticket;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** Finds one call's result by ticket, for a rewritten expression in one task. Generated code calls it. */
public final class ResultCursor {
    private final Object function;
    private final int callIndex;
    private final TaskScope task = ExecutorRuntime.get().currentTask();
    private final @Nullable TaskContext context = TaskContext.get();
    private @Nullable CallState call;
    private int row;
    private byte status;
    private int rowsUntilSample = JvmTimer.ROWS_FOR_A_SAMPLE;
    private @Nullable JvmTimer timer;
    private long sampleStart;

    /** @param function the object that the expression calls when it falls back */
    public ResultCursor(Object function, int callIndex) {
        this.function = function;
        this.callIndex = callIndex;
    }

    /** Whether a kernel finished the row. If not, the caller runs the UDF and then says {@link #ranUserCode}. */
    public boolean find(long ticket) {
        CallState live = call;
        if (live == null || live.batchNumber() != Ticket.batch(ticket)) {
            live = lookUp(Ticket.batch(ticket));
            if (live == null) {
                return false;
            }
        }
        row = Ticket.row(ticket);
        status = live.take(row);
        if (Statuses.finished(status)) {
            return true;
        }
        // Spark's own checks lie below the node, whose batches are larger than a scan's.
        if (context != null) context.killTaskIfInterrupted();
        if (--rowsUntilSample == 0) {
            beginSample(live);
        }
        return false;
    }

    private void beginSample(CallState live) {
        rowsUntilSample = JvmTimer.ROWS_FOR_A_SAMPLE;
        timer = live.timer();
        sampleStart = System.nanoTime();
    }

    public void ranUserCode() {
        if (timer != null) {
            timer.endSample(sampleStart);
            timer = null;
        }
        task.ranUserCode();
    }

    /** Grows whenever the JVM has run a UDF in this task. */
    public long userCodeRuns() {
        return task.userCodeRuns();
    }

    private @Nullable CallState lookUp(long batchNumber) {
        NodeState node = task.nodeWithBatch(batchNumber);
        if (node == null) {
            if (call != null) {
                call.countRowOfEndedBatch();
            }
            return null;
        }
        CallState found = node.calls().get(callIndex);
        if (found.function() != function) {
            // The kernel would read another copy of the closure than the one that the JVM changes.
            ExecutorRuntime.get().warnOnce("A UDF reached a task as two objects, and runs on the JVM");
            found.giveUp("it reached a task as two objects");
        }
        call = found;
        return found;
    }

    public boolean isNull() {
        return status == Statuses.NULL;
    }

    public boolean getBoolean() {
        return getByte() != 0;
    }

    public byte getByte() {
        return results().getByte(row);
    }

    public short getShort() {
        return results().getShort(row);
    }

    public int getInt() {
        return results().getInt(row);
    }

    public long getLong() {
        return results().getLong(row);
    }

    public float getFloat() {
        return Float.intBitsToFloat(getInt());
    }

    public double getDouble() {
        return Double.longBitsToDouble(getLong());
    }

    /** A value of any type. Like one from a scan, it must be copied to outlive the batch. */
    public Object getObject() {
        return Objects.requireNonNull(call).value(row);
    }

    private ResultBatch results() {
        return Objects.requireNonNull(call).results();
    }
}
