package io.warpfuse.spark.node;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;

/** A vector with no memory and no nulls. A subclass has the one getter for its type. */
public abstract class ComputedVector extends ColumnVector {
    ComputedVector(DataType type) {
        super(type);
    }

    @Override
    public boolean hasNull() {
        return false;
    }

    @Override
    public int numNulls() {
        return 0;
    }

    @Override
    public boolean isNullAt(int row) {
        return false;
    }

    @Override
    public void close() {}

    @Override
    public boolean getBoolean(int row) {
        throw wrongType();
    }

    @Override
    public byte getByte(int row) {
        throw wrongType();
    }

    @Override
    public short getShort(int row) {
        throw wrongType();
    }

    @Override
    public int getInt(int row) {
        throw wrongType();
    }

    @Override
    public long getLong(int row) {
        throw wrongType();
    }

    @Override
    public float getFloat(int row) {
        throw wrongType();
    }

    @Override
    public double getDouble(int row) {
        throw wrongType();
    }

    @Override
    public ColumnarArray getArray(int row) {
        throw wrongType();
    }

    @Override
    public ColumnarMap getMap(int row) {
        throw wrongType();
    }

    @Override
    public Decimal getDecimal(int row, int precision, int scale) {
        throw wrongType();
    }

    @Override
    public UTF8String getUTF8String(int row) {
        throw wrongType();
    }

    @Override
    public byte[] getBinary(int row) {
        throw wrongType();
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        throw wrongType();
    }

    private UnsupportedOperationException wrongType() {
        return new UnsupportedOperationException("the column is of type " + dataType());
    }
}
