package io.warpfuse.bridge.device.cuda;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.compiler.toolchain.ExitGate;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A GPU's primary context, which other libraries in the process share: it is retained and released, never reset.
 * Each block, stream and module holds it too, so closing the device cannot unmap memory that a task still writes.
 */
final class Context {
    private static final Logger LOG = LoggerFactory.getLogger(Context.class);

    // After any of these, every call in the process fails: those of which cuda.h says so, and an uncorrectable error
    // of memory (214) or of NVLink (220).
    private static final Set<Integer> RUINOUS =
            Set.of(214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911);

    private final CUdevice device;
    private final CUcontext handle = new CUcontext();
    private final AtomicInteger holders = new AtomicInteger(1);
    private volatile @Nullable String ruin;

    Context(int ordinal) {
        device = Driver.device(ordinal);
        Driver.call("cuDevicePrimaryCtxRetain", () -> JCudaDriver.cuDevicePrimaryCtxRetain(handle, device));
    }

    boolean usable() {
        return ruin == null && ExitGate.isOpen();
    }

    void requireUsable() {
        if (ruin != null) {
            throw new DeviceException("the GPU cannot be used by this process since " + ruin);
        }
    }

    /** Makes a driver call in this context, and checks its result. */
    void call(String name, IntSupplier call) {
        check(Driver.gated(() -> within(call)), name);
    }

    /**
     * Has the context current for the time of some calls, and returns their result. The thread is borrowed, and
     * another library may count on the context that it left there. The caller must be inside the {@link ExitGate}.
     */
    int within(IntSupplier calls) {
        requireUsable();
        check(JCudaDriver.cuCtxPushCurrent(handle), "cuCtxPushCurrent");
        try {
            return calls.getAsInt();
        } finally {
            JCudaDriver.cuCtxPopCurrent(new CUcontext());
        }
    }

    /** The GPU's used memory, over all processes; 0 where that is not known. */
    long usedBytes() {
        long[] free = new long[1];
        long[] total = new long[1];
        try {
            call("cuMemGetInfo", () -> JCudaDriver.cuMemGetInfo(free, total));
            return total[0] - free[0];
        } catch (DeviceException unusable) {
            return 0;
        }
    }

    void check(int result, String call) {
        if (result != CUresult.CUDA_SUCCESS) {
            String failure = Driver.failure(result, call);
            if (RUINOUS.contains(result)) {
                giveUp(failure);
            }
            throw new DeviceException(failure);
        }
    }

    /**
     * Waits for a stream after one of its calls has failed. If even that fails, its work could write to any block
     * that is handed out later, so the context is given up. Never throws.
     */
    void drain(CUstream stream) {
        try {
            check(within(() -> JCudaDriver.cuStreamSynchronize(stream)), "cuStreamSynchronize");
        } catch (DeviceException e) {
            giveUp(String.valueOf(e.getMessage()));
        }
    }

    // Logged here, since the call that finds out may be one whose failure nobody hears of.
    private synchronized void giveUp(String failure) {
        if (ruin == null) {
            ruin = failure;
            LOG.warn("This process cannot use the GPU any more, so UDFs run on the JVM: {}", failure);
        }
    }

    /** Makes something that holds the context until {@link #destroy}. False where there is no memory for it. */
    boolean tryCreate(String call, IntSupplier create) {
        if (holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            throw new DeviceException("the device is closed");
        }
        boolean created = false;
        try {
            int result = Driver.gated(() -> within(create));
            if (result != CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
                check(result, call);
                created = true;
            }
            return created;
        } finally {
            if (!created) {
                release();
            }
        }
    }

    void create(String call, IntSupplier create) {
        if (!tryCreate(call, create)) {
            check(CUresult.CUDA_ERROR_OUT_OF_MEMORY, call);
        }
    }

    /** Never throws: whoever is cleaning up could do nothing about it. */
    void destroy(String call, IntSupplier destroy) {
        try {
            call(call, destroy);
        } catch (DeviceException e) {
            LOG.debug("Left to the driver: {}", e.getMessage());
        } finally {
            release();
        }
    }

    void release() {
        if (holders.decrementAndGet() == 0) {
            try {
                Driver.call("cuDevicePrimaryCtxRelease", () -> JCudaDriver.cuDevicePrimaryCtxRelease(device));
            } catch (DeviceException e) {
                LOG.debug("Left to the driver: {}", e.getMessage());
            }
        }
    }
}
