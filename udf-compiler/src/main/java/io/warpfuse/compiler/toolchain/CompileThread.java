package io.warpfuse.compiler.toolchain;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Native compilers recurse on their caller's stack, and overflowing it kills the JVM. This thread's is large. */
public final class CompileThread extends Thread {
    // Only address space, until it is touched.
    private static final long STACK_BYTES = 512L << 20;

    CompileThread(Runnable work) {
        super(null, work, "warpfuse-compile", STACK_BYTES, false);
        setDaemon(true);
        // The thread may outlive its task, and must not keep the task's classes alive.
        setContextClassLoader(CompileThread.class.getClassLoader());
    }

    /** Starts work on a new thread. */
    public static void execute(Runnable work) {
        new CompileThread(work).start();
    }

    /** The same with the caller's context class loader, for work that may load the user's classes. */
    public static void executeWithCallersLoader(Runnable work) {
        Thread thread = new CompileThread(work);
        thread.setContextClassLoader(currentThread().getContextClassLoader());
        thread.start();
    }

    /** Waits as {@link #await} does, but only so long. Returns whether the work is over, however it ended. */
    public static boolean endsWithin(Future<?> work, Duration limit) {
        try {
            work.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (ExecutionException | TimeoutException e) {
            return work.isDone();
        }
        return true;
    }

    private static ToolchainException interrupted(InterruptedException cause) {
        currentThread().interrupt();
        return new ToolchainException("interrupted while waiting for the compiler", cause);
    }

    /** An interrupt ends the wait and stays set; the work goes on, since others may want it. */
    public static <T> T await(Future<T> work) {
        try {
            return work.get();
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw new ToolchainException("the compiler failed: " + e.getMessage(), e);
        }
    }
}
