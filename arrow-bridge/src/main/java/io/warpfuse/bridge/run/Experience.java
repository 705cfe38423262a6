package io.warpfuse.bridge.run;

import io.warpfuse.compiler.abi.Limits;
import java.util.HashSet;
import java.util.Set;

/** What earlier batches of any task have taught about running one function, so that a new task need not relearn it. */
final class Experience {
    private static final int FIRST_HEAP_BYTES = 2048;

    /** Rare cold rows are worth a build once there have been this many. */
    private static final int COLD_ROWS_FOR_A_BUILD = 256;

    private final Set<String> reported = new HashSet<>();
    private volatile int heapBytes = FIRST_HEAP_BYTES;
    private volatile int outputBytesPerRow = 32;
    private long coldRows;
    private long coldRowsForALook = COLD_ROWS_FOR_A_BUILD;

    /** The heap that nearly all rows fit in. */
    int heapBytes() {
        return heapBytes;
    }

    void needsHeap(int bytes) {
        heapBytes = Math.min(Limits.ROW_HEAP_BYTES, Math.max(heapBytes, bytes));
    }

    int outputBytesPerRow() {
        return outputBytesPerRow;
    }

    void sawOutput(long bytes, int rows) {
        outputBytesPerRow = (int) Math.min(Integer.MAX_VALUE, bytes / Math.max(1, rows) + 1);
    }

    /** Counts cold rows, and says when enough have passed to look at some. Each look makes the next wait longer. */
    synchronized boolean isTimeToLook(int moreColdRows) {
        coldRows += moreColdRows;
        if (coldRows < coldRowsForALook) return false;
        coldRows = 0;
        coldRowsForALook *= 4;
        return true;
    }

    /** True the first time for each reason, so that a thousand tasks log it once. */
    synchronized boolean isNews(String reason) {
        return reported.size() < 32 && reported.add(reason);
    }
}
