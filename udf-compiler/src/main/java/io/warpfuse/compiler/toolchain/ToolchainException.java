package io.warpfuse.compiler.toolchain;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** A missing library, or a failed compile or link. The message is one line; {@link #log} has all the tool said. */
public final class ToolchainException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private static final Pattern ERROR_LINE = Pattern.compile("(?i)\\b(error|fatal|undefined)\\b");

    private final String log;

    public ToolchainException(String message) {
        this(message, "");
    }

    /** Quotes the log's first error after {@code what}. */
    public ToolchainException(String what, String log) {
        super(what + firstError(log).map(line -> ": " + line).orElse(""));
        this.log = log;
    }

    public ToolchainException(String message, Throwable cause) {
        super(message, cause);
        this.log = "";
    }

    public static ToolchainException tooSlow(Duration limit) {
        return new ToolchainException("compiling it takes more than " + limit.toSeconds() + " s");
    }

    /** The compiler's or linker's log; empty where no tool ran. */
    public String log() {
        return log;
    }

    private static Optional<String> firstError(String log) {
        return log.lines()
                .filter(ERROR_LINE.asPredicate())
                .findFirst()
                .or(() -> log.strip().lines().findFirst())
                .map(String::strip);
    }
}
