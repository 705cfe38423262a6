package io.warpfuse.compiler.intrinsic.jdk;

import java.util.Arrays;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/**
 * One stream of RFC 1950 or 1951, which each call takes exactly as far as zlib's {@code inflate} does: until it needs a bit
 * that is not there, or has a byte for which there is no room. It throws no later than zlib fails, but not in its words.
 */
final class Inflation {
    private static final int WINDOW = 1 << 15;
    private static final int DEFLATE = 8;
    private static final int NEEDS_DICTIONARY = 0x20;

    // Not an enum: a kernel switches on a number without reading two objects.
    private static final int HEADER = 0;
    private static final int BLOCK = 1;
    private static final int STORED_LENGTH = 2;
    private static final int STORED = 3;
    private static final int CODES = 4;
    private static final int SYMBOL = 5;
    private static final int LITERAL = 6;
    private static final int LENGTH = 7;
    private static final int DISTANCE_SYMBOL = 8;
    private static final int DISTANCE = 9;
    private static final int MATCH = 10;
    private static final int TRAILER = 11;
    private static final int DONE = 12;

    private final boolean isWrapped;
    private final BitReader bits = new BitReader();
    private int state;
    private boolean isLastBlock;
    private @Nullable BlockCodes description;
    private BlockCodes.Pair codes = BlockCodes.FIXED;
    private int symbol;
    private int length;
    private int distance;
    private int checksum = 1;

    /** What earlier calls wrote, as a ring. It starts empty, since most streams take one call. */
    private byte[] window = {};

    private long earlier;
    private byte[] output = window;
    private int start;
    private int next;
    private int end;
    private int summed;
    private int consumed;

    Inflation(boolean isWrapped) {
        this.isWrapped = isWrapped;
        state = isWrapped ? HEADER : BLOCK;
    }

    void inflate(byte[] input, int from, int available, byte[] target, int to, int room) throws DataFormatException {
        bits.supply(input, from, available);
        output = target;
        start = to;
        next = to;
        summed = to;
        end = to + room;
        // The rows of a warp stay in step if each stage has one place, and one way out.
        for (boolean advances = true; advances; ) {
            if (state == HEADER) advances = bits.has(16) && readHeader();
            if (state == BLOCK) advances = isLastBlock ? align(TRAILER) : bits.has(3) && beginBlock();
            if (state == STORED_LENGTH) advances = bits.has(32) && readStoredLength();
            if (state == STORED) advances = copyStored();
            if (state == CODES) advances = readCodes();
            while (advances && state >= SYMBOL && state <= MATCH) advances = readSymbols();
            if (state == TRAILER) advances = isWrapped ? bits.has(32) && readTrailer() : goTo(DONE);
            advances &= state != DONE;
        }
        consumed = bits.position() - from;
        sum();
        if (state != DONE) remember();
    }

    boolean isWrapped() {
        return isWrapped;
    }

    /** By the last call. */
    int consumed() {
        return consumed;
    }

    int produced() {
        return next - start;
    }

    boolean isFinished() {
        return state == DONE;
    }

    int checksum() {
        return checksum;
    }

    /** Takes a literal or a match, or what is left of one. Like each stage, it returns whether it got to its end. */
    private boolean readSymbols() throws DataFormatException {
        boolean advances = state != SYMBOL || readSymbol();
        if (state == LITERAL) advances = next < end && writeLiteral();
        if (state == LENGTH) advances = readLength();
        if (state == DISTANCE_SYMBOL) advances = readDistanceSymbol();
        if (state == DISTANCE) advances = readDistance();
        if (state == MATCH) advances = copyMatch();
        return advances;
    }

    private boolean goTo(int following) {
        state = following;
        return true;
    }

    private boolean align(int following) {
        bits.skipToByte();
        return goTo(following);
    }

    private static void require(boolean condition, String what) throws DataFormatException {
        if (!condition) throw new DataFormatException(what);
    }

    private boolean readHeader() throws DataFormatException {
        int method = bits.take(8);
        int flags = bits.take(8);
        require((method << 8 | flags) % 31 == 0 && (method & 15) == DEFLATE && method >> 4 <= 7, "a bad header");
        require((flags & NEEDS_DICTIONARY) == 0, "a preset dictionary");
        return goTo(BLOCK);
    }

    private boolean beginBlock() throws DataFormatException {
        isLastBlock = bits.take(1) == 1;
        int type = bits.take(2);
        require(type < 3, "a bad type of block");
        codes = BlockCodes.FIXED;
        return type == 0 ? align(STORED_LENGTH) : goTo(type == 1 ? SYMBOL : CODES);
    }

    private boolean readStoredLength() throws DataFormatException {
        length = bits.take(16);
        require((length ^ bits.take(16)) == 0xFFFF, "a bad stored length");
        return goTo(STORED);
    }

    private boolean copyStored() {
        for (; length > 0; length--) {
            if (next == end || !bits.has(8)) return false;
            output[next++] = (byte) bits.take(8);
        }
        return goTo(BLOCK);
    }

    private boolean readCodes() throws DataFormatException {
        if (description == null) {
            if (!bits.has(14)) return false;
            description = new BlockCodes(bits);
        }
        BlockCodes.Pair read = description.read(bits);
        if (read == null) return false;
        codes = read;
        description = null;
        return goTo(SYMBOL);
    }

    private boolean readSymbol() throws DataFormatException {
        symbol = codes.literals().decode(bits);
        if (symbol == HuffmanCode.NEEDS_INPUT) return false;
        require(symbol < 286, "a bad length");
        return goTo(symbol < BlockCodes.END_OF_BLOCK ? LITERAL : symbol == BlockCodes.END_OF_BLOCK ? BLOCK : LENGTH);
    }

    private boolean writeLiteral() {
        output[next++] = (byte) symbol;
        return goTo(SYMBOL);
    }

    /** After the first eight, each four symbols have one more extra bit. The last stands for the longest match. */
    private boolean readLength() {
        int index = symbol - 257;
        int extra = index < 8 || index == 28 ? 0 : (index >> 2) - 1;
        if (!bits.has(extra)) return false;
        length = index == 28 ? 258 : 3 + (index < 8 ? index : (4 + (index & 3)) << extra) + bits.take(extra);
        return goTo(DISTANCE_SYMBOL);
    }

    private boolean readDistanceSymbol() throws DataFormatException {
        symbol = codes.distances().decode(bits);
        require(symbol < 30, "a bad distance");
        return symbol != HuffmanCode.NEEDS_INPUT && goTo(DISTANCE);
    }

    /** After the first four, each two symbols have one more extra bit. */
    private boolean readDistance() throws DataFormatException {
        int extra = symbol < 4 ? 0 : (symbol >> 1) - 1;
        if (!bits.has(extra)) return false;
        distance = 1 + (symbol < 4 ? symbol : (2 + (symbol & 1)) << extra) + bits.take(extra);
        require(distance <= earlier + produced(), "a distance beyond the start");
        return goTo(MATCH);
    }

    private boolean copyMatch() {
        int count = Math.min(length, end - next);
        byte[] target = output;
        int to = next;
        int from = to - distance;
        int last = to + count;
        while (from < start && to < last) target[to++] = window[((int) earlier + from++ - start) & (window.length - 1)];
        while (to < last) target[to++] = target[from++];
        next = to;
        length -= count;
        return length == 0 && goTo(SYMBOL);
    }

    private boolean readTrailer() throws DataFormatException {
        sum();
        require(Integer.reverseBytes(bits.take(32)) == checksum, "a bad checksum");
        return goTo(DONE);
    }

    private void sum() {
        if (isWrapped) checksum = Checksums.adler(checksum, output, summed, next - summed);
        summed = next;
    }

    /** The ring wraps only once it has its full size, so growing it moves nothing. */
    private void remember() {
        long needed = Math.min(earlier + produced(), WINDOW);
        if (window.length < needed) window = Arrays.copyOf(window, Integer.highestOneBit((int) (2 * needed - 1)));
        for (int index = start; index < next; index++) window[(int) earlier++ & (window.length - 1)] = output[index];
    }
}
