package io.warpfuse.compiler.toolchain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.Arrays;
import java.util.function.ToIntBiFunction;

/** A result that a native library hands over in two calls: one for its size, one to copy it. Both return 0. */
public record NativeBytes(ToIntBiFunction<Pointer, long[]> size, ToIntBiFunction<Pointer, byte[]> copy) {
    /** Empty where the handle has no such result. */
    public byte[] read(Pointer handle) {
        long[] length = new long[1];
        if (size.applyAsInt(handle, length) != 0 || length[0] == 0) {
            return new byte[0];
        }
        // One more, in case a library leaves a text's final zero out of the size and writes it all the same.
        byte[] bytes = new byte[Math.toIntExact(length[0] + 1)];
        return Arrays.copyOf(bytes, copy.applyAsInt(handle, bytes) == 0 ? bytes.length - 1 : 0);
    }

    /** Up to the first zero. */
    public String readText(Pointer handle) {
        return Native.toString(read(handle), UTF_8);
    }
}
