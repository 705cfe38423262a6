package io.warpfuse.compiler.ir;

/** How far through the compiler a graph is, which decides the operations that it may have. */
public enum Stage {
    TRANSLATED,
    /** Also while it is optimized, and until lowering has finished. */
    SPECIALIZED,
    LOWERED;

    boolean allows(Op op) {
        return switch (op) {
            case CALL_VIRTUAL, CALL_REMEMBERED, CALL_REFLECTED, REQUIRE_INITIALIZED -> this == TRANSLATED;
            case BOX -> this != LOWERED;
            case TICK,
                    BRIEF_TICK,
                    SETTLE_TICKS,
                    CHECK_DEPTH,
                    CHECK_STACK,
                    OPEN_REGION,
                    CLOSE_REGION,
                    LEAVE_REGION,
                    CROWDED_TOP,
                    KEEP,
                    COMPACT -> this == LOWERED;
            default -> true;
        };
    }
}
