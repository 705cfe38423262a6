package io.warpfuse.spark.exec;

import io.warpfuse.spark.executor.ResultCursor;
import java.io.Serializable;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * What the expressions around one UDF in a key share in a task. Generated code calls it.
 *
 * <p>Spark may evaluate a key long after its batch has gone, so the kernel's value is kept in a column, beside a
 * stamp. A stamp holds only in its own task, and only until the JVM next runs a UDF there, which may change what the
 * kernel read.
 */
public final class KeptKey implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final long NO_STAMP = -1;
    private static final long NO_TICKET = 0;

    private final Object function;

    /** Null where no value was kept, as on the driver. */
    private transient @Nullable ResultCursor cursor;

    private transient long task;
    private transient long heldStamp;
    private transient @Nullable Object heldValue;

    public KeptKey(Object function) {
        this.function = function;
    }

    public long stamp(long ticket, int call) {
        ResultCursor results = cursor(call);
        return results.find(ticket) ? now(results) : NO_STAMP;
    }

    public @Nullable ResultCursor finished(long ticket, int call) {
        ResultCursor results = cursor(call);
        return results.find(ticket) && !results.isNull() ? results : null;
    }

    /** If not, the caller runs the UDF and then says {@link #ranUserCode}. */
    public boolean holds(long stamp) {
        if (cursor == null || stamp == NO_STAMP) {
            return false;
        } else if (stamp == now(cursor)) {
            return true;
        }
        // Counts a row for the JVM.
        return cursor.find(NO_TICKET);
    }

    public void ranUserCode() {
        if (cursor != null) {
            cursor.ranUserCode();
        }
    }

    /** Stands in for the two columns, for a consumer that must not see them. */
    void hold(long stamp, @Nullable Object value) {
        heldStamp = stamp;
        heldValue = value;
    }

    public long heldStamp() {
        return heldStamp;
    }

    public @Nullable Object heldValue() {
        return heldValue;
    }

    private ResultCursor cursor(int call) {
        if (cursor == null) {
            cursor = new ResultCursor(function, call);
            task = TaskContext.get().taskAttemptId();
        }
        return cursor;
    }

    private long now(ResultCursor results) {
        long runs = results.userCodeRuns();
        return (task | runs) > Integer.MAX_VALUE ? NO_STAMP : task << Integer.SIZE | runs;
    }
}
