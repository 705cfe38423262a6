package io.warpfuse.compiler.toolchain.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.ToolchainException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Function;

/** Reads little-endian files whose offsets cannot be trusted. */
final class Binary {
    private Binary() {}

    static <T> T parse(Code code, Function<ByteBuffer, T> parser) {
        try {
            return parser.apply(ByteBuffer.wrap(code.bytes()).order(ByteOrder.LITTLE_ENDIAN));
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            throw new ToolchainException(code.name() + " is a truncated or damaged " + code.format(), e);
        }
    }

    static ByteBuffer slice(ByteBuffer bytes, long offset, long size) {
        return bytes.slice(Math.toIntExact(offset), Math.toIntExact(size)).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The text from an offset up to the next zero. */
    static String text(ByteBuffer bytes, int offset) {
        int end = offset;
        while (bytes.get(end) != 0) {
            end++;
        }
        return UTF_8.decode(bytes.slice(offset, end - offset)).toString();
    }
}
