package io.warpfuse.compiler.toolchain;

import java.util.Arrays;

/**
 * What a compiler or a linker made. The array is shared, and never changed.
 *
 * @param name what diagnostics and fatbin entries call it
 */
@SuppressWarnings("ArrayRecordComponent")
public record Code(String name, byte[] bytes) {
    public CodeFormat format() {
        return CodeFormat.of(bytes);
    }

    /** The bytes as NVIDIA's libraries take them: PTX must end in a zero. */
    public byte[] terminated() {
        return format() == CodeFormat.PTX && bytes[bytes.length - 1] != 0
                ? Arrays.copyOf(bytes, bytes.length + 1)
                : bytes;
    }
}
