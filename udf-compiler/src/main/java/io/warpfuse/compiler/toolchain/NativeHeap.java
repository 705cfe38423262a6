package io.warpfuse.compiler.toolchain;

import com.sun.jna.NativeLibrary;

/** The C library's heap, in which CUDA's compiler and linker work. */
public final class NativeHeap {
    private NativeHeap() {}

    /** glibc keeps what a thread has freed in that thread's arena, so each build would add to the resident memory. */
    public static void trim() {
        try {
            NativeLibrary.getProcess().getFunction("malloc_trim").invokeInt(new Object[] {0L});
        } catch (LinkageError notGlibc) {
            // Other allocators have no such call.
        }
    }
}
