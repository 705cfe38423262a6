package io.warpfuse.compiler.intrinsic.jdk;

import java.util.Arrays;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/** Reads the two codes that a block describes in its header, over as many calls as the input comes in. */
final class BlockCodes {
    static final int END_OF_BLOCK = 256;

    record Pair(HuffmanCode literals, HuffmanCode distances) {}

    static final Pair FIXED = fixed();

    private static final int MOST_LITERALS = 286;
    private static final int MOST_DISTANCES = 30;
    private static final int FIRST_REPEAT = 16;

    /** The order in which the lengths of the lengths' own code come. */
    private static final byte[] ORDER = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};

    private final int literalCount;
    private final int orderCount;
    private final byte[] lengths;
    private @Nullable HuffmanCode lengthCode;
    private int filled;

    /** One that has been decoded, and waits for its extra bits. */
    private int symbol = HuffmanCode.NEEDS_INPUT;

    /** Takes the header's first 14 bits. */
    BlockCodes(BitReader bits) throws DataFormatException {
        literalCount = bits.take(5) + 257;
        int distanceCount = bits.take(5) + 1;
        orderCount = bits.take(4) + 4;
        if (literalCount > MOST_LITERALS || distanceCount > MOST_DISTANCES)
            throw new DataFormatException("too many symbols");
        lengths = new byte[literalCount + distanceCount];
    }

    private static Pair fixed() {
        byte[] lengths = new byte[288 + 32];
        Arrays.fill(lengths, 0, 288, (byte) 8);
        Arrays.fill(lengths, 144, 256, (byte) 9);
        Arrays.fill(lengths, 256, 280, (byte) 7);
        Arrays.fill(lengths, 288, 320, (byte) 5);
        try {
            return pairOf(lengths, 288);
        } catch (DataFormatException e) {
            throw new AssertionError(e);
        }
    }

    private static Pair pairOf(byte[] lengths, int literalCount) throws DataFormatException {
        if (lengths[END_OF_BLOCK] == 0) throw new DataFormatException("a block with no end");
        return new Pair(
                new HuffmanCode(lengths, 0, literalCount, true),
                new HuffmanCode(lengths, literalCount, lengths.length - literalCount, true));
    }

    /** Null until there has been enough input. */
    @Nullable
    Pair read(BitReader bits) throws DataFormatException {
        if (lengthCode == null) {
            while (filled < orderCount && bits.has(3)) lengths[ORDER[filled++]] = (byte) bits.take(3);
            if (filled < orderCount) return null;
            lengthCode = new HuffmanCode(lengths, 0, ORDER.length, false);
            filled = 0;
        }
        while (filled < lengths.length) {
            if (symbol == HuffmanCode.NEEDS_INPUT) symbol = lengthCode.decode(bits);
            if (symbol == HuffmanCode.NEEDS_INPUT) return null;
            if (symbol < FIRST_REPEAT) lengths[filled++] = (byte) symbol;
            else if (!repeat(bits)) return null;
            symbol = HuffmanCode.NEEDS_INPUT;
        }
        return pairOf(lengths, literalCount);
    }

    /** The first kind repeats the last length, and the others zero. */
    private boolean repeat(BitReader bits) throws DataFormatException {
        int kind = symbol - FIRST_REPEAT;
        int extra = kind == 2 ? 7 : kind + 2;
        if (!bits.has(extra)) return false;
        int count = bits.take(extra) + (kind == 2 ? 11 : 3);
        if (count > lengths.length - filled || (kind == 0 && filled == 0))
            throw new DataFormatException("a bad repeat");
        byte length = kind == 0 ? lengths[filled - 1] : 0;
        for (; count > 0; count--) lengths[filled++] = length;
        return true;
    }
}
