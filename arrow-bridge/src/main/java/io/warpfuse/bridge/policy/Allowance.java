package io.warpfuse.bridge.policy;

/**
 * What may be spent, so far, on keeping one batch's results true.
 *
 * @param recomputes how often in all it may be computed again for a change
 * @param reads of fields, by the checks that follow user code
 */
public record Allowance(long recomputes, long reads) {
    public static final Allowance UNLIMITED = new Allowance(Long.MAX_VALUE, Long.MAX_VALUE);
}
