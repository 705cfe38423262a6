package io.warpfuse.bridge.batch;

import static io.warpfuse.bridge.batch.RawMemory.UNSAFE;
import static io.warpfuse.bridge.batch.RawMemory.align;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.compiler.abi.ColumnType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of one call for a batch of rows: Arrow buffers in one pinned block, so that one copy moves them.
 *
 * <p>The block holds {@code launch.cuh}'s table of columns, then each column's validity and its values or offsets,
 * then the data of the binary columns. To fill it, {@link #reset} it and put every column. Binary columns are
 * appended one after the other, each with all its rows in order. Writers do not check their row. Whatever
 * allocates can throw a {@code DeviceException}, and can change {@link #address}. One thread owns a batch.
 */
public final class ArgumentBatch implements AutoCloseable {
    private static final int TABLE_ENTRY_BYTES = 16;
    private static final int VALIDITY_FIELD = 0;
    private static final int OFFSETS_FIELD = 4;
    private static final int DATA_FIELD = 8;

    /** Lets a kernel read a value's last bytes as a whole word. */
    private static final int SPARE_BYTES = 8;

    private final List<ColumnType> types;
    private final PinnedBlock block;
    private final long[] validity;
    private final long[] offsets;
    private final long[] data;
    private int rowCount;
    private long usedBytes;

    private long appendAt;
    private long appendStart;
    private long nextOffset;

    public ArgumentBatch(Device device, List<ColumnType> types) {
        this.types = List.copyOf(types);
        this.block = new PinnedBlock(device);
        this.validity = new long[types.size()];
        this.offsets = new long[types.size()];
        this.data = new long[types.size()];
    }

    public List<ColumnType> types() {
        return types;
    }

    public long address() {
        return block.address();
    }

    /** How much of the block a kernel may read; never 0 after {@link #reset}. */
    public long usedBytes() {
        return usedBytes;
    }

    public int rowCount() {
        return rowCount;
    }

    /** Reads a row on the JVM. It is valid until the next {@link #reset}. */
    public BatchRow row(int row) {
        return new BatchRow(this, Objects.checkIndex(row, rowCount));
    }

    /** Begins a batch in which no value is null. */
    public void reset(int rows) {
        rowCount = 0;
        long tableBytes = align(Math.max(1, types.size()) * (long) TABLE_ENTRY_BYTES);
        long end = tableBytes;
        for (int column = 0; column < types.size(); column++) {
            ColumnType type = types.get(column);
            validity[column] = end;
            end = align(end + validityBytes(rows));
            boolean binary = type == ColumnType.BINARY;
            offsets[column] = binary ? end : 0;
            data[column] = binary ? 0 : end;
            end = align(end + (binary ? (rows + 1L) * Integer.BYTES : (long) rows * type.width()));
        }
        block.ensure(end, 0);
        UNSAFE.setMemory(address(), tableBytes, (byte) 0);
        for (int column = 0; column < types.size(); column++) {
            UNSAFE.setMemory(address() + validity[column], validityBytes(rows), (byte) -1);
            putField(column, OFFSETS_FIELD, offsets[column]);
            putField(column, DATA_FIELD, data[column]);
        }
        rowCount = rows;
        usedBytes = end;
    }

    /** A null in a binary column must be appended too, with no bytes. */
    public void setNull(int column, int row) {
        long bits = address() + validity[column] + (row >>> 3);
        UNSAFE.putByte(bits, (byte) (UNSAFE.getByte(bits) & ~(1 << (row & 7))));
        putField(column, VALIDITY_FIELD, validity[column]);
    }

    /** Where a column's values go. It moves when a binary column grows. */
    public long dataAddress(int column) {
        return address() + data[column];
    }

    /** Copies all values of a fixed-width column from an array, or with a null base from an address. */
    public void putValues(int column, @Nullable Object base, long offset) {
        long bytes = (long) rowCount * types.get(column).width();
        UNSAFE.copyMemory(base, offset, null, dataAddress(column), bytes);
    }

    /** Makes a binary column the one that is appended to, with room for the bytes that are expected. */
    public void beginBinary(int column, long expectedBytes) {
        long start = align(usedBytes);
        block.ensureForAppend(start + expectedBytes + SPARE_BYTES, usedBytes);
        data[column] = start;
        putField(column, DATA_FIELD, start);
        UNSAFE.putInt(address() + offsets[column], 0);
        nextOffset = offsets[column] + Integer.BYTES;
        appendStart = start;
        appendAt = start;
        usedBytes = start + SPARE_BYTES;
    }

    /** Appends the next row's value from an array, or with a null base from an address. */
    public void append(@Nullable Object base, long offset, int length) {
        appendBytes(base, offset, length);
        endValue(appendAt - appendStart);
    }

    public void appendEmpty() {
        endValue(appendAt - appendStart);
    }

    /** Appends the bytes of any number of rows at once. {@link #endValue} must then say where each ends. */
    public void appendBytes(@Nullable Object base, long offset, long length) {
        long end = appendAt + length;
        block.ensureForAppend(end + SPARE_BYTES, appendAt);
        UNSAFE.copyMemory(base, offset, null, address() + appendAt, length);
        appendAt = end;
        usedBytes = end + SPARE_BYTES;
    }

    /** Ends the next row's value, this far from the start of the column's data. */
    public void endValue(long end) {
        UNSAFE.putInt(address() + nextOffset, (int) end);
        nextOffset += Integer.BYTES;
    }

    boolean isNull(int column, int row) {
        return (UNSAFE.getByte(validityAddress(column) + (row >>> 3)) & (1 << (row & 7))) == 0;
    }

    /** Where a binary value begins in its column's data; the row after the last gives the data's size. */
    int offset(int column, int row) {
        return UNSAFE.getInt(offsetsAddress(column) + (long) row * Integer.BYTES);
    }

    long validityAddress(int column) {
        return address() + validity[column];
    }

    long offsetsAddress(int column) {
        return address() + offsets[column];
    }

    static long validityBytes(int rows) {
        return (rows + 7L) / 8;
    }

    private void putField(int column, int field, long value) {
        UNSAFE.putInt(address() + (long) column * TABLE_ENTRY_BYTES + field, (int) value);
    }

    /** Returns the memory. The batch can be {@link #reset} and used again. */
    @Override
    public void close() {
        rowCount = 0;
        usedBytes = 0;
        block.close();
    }
}
