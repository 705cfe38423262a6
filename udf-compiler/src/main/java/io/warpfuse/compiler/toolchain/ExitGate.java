package io.warpfuse.compiler.toolchain;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the process's exit from destroying a vendor's library under a thread that is inside it.
 *
 * <p>The JVM ends by calling C's {@code exit}, which runs every library's static destructors while threads in native
 * code run on. So all work in those libraries passes this gate, which a shutdown hook closes. The hook gives work
 * that is under way a moment to end. A build can take minutes and cannot be stopped, so if any is left the process
 * ends without the destructors, with the status that it would have had.
 */
public final class ExitGate {
    /** Why work is refused. */
    public static final String CLOSED = "the JVM is shutting down";

    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final Duration POLL = Duration.ofMillis(2);

    private static final AtomicInteger INSIDE = new AtomicInteger();
    private static volatile boolean closed;

    static {
        Thread hook = LibraryThreads.create(ExitGate::close);
        hook.setName("warpfuse-exit");
        try {
            Runtime.getRuntime().addShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            closed = true;
        }
    }

    private ExitGate() {}

    public static boolean isOpen() {
        return !closed;
    }

    /** If true, the libraries stay whole until {@link #leave}, which any thread may call. */
    public static boolean tryEnter() {
        // Counted first: either the hook sees this entry, or this entry sees that the hook has run.
        INSIDE.incrementAndGet();
        if (closed) {
            leave();
            return false;
        }
        return true;
    }

    public static void leave() {
        INSIDE.decrementAndGet();
    }

    private static void close() {
        closed = true;
        for (long start = System.nanoTime(); INSIDE.get() > 0; LockSupport.parkNanos(POLL.toNanos())) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                skipDestructors();
                return;
            }
        }
    }

    /** Exit handlers run last first: C's streams are flushed, and then {@code _exit} gets the status from glibc. */
    private static void skipDestructors() {
        NativeLibrary c = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME);
        c.getFunction("on_exit").invokeInt(new Object[] {c.getFunction("_exit"), null});
        c.getFunction("__cxa_atexit").invokeInt(new Object[] {c.getFunction("fflush"), null, null});
    }
}
