package io.warpfuse.spark.columnar;

import org.apache.spark.sql.types.DataType;

/** A column of a {@link BatchColumns}. As in Spark's generated code, only a nullable one is tested for nulls. */
public record Field(int ordinal, DataType type, ValueKind kind, boolean nullable) {
    public static Field of(int ordinal, DataType type, boolean nullable) {
        return new Field(ordinal, type, ValueKind.of(type).orElseThrow(), nullable);
    }
}
