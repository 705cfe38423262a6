package io.warpfuse.spark.exec;

import io.warpfuse.spark.columnar.GatheredVectors;
import io.warpfuse.spark.conf.Settings;
import java.util.function.BooleanSupplier;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Joins a scan's batches into larger ones, since a launch of 4,096 rows is mostly waiting. Reading ahead does not
 * show: a failure of the source is raised when its batch is reached, and {@code input_file_name()} names the file of
 * the rows in hand.
 */
final class GatheredBatches extends AbstractIterator<ColumnarBatch> {
    /** What Spark's {@code input_file_*} functions read. */
    private record FileBlock(UTF8String path, long start, long length) {
        static FileBlock current() {
            return new FileBlock(
                    InputFileBlockHolder.getInputFilePath(),
                    InputFileBlockHolder.getStartOffset(),
                    InputFileBlockHolder.getLength());
        }

        void makeCurrent() {
            if (equals(current())) {
                return;
            } else if (start < 0) {
                InputFileBlockHolder.unset();
            } else {
                InputFileBlockHolder.set(path.toString(), start, length);
            }
        }
    }

    private final Iterator<ColumnarBatch> source;
    private final Settings settings;
    private final BooleanSupplier worthwhile;
    private final GatheredVectors gathered;

    /** Read, but not like the batches before it. It stays valid while the source is left alone. */
    private @Nullable ColumnarBatch held;

    private @Nullable FileBlock sourcePosition;
    private @Nullable Throwable failure;
    private boolean sourceEnded;

    /** Grows from nothing, so that a small limit does not wait for a large batch. */
    private int wantedRows;

    GatheredBatches(Iterator<ColumnarBatch> source, int width, Settings settings, BooleanSupplier worthwhile) {
        this.source = source;
        this.settings = settings;
        this.worthwhile = worthwhile;
        this.gathered = new GatheredVectors(width);
    }

    @Override
    public boolean hasNext() {
        resume();
        return held != null || (!sourceEnded && source.hasNext());
    }

    @Override
    public ColumnarBatch next() {
        resume();
        ColumnarBatch first = held == null ? source.next() : held;
        held = null;
        int rows = first.numRows();
        boolean gather = rows > 0 && 2L * rows <= wantedRows && worthwhile.getAsBoolean() && isGatherable(first);
        ColumnarBatch batch = gather ? gatherFrom(first) : first;
        wantedRows = (int) Math.min(settings.batchRows(), 4L * Math.max(wantedRows, rows));
        return batch;
    }

    private boolean isGatherable(ColumnarBatch first) {
        gathered.clear();
        return gathered.canAppend(first);
    }

    private ColumnarBatch gatherFrom(ColumnarBatch first) {
        FileBlock block = FileBlock.current();
        for (ColumnarBatch next = first; next != null; ) {
            gathered.append(next);
            int rows = next.numRows();
            next.closeIfFreeable();
            next = readAhead(block, rows);
        }
        sourcePosition = FileBlock.current();
        block.makeCurrent();
        return gathered.batch();
    }

    /** The next batch to append, if there is room for one like the last. */
    private @Nullable ColumnarBatch readAhead(FileBlock block, int lastRows) {
        if (gathered.rowCount() + lastRows > wantedRows || gathered.bytes() >= settings.batchBytes()) {
            return null;
        }
        try {
            sourceEnded = !source.hasNext();
            ColumnarBatch next = sourceEnded ? null : source.next();
            if (next == null || (block.equals(FileBlock.current()) && gathered.canAppend(next))) {
                return next;
            }
            held = next;
        } catch (Throwable thrown) {
            failure = thrown;
        }
        return null;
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
