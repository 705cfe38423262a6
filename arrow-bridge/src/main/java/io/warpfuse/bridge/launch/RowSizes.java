package io.warpfuse.bridge.launch;

import io.warpfuse.bridge.policy.Policy;
import java.util.concurrent.atomic.AtomicInteger;

/** What one program's launches have needed, so that a new task need not learn it again. */
public final class RowSizes {
    private final AtomicInteger tasks = new AtomicInteger();
    private final AtomicInteger mostTasks = new AtomicInteger(1);

    /** The heap that nearly all rows fit in. */
    private volatile int heapBytes = 2048;

    private volatile int outputBytes = 32;
    private volatile int insufficientStack;

    /** Batches that were long waited for, less the others. */
    private final AtomicInteger longWaits = new AtomicInteger();

    int heapBytes() {
        return heapBytes;
    }

    void needsHeap(int bytes) {
        heapBytes = Math.max(heapBytes, bytes);
    }

    /** The stack that has been too small for many rows, or 0. */
    int insufficientStack() {
        return insufficientStack;
    }

    void needsMoreStack(int bytes) {
        insufficientStack = Math.max(insufficientStack, bytes);
    }

    int outputBytes() {
        return outputBytes;
    }

    void sawOutput(long bytes, int rows) {
        outputBytes = (int) Math.min(Integer.MAX_VALUE, bytes / Math.max(1, rows) + 1);
    }

    void sawWait(long nanoseconds, int rows) {
        if (keepsTasksWaiting() || rows < Policy.ENOUGH_ROWS) return;
        int change = Policy.isLongWait(nanoseconds, rows) ? 1 : -1;
        longWaits.updateAndGet(count -> Math.max(0, count + change));
    }

    /** Whether its rows are worth putting in {@link RowOrder}. That stays so, since it shortens the waits. */
    boolean keepsTasksWaiting() {
        return Policy.areEnoughLongWaits(longWaits.get(), expectedTasks());
    }

    void taskBegan() {
        mostTasks.accumulateAndGet(tasks.incrementAndGet(), Math::max);
    }

    void taskEnded() {
        tasks.decrementAndGet();
    }

    /** How many have run it at once. The first task of a stage must leave room for the others. */
    int expectedTasks() {
        return mostTasks.get();
    }
}
