package io.warpfuse.bridge.device.cuda;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;

/** The stack that one open kernel counts on for each thread. The context's limit is never lowered below it. */
final class StackClaim implements AutoCloseable {
    /** Over the limit and the claims. It is the primary context's, which all of this process's devices for one GPU share. */
    static final Object LOCK = new Object();

    private static final Set<StackClaim> OPEN = ConcurrentHashMap.newKeySet();

    private volatile long bytes;

    static long largest() {
        return OPEN.stream().mapToLong(StackClaim::bytes).max().orElse(0);
    }

    long bytes() {
        return bytes;
    }

    /** If the reservation throws for lack of room, the claim stays as it was. */
    void raise(long bytesForAThread, LongConsumer reservation) {
        synchronized (LOCK) {
            reservation.accept(bytesForAThread);
            bytes = Math.max(bytes, bytesForAThread);
            OPEN.add(this);
        }
    }

    @Override
    public void close() {
        OPEN.remove(this);
    }
}
