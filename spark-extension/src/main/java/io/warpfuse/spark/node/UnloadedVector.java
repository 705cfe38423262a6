package io.warpfuse.spark.node;

import io.warpfuse.spark.result.LateLoad;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Another vector as the one field of a struct, for a {@link LateLoad}. Generated code names this class. */
public final class UnloadedVector extends ComputedVector {
    private final ColumnVector values;

    UnloadedVector(ColumnVector values) {
        super(LateLoad.structOf(values.dataType(), true));
        this.values = values;
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        return values;
    }
}
