package io.warpfuse.compiler.pass;

import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Value;

/** Which uses of an object keep it within sight of the graph that has it. */
final class Escapes {
    private Escapes() {}

    /** Whether the instruction only looks at its input number {@code index}. */
    static boolean inspects(Value user, int index) {
        return switch (user.op()) {
            case GET_FIELD, HAS_CLASS, INSTANCE_OF -> true;
            case SAME -> user.input(1 - index).isConstant();
            default -> false;
        };
    }

    /** Whether the instruction stores into its input number {@code index}. */
    static boolean storesInto(Value user, int index) {
        return index == 0 && (user.op() == Op.PUT_FIELD || user.op() == Op.PUT_CACHE);
    }
}
