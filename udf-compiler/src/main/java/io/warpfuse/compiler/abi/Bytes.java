package io.warpfuse.compiler.abi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Little-endian stores into a byte array. Each is one instruction in a kernel, where it must be aligned. */
public final class Bytes {
    private Bytes() {}

    public static void putShort(byte[] bytes, int offset, short value) {
        view(bytes).putShort(offset, value);
    }

    public static void putInt(byte[] bytes, int offset, int value) {
        view(bytes).putInt(offset, value);
    }

    public static void putLong(byte[] bytes, int offset, long value) {
        view(bytes).putLong(offset, value);
    }

    private static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
