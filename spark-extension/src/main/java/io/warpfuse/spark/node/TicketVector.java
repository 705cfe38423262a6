package io.warpfuse.spark.node;

import io.warpfuse.spark.task.RowLoops;
import io.warpfuse.spark.task.Ticket;
import org.apache.spark.sql.types.DataTypes;

/** A batch's tickets, computed as they are read. Generated code names this class. */
public final class TicketVector extends ComputedVector {
    private final long batch;

    TicketVector(long batch) {
        super(DataTypes.LongType);
        this.batch = batch;
    }

    @Override
    public long getLong(int row) {
        RowLoops.enrol();
        return Ticket.of(batch, row);
    }
}
