package io.warpfuse.spark.columnar;

import static org.apache.spark.unsafe.Platform.BYTE_ARRAY_OFFSET;

import io.warpfuse.bridge.batch.ArgumentBatch;
import io.warpfuse.bridge.batch.ResultBatch;
import io.warpfuse.compiler.abi.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeMapData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Takes values out of a kernel's results. */
public final class ResultValues {
    private ResultValues() {}

    /** A row's value as Spark holds it. It shares no memory with the batch, so Spark may keep it. */
    public static Object read(ResultBatch results, int row, ValueKind kind, DataType type) {
        return switch (kind) {
            case BOOLEAN -> results.getByte(row) != 0;
            case BYTE -> results.getByte(row);
            case SHORT -> results.getShort(row);
            case INT -> results.getInt(row);
            case FLOAT -> Float.intBitsToFloat(results.getInt(row));
            case LONG -> results.getLong(row);
            case DOUBLE -> Double.longBitsToDouble(results.getLong(row));
            case SMALL_DECIMAL -> smallDecimal(results.getLong(row), (DecimalType) type);
            case LARGE_DECIMAL -> largeDecimal(results.getBytes(row), (DecimalType) type);
            case STRING -> UTF8String.fromBytes(results.getBytes(row));
            case BYTES -> results.getBytes(row);
            case ARRAY -> array(results.getBytes(row));
            case MAP -> map(results.getBytes(row));
            case STRUCT -> struct(results.getBytes(row), (StructType) type);
        };
    }

    /** Fills an argument with another call's results, which must be finished in every pending row. */
    public static void copy(ResultBatch results, ArgumentBatch arguments, int column, ResultBatch statuses) {
        boolean binary = results.type() == ColumnType.BINARY;
        if (binary) {
            arguments.beginBinary(column, 0);
        } else {
            arguments.putValues(column, null, results.valuesAddress());
        }
        for (int row = 0; row < arguments.rowCount(); row++) {
            byte status = results.statusCode(row);
            if (status == Statuses.NULL) {
                arguments.setNull(column, row);
            }
            if (binary && status == Statuses.VALUE && Statuses.pending(statuses, row)) {
                arguments.append(null, results.binaryAddress(row), results.binaryLength(row));
            } else if (binary) {
                arguments.appendEmpty();
            }
        }
    }

    private static Decimal smallDecimal(long unscaled, DecimalType type) {
        return Decimal.createUnsafe(unscaled, type.precision(), type.scale());
    }

    private static Decimal largeDecimal(byte[] unscaled, DecimalType type) {
        return Decimal.apply(new BigDecimal(new BigInteger(unscaled), type.scale()), type.precision(), type.scale());
    }

    private static UnsafeArrayData array(byte[] bytes) {
        UnsafeArrayData array = new UnsafeArrayData();
        array.pointTo(bytes, BYTE_ARRAY_OFFSET, bytes.length);
        return array;
    }

    private static UnsafeMapData map(byte[] bytes) {
        UnsafeMapData map = new UnsafeMapData();
        map.pointTo(bytes, BYTE_ARRAY_OFFSET, bytes.length);
        return map;
    }

    private static UnsafeRow struct(byte[] bytes, StructType type) {
        UnsafeRow struct = new UnsafeRow(type.size());
        struct.pointTo(bytes, bytes.length);
        return struct;
    }
}
