package io.warpfuse.bridge.column;

import static io.warpfuse.bridge.column.RawMemory.UNSAFE;
import static io.warpfuse.bridge.column.RawMemory.align;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.compiler.abi.ColumnType;
import io.warpfuse.compiler.abi.RowStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * The results of one call for a batch of rows.
 *
 * <p>One pinned block holds the count of output bytes in use, a status byte for each row, and the values. A binary
 * value is a 32-bit offset and a 32-bit length in a second block, the output. Readers do not check their row or its
 * status. Whatever allocates can throw a {@code DeviceException}. One thread owns a batch.
 */
public final class ResultBatch implements AutoCloseable {
    private static final long STATUS_OFFSET = align(Long.BYTES);

    private final ColumnType type;
    private final PinnedBlock block;
    private final PinnedBlock output;
    /** The output, or that of the batch whose results it shares. */
    private PinnedBlock valuesOutput;

    private int rowCount;
    private long statusAddress;
    private long valuesAddress;

    public ResultBatch(Device device, ColumnType type) {
        this.type = type;
        this.block = new PinnedBlock(device);
        this.output = new PinnedBlock(device);
        this.valuesOutput = output;
    }

    public ColumnType type() {
        return type;
    }

    public int rowCount() {
        return rowCount;
    }

    /** Begins a batch in which every row is pending and the output is empty. */
    public void reset(int rows) {
        rowCount = 0;
        long valuesOffset = align(STATUS_OFFSET + rows);
        valuesOutput = output;
        // With a word to spare, so that a value of any width can be moved as one.
        block.ensure(valuesOffset + (long) rows * type.width() + Long.BYTES, 0);
        UNSAFE.setMemory(block.address(), valuesOffset, (byte) 0);
        statusAddress = block.address() + STATUS_OFFSET;
        valuesAddress = block.address() + valuesOffset;
        rowCount = rows;
    }

    /** The start of the block with the output count, the statuses and the values. */
    public long address() {
        return block.address();
    }

    public long usedBytes() {
        return valuesAddress - address() + (long) rowCount * type.width();
    }

    public long statusAddress() {
        return statusAddress;
    }

    public long valuesAddress() {
        return valuesAddress;
    }

    /** 0 until {@link #ensureOutput} is called. */
    public long outputAddress() {
        return output.address();
    }

    public long outputCapacity() {
        return output.capacity();
    }

    /** Grows the output to at least this size. It keeps its contents, but can move. */
    public void ensureOutput(long bytes) {
        output.ensure(bytes, output.capacity());
    }

    /** Leaves the binary values where they are until the answer is run, and takes new memory for later ones. */
    public Runnable detachOutput() {
        return valuesOutput.detach()::close;
    }

    /** Where {@link #outputUsed} is kept, as {@code Launch::outputUsed} wants it. */
    public long outputUsedAddress() {
        return address();
    }

    public long outputUsed() {
        return UNSAFE.getLong(outputUsedAddress());
    }

    public void setOutputUsed(long bytes) {
        UNSAFE.putLong(outputUsedAddress(), bytes);
    }

    public byte statusCode(int row) {
        return UNSAFE.getByte(statusAddress + row);
    }

    public RowStatus status(int row) {
        return RowStatus.of(statusCode(row));
    }

    public void setStatus(int row, RowStatus status) {
        UNSAFE.putByte(statusAddress + row, status.code());
    }

    /** The rows that are pending. */
    public Selection selection() {
        return new Selection(statusAddress, rowCount);
    }

    /** Those with this status from {@code firstRow} on. It is quick where the status is a bail-out that few have. */
    public List<Integer> rowsWith(RowStatus status, int firstRow) {
        boolean bailed = status.code() > Statuses.SKIPPED;
        List<Integer> rows = new ArrayList<>();
        for (int row = firstRow; row < rowCount; row++) {
            if (bailed) row = nextBailed(row);
            if (row < rowCount && statusCode(row) == status.code()) rows.add(row);
        }
        return rows;
    }

    public int[] pendingRows(int firstRow, int endRow) {
        int[] rows = new int[endRow - firstRow];
        int count = 0;
        for (int row = firstRow; row < endRow; row++) {
            if (statusCode(row) == Statuses.PENDING) rows[count++] = row;
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    public boolean areAllFinished() {
        for (int row = 0; row < rowCount; row++) {
            if (!Statuses.finished(statusCode(row))) return false;
        }
        return true;
    }

    /** Of a boolean function: the rows that are unfinished, or have the other value. */
    public int[] rowsWithout(boolean value) {
        int[] rows = new int[rowCount];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            byte status = statusCode(row);
            rows[count] = row;
            // With no branch, which would be as hard to predict as the filter.
            count += (status == Statuses.NULL) | ((status == Statuses.VALUE) & ((getByte(row) != 0) == value)) ? 0 : 1;
        }
        return Arrays.copyOf(rows, count);
    }

    /** Takes back the results from {@code firstRow} on: those rows are pending again, unless they were skipped. */
    public void reopen(int firstRow) {
        for (int row = firstRow; row < rowCount; row++) {
            if (statusCode(row) != Statuses.SKIPPED) setStatus(row, RowStatus.PENDING);
        }
    }

    public Map<RowStatus, Integer> tally(int firstRow) {
        Map<RowStatus, Integer> counts = new EnumMap<>(RowStatus.class);
        for (int row = firstRow; row < rowCount; row++) counts.merge(status(row), 1, Integer::sum);
        return counts;
    }

    /** How many rows from {@code firstRow} on a kernel has given up on. */
    public int countBailed(int firstRow) {
        int count = 0;
        for (int row = nextBailed(firstRow); row < rowCount; row = nextBailed(row + 1)) count++;
        return count;
    }

    /** The first such row from this one on, or else the row count. */
    public int nextBailed(int firstRow) {
        int row = firstRow;
        // The first four statuses are not bail-outs, so a word of them has only its low bits set.
        while (row + Long.BYTES <= rowCount && (UNSAFE.getLong(statusAddress + row) & 0xFCFC_FCFC_FCFC_FCFCL) == 0) {
            row += Long.BYTES;
        }
        while (row < rowCount && statusCode(row) <= RowStatus.SKIPPED.code()) row++;
        return row;
    }

    public byte getByte(int row) {
        return UNSAFE.getByte(valuesAddress + row);
    }

    public short getShort(int row) {
        return UNSAFE.getShort(valuesAddress + (long) row * Short.BYTES);
    }

    public int getInt(int row) {
        return UNSAFE.getInt(valuesAddress + (long) row * Integer.BYTES);
    }

    public long getLong(int row) {
        return UNSAFE.getLong(valuesAddress + (long) row * Long.BYTES);
    }

    /** Sets a value of fixed width to the low bytes of these. */
    public void setBits(int row, long bits) {
        long address = valuesAddress + (long) row * type.width();
        switch (type) {
            case BITS8 -> UNSAFE.putByte(address, (byte) bits);
            case BITS16 -> UNSAFE.putShort(address, (short) bits);
            case BITS32 -> UNSAFE.putInt(address, (int) bits);
            default -> UNSAFE.putLong(address, bits);
        }
    }

    /** Copies a binary value, padded to whole words, to the end of the output, which must have the room. */
    public void appendBinary(int row, long address, int length) {
        long offset = outputUsed();
        long padded = (length + 7L) & -Long.BYTES;
        UNSAFE.copyMemory(address, output.address() + offset, padded);
        setOutputUsed(offset + padded);
        setBits(row, offset | (long) length << Integer.SIZE);
    }

    /** Begins a batch with the other's statuses. */
    public void resetLike(ResultBatch other) {
        reset(other.rowCount);
        UNSAFE.copyMemory(other.statusAddress, statusAddress, rowCount);
    }

    /**
     * Gives each row the result of a row of the other, or skips it if that is negative. Binary values stay where they are,
     * so the other must be left alone until the next {@link #reset}.
     */
    public void share(ResultBatch other, IntUnaryOperator rowOf) {
        valuesOutput = other.output;
        long width = type.width();
        long statuses = statusAddress;
        long values = valuesAddress;
        long otherStatuses = other.statusAddress;
        long otherValues = other.valuesAddress;
        for (int row = 0, rows = rowCount; row < rows; row++) {
            int source = rowOf.applyAsInt(row);
            if (source < 0) {
                UNSAFE.putByte(statuses + row, Statuses.SKIPPED);
            } else {
                UNSAFE.putByte(statuses + row, UNSAFE.getByte(otherStatuses + source));
                UNSAFE.putLong(values + row * width, UNSAFE.getLong(otherValues + source * width));
            }
        }
    }

    /** Where a binary value is now. */
    public long binaryAddress(int row) {
        return binaryBase() + (getLong(row) & 0xFFFF_FFFFL);
    }

    /** What binary values' offsets count from. */
    public long binaryBase() {
        return valuesOutput.address();
    }

    public int binaryLength(int row) {
        return (int) (getLong(row) >>> 32);
    }

    /** A copy of a binary value on the heap. */
    public byte[] getBytes(int row) {
        return RawMemory.copyOut(binaryAddress(row), binaryLength(row));
    }

    /** Returns the memory. The batch can be {@link #reset} and used again. */
    @Override
    public void close() {
        rowCount = 0;
        statusAddress = 0;
        valuesAddress = 0;
        try (output) {
            block.close();
        }
    }
}
