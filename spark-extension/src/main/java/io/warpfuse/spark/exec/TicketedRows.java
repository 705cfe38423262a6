package io.warpfuse.spark.exec;

import io.warpfuse.spark.columnar.RowBuffer;
import io.warpfuse.spark.columnar.Ticket;
import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.executor.NodeSpec;
import io.warpfuse.spark.executor.NodeState;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Reads a batch of rows ahead, computes it, and hands the rows on with their tickets. A failure of the source is
 * raised when its row is reached. Once no call uses a kernel, rows pass straight through.
 */
final class TicketedRows extends AbstractIterator<InternalRow> {
    /** Batches grow from here, so that a small limit does not wait for a large one. */
    private static final int FIRST_BATCH_ROWS = 4096;

    private final Iterator<InternalRow> source;
    private final StructType schema;
    private final Settings settings;
    private final NodeState node;
    private final RowBuffer buffer;
    private final UnsafeRow buffered;
    private final UnsafeRow ticket = UnsafeRow.createFromByteArray(2 * Long.BYTES, 1);
    private final JoinedRow output = new JoinedRow();
    private @Nullable UnsafeProjection toUnsafe;
    private @Nullable Throwable failure;
    private boolean sourceEnded;
    private boolean passingThrough;
    private int batchRows;
    private long batchNumber;
    private int nextRow;

    TicketedRows(Iterator<InternalRow> source, StructType schema, NodeSpec spec) {
        this.source = source;
        this.schema = schema;
        this.settings = spec.settings();
        this.node = new NodeState(spec);
        this.buffer = new RowBuffer(schema.size());
        this.buffered = new UnsafeRow(schema.size());
        this.batchRows = Math.min(FIRST_BATCH_ROWS, settings.batchRows());
    }

    @Override
    public boolean hasNext() {
        if (!passingThrough && nextRow < buffer.rowCount()) {
            return true;
        }
        raiseFailure();
        if (!sourceEnded && source.hasNext()) {
            return true;
        }
        sourceEnded = true;
        node.close();
        return false;
    }

    @Override
    public InternalRow next() {
        if (!passingThrough && nextRow == buffer.rowCount()) {
            beginBatch();
        }
        ticket.setLong(0, Ticket.of(batchNumber, nextRow));
        if (passingThrough) {
            nextRow++;
            return output.apply(source.next(), ticket);
        }
        buffer.point(buffered, nextRow++);
        return output.apply(buffered, ticket);
    }

    private void beginBatch() {
        raiseFailure();
        node.retire();
        nextRow = 0;
        buffer.clear();
        if (node.usesKernels()) {
            readAhead();
            batchNumber = node.compute(buffer);
            batchRows = Math.min(batchRows * 2, settings.batchRows());
        } else {
            passingThrough = true;
            batchNumber = node.beginUncomputed();
        }
    }

    private void readAhead() {
        buffer.add(unsafe(source.next()));
        try {
            while (buffer.rowCount() < batchRows && buffer.usedBytes() < settings.batchBytes()) {
                if (!source.hasNext()) {
                    sourceEnded = true;
                    return;
                }
                buffer.add(unsafe(source.next()));
            }
        } catch (Throwable thrown) {
            failure = thrown;
        }
    }

    private UnsafeRow unsafe(InternalRow row) {
        if (row instanceof UnsafeRow unsafe && unsafe.numFields() == schema.size()) {
            return unsafe;
        }
        if (toUnsafe == null) {
            toUnsafe = UnsafeProjection.create(schema);
        }
        return toUnsafe.apply(row);
    }

    private void raiseFailure() {
        if (failure != null) {
            // As it is: Scala code throws checked exceptions without declaring them.
            Platform.throwException(failure);
        }
    }
}
