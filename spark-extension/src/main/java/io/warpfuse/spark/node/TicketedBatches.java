package io.warpfuse.spark.node;

import io.warpfuse.spark.input.vector.VectorColumns;
import io.warpfuse.spark.task.NodeState;
import io.warpfuse.spark.task.spec.NodeSpec;
import java.util.List;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** Computes each batch of a columnar source as it is asked for, and reads the next meanwhile. */
final class TicketedBatches extends AbstractIterator<ColumnarBatch> {
    private final GatheredBatches source;
    private final int width;
    private final List<Integer> unloaded;
    private final NodeState node;

    TicketedBatches(Iterator<ColumnarBatch> source, int width, List<Integer> unloaded, NodeSpec spec) {
        this.unloaded = unloaded;
        this.width = width;
        this.node = new NodeState(spec);
        this.source = new GatheredBatches(source, width, spec, node);
    }

    @Override
    public boolean hasNext() {
        // A scan fills its vectors again as soon as it is asked.
        node.retire();
        boolean more = source.hasNext();
        if (!more) {
            node.close();
        }
        return more;
    }

    @Override
    public ColumnarBatch next() {
        ColumnarBatch batch = source.next();
        long number = node.start(new VectorColumns(batch));
        if (node.isRunning()) {
            source.readNext();
        }
        node.finish();
        TicketedBatch all = new TicketedBatch(batch, width, unloaded, number);
        return node.dropRejectedRows().map(all::only).orElse(all);
    }
}
