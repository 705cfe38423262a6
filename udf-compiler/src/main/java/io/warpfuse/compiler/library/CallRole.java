package io.warpfuse.compiler.library;

/** The kinds of remembered call. The JVM answers each once for each list of arguments, and kernels look that up. */
public enum CallRole {
    /** For other arguments, the method's own bytecode runs. */
    WITH_FALLBACK,
    /** For other arguments, the row bails out. */
    JVM_ONLY,
    /** Likewise, and the call initializes the class that is its first argument. */
    INITIALIZES_ARGUMENT
}
