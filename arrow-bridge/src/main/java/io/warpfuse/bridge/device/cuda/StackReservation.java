package io.warpfuse.bridge.device.cuda;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.MemoryPool;
import jcuda.driver.CUlimit;
import jcuda.driver.JCudaDriver;

/**
 * The device memory that the driver sets aside for stacks: the context's limit, for every thread that the GPU could
 * run at once. A launch would raise the limit unseen, so it is raised here first, and the cost counts against the cap.
 */
final class StackReservation {

    private final Context context;
    private final MemoryPool pool;
    private final int ordinal;
    private final long cap;
    private volatile long bytes;
    /** What we last set the context's limit to. */
    private long limit;

    /** The context's limit before we raised it. */
    private long original;

    StackReservation(Context context, MemoryPool pool, int ordinal, long cap) {
        this.context = context;
        this.pool = pool;
        this.ordinal = ordinal;
        this.cap = cap;
    }

    /** What has been counted. The stacks that the context had already are not ours. */
    long bytes() {
        return bytes;
    }

    /** Lowers the context's limit to what open kernels claim, unless somebody else has changed it since we raised it. */
    void release() {
        if (bytes == 0) return;
        synchronized (StackClaim.LOCK) {
            long needed = Math.max(original, StackClaim.largest());
            if (needed >= limit || currentLimit() != limit) return;
            setLimit(needed);
            long kept = (long) ((double) bytes * (needed - original) / (limit - original));
            pool.correctAside(kept - bytes);
            bytes = kept;
            limit = needed;
        }
    }

    private long currentLimit() {
        long[] current = new long[1];
        context.call("cuCtxGetLimit", () -> JCudaDriver.cuCtxGetLimit(current, CUlimit.CU_LIMIT_STACK_SIZE));
        return current[0];
    }

    private void setLimit(long bytesForAThread) {
        context.call("cuCtxSetLimit", () -> JCudaDriver.cuCtxSetLimit(CUlimit.CU_LIMIT_STACK_SIZE, bytesForAThread));
    }

    /** Returns by how much the GPU's used memory grew meanwhile. */
    long require(long bytesForAThread) {
        synchronized (StackClaim.LOCK) {
            return raise(bytesForAThread);
        }
    }

    private long raise(long bytesForAThread) {
        long current = currentLimit();
        if (current >= bytesForAThread) return 0;
        long expected = (bytesForAThread - current) * Driver.residentThreads(ordinal);
        // One kernel's stacks must not leave all the others without heaps.
        if (bytes + expected > cap / 4 * 3) {
            throw new DeviceException("stacks of " + bytesForAThread + " bytes a thread need " + (bytes + expected)
                    + " bytes of device memory, which would pass its cap of " + cap
                    + " or leave less than a quarter of it");
        }
        pool.setAside(expected);
        long counted = 0;
        try {
            long before = context.usedBytes();
            setLimit(bytesForAThread);
            if (bytes == 0) original = current;
            limit = bytesForAThread;
            long measured = context.usedBytes() - before;
            // The driver tells only of the whole GPU, so a figure far from the expected one is another's doing.
            counted = Math.abs(measured - expected) <= expected / 4 ? measured : expected;
            return measured;
        } finally {
            pool.correctAside(counted - expected);
            bytes += counted;
        }
    }
}
