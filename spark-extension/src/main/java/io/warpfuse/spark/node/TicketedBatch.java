package io.warpfuse.spark.node;

import io.warpfuse.spark.input.vector.SelectedVector;
import io.warpfuse.spark.shim.Batches;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A source's own vectors followed by their tickets. The source still decides what closing means. */
public final class TicketedBatch extends ColumnarBatch {
    private final ColumnarBatch source;

    /**
     * @param width the columns in the source's schema; some readers' batches have more
     * @param unloaded those that are passed on as {@link UnloadedVector}s
     */
    public TicketedBatch(ColumnarBatch source, int width, List<Integer> unloaded, long number) {
        this(source, columns(source, width, unloaded, number), source.numRows());
    }

    private TicketedBatch(ColumnarBatch source, ColumnVector[] columns, int rows) {
        super(columns, rows);
        this.source = source;
    }

    /** They keep their tickets. */
    TicketedBatch only(int[] rows) {
        ColumnVector[] selected = new ColumnVector[numCols()];
        Arrays.setAll(selected, index -> new SelectedVector(column(index), rows));
        return new TicketedBatch(source, selected, rows.length);
    }

    private static ColumnVector[] columns(ColumnarBatch source, int width, List<Integer> unloaded, long number) {
        ColumnVector[] columns = new ColumnVector[width + 1];
        Arrays.setAll(columns, index -> index < width ? source.column(index) : new TicketVector(number));
        for (int index : unloaded) columns[index] = new UnloadedVector(columns[index]);
        return columns;
    }

    @Override
    public void close() {
        source.close();
    }

    @Override
    public void closeIfFreeable() {
        Batches.release(source);
    }
}
