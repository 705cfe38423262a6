package io.warpfuse.compiler.abi;

import java.time.Duration;

/** Past one of these, a row or a whole function is left to the JVM. */
public final class Limits {
    /** The largest heap that a row gets. What it has given back does not count. */
    public static final int ROW_HEAP_BYTES = 8 << 20;

    /** Turns of loops, recursive calls and copied words, for one row of the costliest function. */
    public static final int ROW_STEPS = 1 << 28;

    /** Nested calls of a recursive program, after inlining. Those that do not check the stack do not count. */
    public static final int CALL_DEPTH = 300;

    /** How many calls running can go without that check. */
    public static final int UNCHECKED_FRAMES = 2;

    /** The heap image: captured objects, statics and constants. */
    public static final int IMAGE_BYTES = 512 << 20;

    /** IR instructions after optimization. Each takes NVIDIA's compiler about a millisecond of one core. */
    public static final int PROGRAM_SIZE = 500_000;

    /** Fragments, linked kernels and stored programs that one device keeps on the JVM's heap. */
    public static final long CACHE_BYTES =
            Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 16);

    /** For Warpfuse's own passes, and again for the compiler and linker. */
    public static final Duration COMPILE_TIME = Duration.ofMinutes(2);

    private Limits() {}
}
