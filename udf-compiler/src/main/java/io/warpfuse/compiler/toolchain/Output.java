package io.warpfuse.compiler.toolchain;

import java.util.Map;

/**
 * The result of a compile or link that succeeded.
 *
 * @param log warnings, and what was asked for with a verbose option
 * @param loweredNames the mangled name of each name expression, in the order given
 */
public record Output(Code code, String log, Map<String, String> loweredNames) {
    public Output(Code code, String log) {
        this(code, log, Map.of());
    }
}
