package io.warpfuse.compiler.intrinsic.jdk;

import java.util.zip.DataFormatException;

/** A canonical code of RFC 1951, decoded a bit at a time: tables for more would cost a short stream more than they save. */
final class HuffmanCode {
    static final int NEEDS_INPUT = -1;

    private static final int LONGEST = 15;

    /** How many codes have each length. */
    private final short[] counts = new short[LONGEST + 1];

    /** In the order of their codes. */
    private final short[] symbols;

    private final int longest;

    /** zlib lets a code be incomplete only if it has no more than one symbol, of one bit. */
    HuffmanCode(byte[] lengths, int from, int count, boolean mayBeSingle) throws DataFormatException {
        for (int symbol = 0; symbol < count; symbol++) counts[lengths[from + symbol]]++;
        short[] starts = new short[LONGEST + 1];
        int unused = 1;
        int used = 0;
        int found = 0;
        for (int length = 1; length <= LONGEST; length++) {
            unused = 2 * unused - counts[length];
            if (unused < 0) throw new DataFormatException("too many codes");
            starts[length] = (short) used;
            used += counts[length];
            if (counts[length] > 0) found = length;
        }
        if (unused > 0 && !(mayBeSingle && found <= 1)) throw new DataFormatException("too few codes");
        longest = found;
        symbols = new short[used];
        for (int symbol = 0; symbol < count; symbol++) {
            int length = lengths[from + symbol];
            if (length > 0) symbols[starts[length]++] = (short) symbol;
        }
    }

    /** Takes a whole code and gives its symbol, or takes nothing and gives {@link #NEEDS_INPUT}. */
    int decode(BitReader bits) throws DataFormatException {
        int rank = 0;
        int shorter = 0;
        int ahead = bits.peek();
        int length = 1;
        for (; length <= longest; length++, ahead >>= 1) {
            rank = 2 * rank + (ahead & 1);
            int count = counts[length];
            if (rank < count) break;
            rank -= count;
            shorter += count;
        }
        if (!bits.has(Math.min(length, longest))) return NEEDS_INPUT;
        if (length > longest) throw new DataFormatException("no such code");
        bits.take(length);
        return symbols[shorter + rank];
    }
}
