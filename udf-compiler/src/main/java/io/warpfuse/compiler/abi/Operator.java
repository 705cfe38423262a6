package io.warpfuse.compiler.abi;

/** The hand-written kernels that call a row function. Each source defines one entry point, {@link #ENTRY}. */
public enum Operator {
    FIXED_WIDTH("fixed_width.cu"),
    VARIABLE_WIDTH("variable_width.cu");

    public static final String ENTRY = "wf_operator";

    /** Threads in a block; {@code launch.cuh} has the same number. */
    public static final int BLOCK_THREADS = 128;

    private final String sourceName;

    Operator(String sourceName) {
        this.sourceName = sourceName;
    }

    public static Operator forResult(ColumnType result) {
        return result == ColumnType.BINARY ? VARIABLE_WIDTH : FIXED_WIDTH;
    }

    public String source() {
        return DeviceSources.read(sourceName);
    }
}
