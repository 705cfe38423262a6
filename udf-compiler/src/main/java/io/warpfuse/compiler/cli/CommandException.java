package io.warpfuse.compiler.cli;

/** A command cannot go on. The message is the one line that the user sees. */
public final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CommandException(String message) {
        super(message);
    }
}
