package io.warpfuse.spark.exec;

import io.warpfuse.spark.columnar.RowBuffer;
import io.warpfuse.spark.columnar.RowLoops;
import io.warpfuse.spark.columnar.Ticket;
import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.executor.NodeSpec;
import io.warpfuse.spark.executor.NodeState;
import java.io.IOException;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows ahead, the next batch while a kernel has the last, and hands them on with their tickets. A failure of
 * the source is raised when its row is reached. Generated code calls it.
 */
public final class RowBatches {
    /** While rows are the JVM's: few enough to stay in the processor's cache. */
    private static final int SMALL_BATCH_ROWS = 512;

    /** Batches for kernels grow from here, so that a small limit does not wait for a large one. */
    private static final int FIRST_BATCH_ROWS = 4096;

    /** The operators below. */
    public interface Source {
        /** Adds rows until the batches are full, or there are no more. */
        void fill() throws IOException;
    }

    private final Settings settings;
    private final NodeState node;
    private final Source source;
    private final UnsafeRow row;
    private RowBuffer live;
    private RowBuffer ahead;
    private int wantedRows;
    private int kernelBatchRows = FIRST_BATCH_ROWS;
    private boolean sourceEnded;
    private @Nullable Throwable failure;
    private int nextRow;
    private long firstTicket;

    public RowBatches(NodeSpec spec, int width, Source source) {
        this.settings = spec.settings();
        this.node = new NodeState(spec);
        this.source = source;
        this.row = new UnsafeRow(width);
        this.live = new RowBuffer(width);
        this.ahead = new RowBuffer(width);
    }

    /** Where the source puts its rows. */
    public RowBuffer buffer() {
        return ahead;
    }

    public boolean isFull() {
        return ahead.rowCount() >= wantedRows || ahead.usedBytes() >= settings.batchBytes();
    }

    public boolean hasNext() {
        return nextRow < live.rowCount() || advance();
    }

    /** Valid until the next {@link #hasNext}. */
    public UnsafeRow next() {
        live.point(row, nextRow++);
        return row;
    }

    /** That of the row which {@link #next} gave. */
    public long ticket() {
        RowLoops.enrol();
        return firstTicket + nextRow - 1;
    }

    private boolean advance() {
        node.retire();
        if (ahead.rowCount() == 0) readAhead();
        if (ahead.rowCount() == 0) {
            // As it is: Scala code throws checked exceptions without declaring them.
            if (failure != null) Platform.throwException(failure);
            node.close();
            return false;
        }
        RowBuffer spent = live;
        live = ahead;
        ahead = spent;
        ahead.clear();
        nextRow = 0;
        firstTicket = Ticket.of(node.start(live), 0);
        if (node.isRunning()) readAhead();
        node.finish();
        return true;
    }

    private void readAhead() {
        if (sourceEnded) return;
        boolean large = node.wantsKernels();
        wantedRows = Math.min(settings.batchRows(), large ? kernelBatchRows : SMALL_BATCH_ROWS);
        if (large) kernelBatchRows = 2 * wantedRows;
        try {
            source.fill();
        } catch (Throwable thrown) {
            failure = thrown;
        }
        sourceEnded = failure != null || !isFull();
    }
}
