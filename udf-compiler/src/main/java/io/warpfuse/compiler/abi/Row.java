package io.warpfuse.compiler.abi;

import java.util.Arrays;

/**
 * One row's arguments and its result. In a kernel each method is an intrinsic over the batch's buffers.
 *
 * <p>Values are little-endian. A read inside a binary value must lie within it, and be naturally aligned from the
 * start of the column's data; otherwise the row bails out.
 */
public interface Row {
    boolean isNull(int column);

    byte getByte(int column);

    short getShort(int column);

    int getInt(int column);

    long getLong(int column);

    /** The size in bytes of a binary value. */
    int length(int column);

    byte byteAt(int column, int offset);

    short shortAt(int column, int offset);

    int intAt(int column, int offset);

    long longAt(int column, int offset);

    /** A new array that holds part of a binary value. */
    byte[] bytesAt(int column, int offset, int length);

    /** Whether a binary value has these bytes from the offset on. */
    default boolean matchesAt(int column, int offset, byte[] bytes) {
        return Arrays.equals(bytesAt(column, offset, bytes.length), bytes);
    }

    /** Part of a binary value, decoded as {@code new String(bytes, UTF_8)} does. */
    String textAt(int column, int offset, int length);

    void setNull();

    /** Sets a fixed-width result to the low bytes of {@code bits}. */
    void setBits(long bits);

    /** Sets a binary result to the first {@code length} bytes of the array. */
    void setBytes(byte[] bytes, int length);

    /** Sets a binary result to {@code text.getBytes(UTF_8)}. */
    void setText(String text);
}
