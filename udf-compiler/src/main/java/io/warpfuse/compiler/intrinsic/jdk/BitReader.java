package io.warpfuse.compiler.intrinsic.jdk;

/** The bits of a deflated stream, lowest first. Like zlib, it takes no byte before it needs one of its bits. */
final class BitReader {
    private static final byte[] NOTHING = {};

    private byte[] input = NOTHING;
    private int next;
    private int end;
    private long held;
    private int heldCount;

    void supply(byte[] bytes, int offset, int length) {
        input = bytes;
        next = offset;
        end = offset + length;
    }

    /** In the array that was supplied last. */
    int position() {
        return next;
    }

    /** Whether that many bits, at most 32, are there to look at. If not, all the input has been taken. */
    boolean has(int count) {
        for (; heldCount < count; heldCount += Byte.SIZE) {
            if (next == end) return false;
            held |= (long) (input[next++] & 0xFF) << heldCount;
        }
        return true;
    }

    /** At least the next 16 bits, with zeros beyond the input. It takes no byte. */
    int peek() {
        long bits = held;
        if (next < end) bits |= (long) (input[next] & 0xFF) << heldCount;
        if (next + 1 < end) bits |= (long) (input[next + 1] & 0xFF) << (heldCount + Byte.SIZE);
        return (int) bits;
    }

    int take(int count) {
        int bits = (int) (held & ((1L << count) - 1));
        held >>>= count;
        heldCount -= count;
        return bits;
    }

    void skipToByte() {
        take(heldCount % Byte.SIZE);
    }
}
