package io.warpfuse.spark.node;

import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.input.RowBuffer;
import io.warpfuse.spark.task.NodeState;

/** Says when a batch of rows that are read ahead is complete: by its rows, its bytes or the time that it has taken. */
final class BatchLimits {
    /** While rows are the JVM's: few enough to stay in the processor's cache. */
    private static final int SMALL_BATCH_ROWS = 512;

    /** Batches for kernels grow from here, so that a small limit does not wait for a large one. */
    private static final int FIRST_BATCH_ROWS = 4096;

    /** A consumer may want no more rows than it has. It waits this long, or a quarter of its time so far. */
    private static final long LEAST_NANOSECONDS = 20_000_000;

    private static final int TESTS_FOR_A_LOOK_AT_THE_CLOCK = 256;

    private final Settings settings;
    private final long born = System.nanoTime();
    private int kernelBatchRows = FIRST_BATCH_ROWS;
    private int wantedRows;
    private long deadline;
    private boolean hasHadRows;
    private int testsUntilLook = TESTS_FOR_A_LOOK_AT_THE_CLOCK;

    BatchLimits(Settings settings) {
        this.settings = settings;
    }

    void begin(NodeState node) {
        boolean forKernels = node.wantsKernels();
        wantedRows = forKernels ? node.batchRows(kernelBatchRows) : Math.min(settings.batchRows(), SMALL_BATCH_ROWS);
        if (forKernels) kernelBatchRows = 2 * wantedRows;
        long now = System.nanoTime();
        deadline = now + Math.max(LEAST_NANOSECONDS, (now - born) / 4);
    }

    /** The batch ends as soon as it can, once it has a row. */
    void cutShort() {
        wantedRows = 1;
    }

    boolean areReached(RowBuffer rows) {
        return rows.rowCount() >= wantedRows || rows.usedBytes() >= settings.batchBytes() || isLate(rows);
    }

    /** Never before the first row: a sort or an aggregate below would take the pause for the end of its input. */
    private boolean isLate(RowBuffer rows) {
        hasHadRows |= rows.rowCount() > 0;
        if (--testsUntilLook > 0) return false;
        testsUntilLook = TESTS_FOR_A_LOOK_AT_THE_CLOCK;
        return hasHadRows && System.nanoTime() - deadline > 0;
    }

    /** Whether a source that cannot pause has gone so far past them that its rows must go elsewhere. */
    boolean areOverrun(RowBuffer rows) {
        return rows.rowCount() >= 2L * settings.batchRows() || rows.usedBytes() >= 2L * settings.batchBytes();
    }
}
