package io.warpfuse.compiler.toolchain;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The threads on which native compilers and linkers run: as many as have ever been busy at once, kept for good.
 *
 * <p>glibc deals its arenas out to new threads in turn, eight for each core, and an arena keeps up to 64 MiB of what was
 * freed at its top, which {@link NativeHeap#trim} does not reach. With a new thread for each build, all would fill.
 */
public final class LibraryThreads {
    private static final LibraryThreads SHARED = new LibraryThreads();

    // With no queue and no bound, a call that never returns holds up no other.
    private final Executor threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            Long.MAX_VALUE,
            TimeUnit.NANOSECONDS,
            new SynchronousQueue<>(),
            LibraryThreads::create);

    LibraryThreads() {}

    /** Does work on one of the process's threads, and waits as {@link CompileThread#await} does. */
    public static <T> T call(Supplier<T> work) {
        return SHARED.run(work);
    }

    <T> T run(Supplier<T> work) {
        return CompileThread.await(CompletableFuture.supplyAsync(work, threads));
    }

    // Up to Java 23, a thread otherwise holds the class loader of every method on its creator's stack.
    @SuppressWarnings("removal")
    static Thread create(Runnable work) {
        return AccessController.doPrivileged((PrivilegedAction<Thread>) () -> new CompileThread(work));
    }
}
