package io.warpfuse.bridge.differential;

import io.warpfuse.compiler.abi.ColumnType;
import java.util.List;

/**
 * A program and its rows.
 *
 * @param source a class {@code Program}: a row function, and a supplier of all the state that a row could change
 */
record Trial(String family, long seed, String source, ColumnType result, List<Input> inputs) {
    /** Also its package. */
    String name() {
        return family + seed;
    }

    String className() {
        return name() + ".Program";
    }

    String compilationUnit() {
        return "package " + name() + "; " + source;
    }
}
