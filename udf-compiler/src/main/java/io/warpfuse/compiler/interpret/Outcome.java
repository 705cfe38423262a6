package io.warpfuse.compiler.interpret;

import io.warpfuse.compiler.abi.RowStatus;
import java.util.List;
import java.util.stream.Collectors;

/**
 * How an interpreted row ended.
 *
 * @param reason why it did not finish; it never holds the user's data
 * @param callPath where, innermost first
 */
public record Outcome(RowStatus status, String reason, List<String> callPath) {
    private static final int SHOWN_FRAMES = 12;

    /** The reason with its call path, for a log. */
    public String describe() {
        return reason
                + callPath.stream()
                        .limit(SHOWN_FRAMES)
                        .map(frame -> "\n\tat " + frame)
                        .collect(Collectors.joining());
    }
}
