package io.warpfuse.spark.columnar;

import io.warpfuse.bridge.batch.ArgumentBatch;
import io.warpfuse.bridge.batch.ResultBatch;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;

/** A batch of Spark's values that arguments are taken from. A call's statuses say which rows matter. */
public sealed interface BatchColumns permits RowBuffer, VectorColumns {
    int rowCount();

    /** Valid until the next call. */
    InternalRow row(int row);

    /** Whether {@link #copy} takes values of this type. Others must go through a projection first. */
    boolean canCopy(DataType type);

    /** Skips each pending row in which the column is null. */
    void skipNulls(int ordinal, ResultBatch statuses);

    /** Fills an argument, at least for the pending rows. */
    void copy(Field field, ArgumentBatch arguments, int column, ResultBatch statuses);
}
