package io.warpfuse.spark.node;

import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.input.vector.GatheredVectors;
import io.warpfuse.spark.shim.Batches;
import io.warpfuse.spark.task.NodeState;
import io.warpfuse.spark.task.spec.NodeSpec;
import io.warpfuse.spark.task.spec.Precautions;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Joins a scan's batches into larger ones, since a launch of 4,096 rows is mostly waiting. Reading ahead does not
 * show: a failure of the source is raised when its batch is reached, and {@code input_file_name()} names the file of
 * the rows in hand.
 */
final class GatheredBatches extends AbstractIterator<ColumnarBatch> {
    /** @param copied whether it is ours, and stays valid when the source goes on */
    private record Read(ColumnarBatch batch, FileBlock block, boolean copied) {}

    /** A vector doubles as it grows, and cannot pass 2 GiB. */
    private static final long MOST_BYTES = 512L << 20;

    private final Iterator<ColumnarBatch> source;
    private final Settings settings;
    private final Precautions precautions;
    private final NodeState node;
    private GatheredVectors gathered;

    /** Holds the batch before. */
    private GatheredVectors other;

    /** Read, but not like the batches before it. It stays valid while the source is left alone. */
    private @Nullable ColumnarBatch held;

    private @Nullable Read inHand;
    private @Nullable Read next;
    private @Nullable FileBlock sourcePosition;
    private @Nullable Throwable failure;
    private boolean sourceEnded;

    /** Grows from nothing, so that a small limit does not wait for a large batch. */
    private int wantedRows;

    GatheredBatches(Iterator<ColumnarBatch> source, int width, NodeSpec spec, NodeState node) {
        this.source = source;
        this.settings = spec.settings();
        this.precautions = spec.precautions();
        this.node = node;
        this.gathered = new GatheredVectors(width);
        this.other = new GatheredVectors(width);
    }

    @Override
    public boolean hasNext() {
        if (next != null) {
            return true;
        }
        resume();
        sourceEnded = sourceEnded || (held == null && !source.hasNext());
        if (sourceEnded) {
            // Whatever still refers to this iterator must not keep the rows.
            gathered = new GatheredVectors(0);
            other = gathered;
            inHand = null;
        }
        return !sourceEnded;
    }

    @Override
    public ColumnarBatch next() {
        Read read = next == null ? read() : next;
        next = null;
        inHand = read;
        show(read.block());
        return read.batch();
    }

    /** Reads the next batch now, if that leaves the one in hand as it is. */
    void readNext() {
        if (inHand == null || !inHand.copied() || failure != null) {
            return;
        }
        FileBlock shown = inHand.block();
        try {
            next = hasNext() ? read() : null;
        } catch (Throwable thrown) {
            failure = thrown;
        }
        show(shown);
    }

    private Read read() {
        resume();
        ColumnarBatch first = held == null ? source.next() : held;
        held = null;
        FileBlock block = FileBlock.current();
        int rows = first.numRows();
        gathered.clear();
        wantedRows = node.batchRows(wantedRows);
        boolean gather = !precautions.keepsBatches()
                && rows > 0
                && 2L * rows <= wantedRows
                && node.wantsKernels()
                && append(first);
        ColumnarBatch batch = gather ? gatherRest(block, rows) : first;
        wantedRows = (int) Math.min(settings.batchRows(), 4L * Math.max(wantedRows, rows));
        return new Read(batch, block, gather);
    }

    /** Releases the batch if it was copied. */
    private boolean append(ColumnarBatch batch) {
        if (precautions.lentColumns().stream().map(batch::column).anyMatch(GatheredVectors::sharesArrays)) {
            return false;
        }
        long start = System.nanoTime();
        boolean copied = gathered.append(batch, Math.min(MOST_BYTES, 2L * settings.batchBytes()));
        node.copied(System.nanoTime() - start);
        if (copied) Batches.release(batch);
        return copied;
    }

    /** Appends batches while there is room for another like the first. */
    private ColumnarBatch gatherRest(FileBlock block, int rows) {
        while (gathered.rowCount() + rows <= wantedRows && gathered.bytes() < settings.batchBytes()) {
            node.keepKernelsBusy();
            ColumnarBatch more = readMore();
            if (more == null || !block.equals(FileBlock.current()) || !append(more)) {
                held = more;
                break;
            }
        }
        GatheredVectors filled = gathered;
        gathered = other;
        other = filled;
        return filled.batch();
    }

    private @Nullable ColumnarBatch readMore() {
        try {
            sourceEnded = !source.hasNext();
            return sourceEnded ? null : source.next();
        } catch (Throwable thrown) {
            failure = thrown;
            return null;
        }
    }

    private void show(FileBlock block) {
        if (sourcePosition == null) {
            sourcePosition = FileBlock.current();
        }
        block.makeCurrent();
    }

    /** Puts things back as the source left them. */
    private void resume() {
        if (sourcePosition != null) {
            sourcePosition.makeCurrent();
            sourcePosition = null;
        }
        if (failure != null) {
            // As it is: Scala code throws checked exceptions without declaring them.
            Platform.throwException(failure);
        }
    }
}
