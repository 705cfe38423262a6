package io.warpfuse.bridge.device.cuda;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The stack that one open kernel counts on for each thread. The context's limit is never lowered below it. */
final class StackClaim implements AutoCloseable {
    /** Those of all this process's devices, which can share a context. */
    private static final Set<StackClaim> OPEN = ConcurrentHashMap.newKeySet();

    private volatile long bytes;

    static long largest() {
        return OPEN.stream().mapToLong(StackClaim::bytes).max().orElse(0);
    }

    long bytes() {
        return bytes;
    }

    /** @throws io.warpfuse.bridge.device.DeviceException if there is no room, and the claim then stays as it was */
    void raise(Gpu gpu, long bytesForAThread) {
        synchronized (StackReservation.LOCK) {
            gpu.requireStack(bytesForAThread);
            bytes = Math.max(bytes, bytesForAThread);
            OPEN.add(this);
        }
    }

    @Override
    public void close() {
        OPEN.remove(this);
    }
}
