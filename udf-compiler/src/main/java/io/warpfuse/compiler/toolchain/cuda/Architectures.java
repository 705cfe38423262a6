package io.warpfuse.compiler.toolchain.cuda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.ToolchainException;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads which architecture code was compiled for. */
final class Architectures {
    private static final Pattern PTX_TARGET = Pattern.compile("(?m)^\\s*\\.target\\s+(\\w+)");

    // LTO-IR begins with a table of 16-bit tags and values. NVIDIA does not document it.
    private static final int TABLE_START_OFFSET = 12;
    private static final int TABLE_END_OFFSET = 16;
    private static final int TAG_ARCHITECTURE = 1;
    private static final int TAG_SPECIFIC_FEATURES = 32;

    private Architectures() {}

    static Architecture of(Code code) {
        return switch (code.format()) {
            case PTX -> ofPtx(code);
            case CUBIN -> Binary.parse(code, bytes -> new Cubin(bytes).architecture());
            case LTO_IR -> Binary.parse(code, bytes -> ofLtoIr(code, bytes));
            default -> throw new ToolchainException(code.name() + " is not PTX, a cubin or LTO-IR");
        };
    }

    private static Architecture ofPtx(Code code) {
        Matcher target = PTX_TARGET.matcher(new String(code.bytes(), ISO_8859_1));
        if (!target.find()) {
            throw unnamed(code);
        }
        return Architecture.parse(target.group(1));
    }

    private static Architecture ofLtoIr(Code code, ByteBuffer bytes) {
        int number = 0;
        boolean specific = false;
        for (int at = bytes.getChar(TABLE_START_OFFSET); at < bytes.getInt(TABLE_END_OFFSET); at += Integer.BYTES) {
            int value = bytes.getChar(at + Short.BYTES);
            if (bytes.getChar(at) == TAG_ARCHITECTURE) {
                number = value / 10;
            } else if (bytes.getChar(at) == TAG_SPECIFIC_FEATURES) {
                specific = value != 0;
            }
        }
        if (number == 0) {
            throw unnamed(code);
        }
        return new Architecture(number, specific ? "a" : "");
    }

    private static ToolchainException unnamed(Code code) {
        return new ToolchainException(code.name() + " does not name its architecture");
    }
}
