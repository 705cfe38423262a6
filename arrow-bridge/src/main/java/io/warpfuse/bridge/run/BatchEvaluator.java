package io.warpfuse.bridge.run;

import io.warpfuse.bridge.batch.ArgumentBatch;
import io.warpfuse.bridge.batch.ResultBatch;
import java.util.Optional;

/** Computes one row function ahead of the JVM, a batch at a time, for one task. */
public interface BatchEvaluator extends AutoCloseable {
    /**
     * Computes the rows from {@code firstRow} on whose status is pending. A row that is not finished afterwards is
     * the JVM's. Never throws for a fault of the compiler or the device: see {@link #declined}.
     */
    void evaluate(ArgumentBatch arguments, ResultBatch results, int firstRow);

    /** What to do with results computed earlier. */
    enum Verdict {
        /** They are still right. */
        KEEP,
        /** They may be wrong, or many more could be finished now: set them pending and evaluate again. */
        RECOMPUTE,
        /** They may be wrong: the rest of this batch is the JVM's. */
        DISCARD
    }

    /**
     * Asked when the JVM has run user code since the last {@code evaluate} or {@code review}, before another
     * result of any status is looked at.
     */
    Verdict review();

    /** Why this task no longer uses a kernel, once that is so. There is then no point in filling arguments. */
    Optional<String> declined();

    @Override
    void close();
}
