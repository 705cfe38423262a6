package io.warpfuse.spark.input.vector;

import io.warpfuse.spark.input.ValueKind;
import io.warpfuse.spark.shim.StoredTypes;
import java.util.Arrays;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Some rows of another vector, in place. */
public final class SelectedVector extends ColumnVector {
    private final ColumnVector source;
    private final int[] rows;
    private final @Nullable ColumnVector[] fields;

    public SelectedVector(ColumnVector source, int[] rows) {
        super(source.dataType());
        this.source = source;
        this.rows = rows;
        fields = new ColumnVector[StoredTypes.of(source.dataType()) instanceof StructType struct ? struct.size() : 0];
    }

    /** Other types have getters that only some versions of Spark know. */
    public static boolean canHold(StructType schema) {
        return !StoredTypes.hasPart(schema, type -> ValueKind.of(type).isEmpty());
    }

    @Override
    public boolean hasNull() {
        return numNulls() > 0;
    }

    @Override
    public int numNulls() {
        return (int) Arrays.stream(rows).filter(source::isNullAt).count();
    }

    @Override
    public boolean isNullAt(int row) {
        return source.isNullAt(rows[row]);
    }

    @Override
    public boolean getBoolean(int row) {
        return source.getBoolean(rows[row]);
    }

    @Override
    public byte getByte(int row) {
        return source.getByte(rows[row]);
    }

    @Override
    public short getShort(int row) {
        return source.getShort(rows[row]);
    }

    @Override
    public int getInt(int row) {
        return source.getInt(rows[row]);
    }

    @Override
    public long getLong(int row) {
        return source.getLong(rows[row]);
    }

    @Override
    public float getFloat(int row) {
        return source.getFloat(rows[row]);
    }

    @Override
    public double getDouble(int row) {
        return source.getDouble(rows[row]);
    }

    @Override
    public ColumnarArray getArray(int row) {
        return source.getArray(rows[row]);
    }

    @Override
    public ColumnarMap getMap(int row) {
        return source.getMap(rows[row]);
    }

    @Override
    public UTF8String getUTF8String(int row) {
        return source.getUTF8String(rows[row]);
    }

    @Override
    public byte[] getBinary(int row) {
        return source.getBinary(rows[row]);
    }

    @Override
    public Decimal getDecimal(int row, int precision, int scale) {
        return source.getDecimal(rows[row], precision, scale);
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        ColumnVector field = fields[ordinal];
        if (field == null) {
            field = new SelectedVector(source.getChild(ordinal), rows);
            fields[ordinal] = field;
        }
        return field;
    }

    /** The source's batch closes it. */
    @Override
    public void close() {}
}
