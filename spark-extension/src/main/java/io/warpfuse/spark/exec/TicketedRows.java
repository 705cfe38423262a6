package io.warpfuse.spark.exec;

import io.warpfuse.spark.columnar.RowBuffer;
import io.warpfuse.spark.columnar.RowWidener;
import io.warpfuse.spark.columnar.Ticket;
import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.executor.NodeSpec;
import io.warpfuse.spark.executor.NodeState;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Reads a batch of rows ahead, computes it, and hands the rows on with their tickets. A failure of the source is
 * raised when its row is reached. Once no call uses a kernel, rows pass one at a time.
 */
final class TicketedRows extends AbstractIterator<InternalRow> {
    /** Batches grow from here, so that a small limit does not wait for a large one. */
    private static final int FIRST_BATCH_ROWS = 4096;

    private final Iterator<InternalRow> source;
    private final Settings settings;
    private final NodeState node;
    private final RowWidener widener;
    private final RowBuffer buffer;
    private final UnsafeRow output;
    private final int ticketField;
    private @Nullable Throwable failure;
    private boolean sourceEnded;
    private int batchRows;
    private int nextBuffered;
    private long nextTicket;
    private boolean passingThrough;

    TicketedRows(Iterator<InternalRow> source, StructType schema, NodeSpec spec) {
        this.source = source;
        this.settings = spec.settings();
        this.node = new NodeState(spec);
        this.widener = new RowWidener(schema);
        this.ticketField = schema.size();
        this.buffer = new RowBuffer(ticketField + 1);
        this.output = new UnsafeRow(ticketField + 1);
        this.batchRows = Math.min(FIRST_BATCH_ROWS, settings.batchRows());
    }

    @Override
    public boolean hasNext() {
        if (nextBuffered < buffer.rowCount()) {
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
        if (nextBuffered == buffer.rowCount()) {
            refill();
        }
        buffer.point(output, nextBuffered++);
        output.setLong(ticketField, nextTicket++);
        return output;
    }

    private void refill() {
        raiseFailure();
        if (!passingThrough) {
            node.retire();
            passingThrough = !node.usesKernels();
            nextTicket = 0;
        }
        nextBuffered = 0;
        buffer.clear();
        widener.append(source.next(), buffer);
        if (!passingThrough) {
            readAhead();
            nextTicket = Ticket.of(node.compute(buffer), 0);
            batchRows = Math.min(batchRows * 2, settings.batchRows());
        } else if (Ticket.row(nextTicket) == 0) {
            nextTicket = Ticket.of(node.beginUncomputed(), 0);
        }
    }

    private void readAhead() {
        try {
            while (buffer.rowCount() < batchRows && buffer.usedBytes() < settings.batchBytes()) {
                if (!source.hasNext()) {
                    sourceEnded = true;
                    return;
                }
                widener.append(source.next(), buffer);
            }
        } catch (Throwable thrown) {
            failure = thrown;
        }
    }

    private void raiseFailure() {
        if (failure != null) {
            // As it is: Scala code throws checked exceptions without declaring them.
            Platform.throwException(failure);
        }
    }
}
