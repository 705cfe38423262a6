package io.warpfuse.compiler.toolchain;

import static org.junit.jupiter.api.Assumptions.abort;

import java.util.function.Function;

/** The real libraries that the build fetched, and sources to put through them. */
public final class Libraries {
    public static final String FOLDERS = System.getProperty("warpfuse.cuda.libraryPath", "");
    public static final LibraryPath PATH = LibraryPath.parse(FOLDERS);

    private Libraries() {}

    /** For a library that Maven cannot fetch: skips the test without it, except in CI. */
    public static <T> T optional(Function<LibraryPath, T> load) {
        try {
            return load.apply(PATH);
        } catch (ToolchainException e) {
            if (Boolean.getBoolean("warpfuse.requireLibraries")) {
                throw e;
            }
            return abort(e.getMessage());
        }
    }

    /** A row function whose result is a C++ expression over {@code input}. */
    public static String row(String expression) {
        return """
                #include "launch.cuh"
                WF_DEVICE RowResult wf_row(RowInput input) { return {(u64)(%s), 0, 0, VALUE}; }
                """.formatted(expression);
    }
}
