package io.warpfuse.spark.columnar;

import io.warpfuse.spark.shim.HeapVectors;
import java.util.Arrays;
import java.util.Map;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.ArrayType;

/** Copies the first rows of one on-heap vector to the end of another: in bulk, unless they are dictionary ids. */
final class VectorAppender {
    private static final Map<ValueKind, Class<?>> ELEMENTS = Map.of(
            ValueKind.BOOLEAN, byte.class,
            ValueKind.BYTE, byte.class,
            ValueKind.SHORT, short.class,
            ValueKind.INT, int.class,
            ValueKind.FLOAT, float.class,
            ValueKind.LONG, long.class,
            ValueKind.DOUBLE, double.class);

    private final OnHeapColumnVector source;
    private final int count;
    private final OnHeapColumnVector target;
    private final int at;
    private final boolean nulls;

    private VectorAppender(OnHeapColumnVector source, int count, OnHeapColumnVector target, int at) {
        this.source = source;
        this.count = count;
        this.target = target;
        this.at = at;
        this.nulls = source.hasNull() || (count > 0 && source.isNullAt(0));
    }

    /** Returns about how many bytes that was. */
    static long append(OnHeapColumnVector source, int count, OnHeapColumnVector target, int at) {
        return new VectorAppender(source, count, target, at).append();
    }

    private long append() {
        target.reserve(at + count);
        int nullCount = 0;
        for (int row = 0; nulls && row < count; row++) {
            if (source.isNullAt(row)) {
                target.putNull(at + row);
                nullCount++;
            }
        }
        if (nullCount == count) {
            return 0;
        } else if (source.dataType() instanceof ArrayType) {
            return appendRanges();
        }
        ValueKind kind = GatheredVectors.storedKind(source.dataType()).orElseThrow();
        Class<?> element = ELEMENTS.get(kind);
        if (element == null) {
            return source.hasDictionary() ? appendEntries() : appendRanges();
        }
        Object from = source.hasDictionary() ? null : HeapVectors.array(source, element);
        Object to = HeapVectors.array(target, element);
        if (from != null && to != null) {
            System.arraycopy(from, 0, to, at, count);
        } else {
            appendEach(kind);
        }
        return (long) count * kind.storage().width();
    }

    /** A null's slot can hold anything, such as a stale dictionary id. */
    private boolean hasValue(int row) {
        return !nulls || !source.isNullAt(row);
    }

    private void appendEach(ValueKind kind) {
        for (int row = 0; row < count; row++) {
            if (!hasValue(row)) {
                continue;
            }
            switch (kind) {
                case BOOLEAN -> target.putBoolean(at + row, source.getBoolean(row));
                case BYTE -> target.putByte(at + row, source.getByte(row));
                case SHORT -> target.putShort(at + row, source.getShort(row));
                case INT -> target.putInt(at + row, source.getInt(row));
                case FLOAT -> target.putFloat(at + row, source.getFloat(row));
                case LONG -> target.putLong(at + row, source.getLong(row));
                default -> target.putDouble(at + row, source.getDouble(row));
            }
        }
    }

    /** Strings and arrays are ranges of a child vector, which is copied as far as any of them reaches. */
    private long appendRanges() {
        WritableColumnVector elements = target.arrayData();
        int base = elements.getElementsAppended();
        int reach = 0;
        for (int row = 0; row < count; row++) {
            if (hasValue(row)) {
                int offset = source.getArrayOffset(row);
                int length = source.getArrayLength(row);
                target.putArray(at + row, base + offset, length);
                reach = length == 0 ? reach : Math.max(reach, offset + length);
            }
        }
        long bytes = append((OnHeapColumnVector) source.arrayData(), reach, (OnHeapColumnVector) elements, base);
        elements.addElementsAppended(reach);
        return bytes + (long) count * Long.BYTES;
    }

    /** Each entry is decoded and stored once, and its rows share it. */
    private long appendEntries() {
        WritableColumnVector ids = source.getDictionaryIds();
        int[] firstRows = new int[256];
        long bytes = (long) count * Long.BYTES;
        for (int row = 0; row < count; row++) {
            if (!hasValue(row)) {
                continue;
            }
            int id = ids.getDictId(row);
            if (id >= firstRows.length) {
                firstRows = Arrays.copyOf(firstRows, Math.max(id + 1, firstRows.length * 2));
            }
            if (firstRows[id] == 0) {
                firstRows[id] = row + 1;
                target.putByteArray(at + row, source.getBinary(row));
            } else {
                int first = at + firstRows[id] - 1;
                target.putArray(at + row, target.getArrayOffset(first), target.getArrayLength(first));
            }
            bytes += target.getArrayLength(at + row);
        }
        return bytes;
    }
}
