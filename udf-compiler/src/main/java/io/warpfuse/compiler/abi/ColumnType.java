package io.warpfuse.compiler.abi;

/** How an argument or a result is stored. What the bits mean is the row function's business. */
public enum ColumnType {
    BITS8(1),
    BITS16(2),
    BITS32(4),
    BITS64(8),
    /** An argument has Arrow's offsets and data; a result has a 32-bit offset and a 32-bit length for each row. */
    BINARY(8);

    private final int resultWidth;

    ColumnType(int resultWidth) {
        this.resultWidth = resultWidth;
    }

    /** Bytes for each row in the values buffer of a result, or of a fixed-width argument. */
    public int width() {
        return resultWidth;
    }
}
