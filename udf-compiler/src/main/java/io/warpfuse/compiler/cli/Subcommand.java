package io.warpfuse.compiler.cli;

import java.io.IOException;

/** One of {@code warpfuse}'s commands, with picocli's annotations. Other modules add theirs as services. */
public interface Subcommand {
    /** A failure is an exception with a one-line message. */
    void run(Terminal terminal) throws IOException, InterruptedException;
}
