package io.warpfuse.it.harness;

import java.util.ArrayList;
import java.util.List;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;

/** Collects the warnings and errors that Warpfuse logs in this JVM. */
public final class Warnings extends AbstractAppender implements AutoCloseable {
    private static final String LOGGER = "io.warpfuse";

    private final LoggerConfig logger =
            LoggerContext.getContext(false).getConfiguration().getLoggerConfig(LOGGER);
    private final List<String> messages = new ArrayList<>();

    private Warnings() {
        super("warnings", null, null, true, Property.EMPTY_ARRAY);
    }

    public static Warnings collect() {
        Warnings warnings = new Warnings();
        warnings.start();
        warnings.logger.addAppender(warnings, Level.WARN, null);
        return warnings;
    }

    @Override
    public synchronized void append(LogEvent event) {
        if (event.getLoggerName().startsWith(LOGGER)) {
            Throwable cause = event.getThrown();
            messages.add(event.getMessage().getFormattedMessage() + (cause == null ? "" : " (" + cause + ")"));
        }
    }

    /** Those since the last call. */
    public synchronized List<String> take() {
        List<String> taken = List.copyOf(messages);
        messages.clear();
        return taken;
    }

    @Override
    public void close() {
        logger.removeAppender(getName());
    }
}
