package io.warpfuse.bridge.device.cuda;

import io.warpfuse.bridge.device.DeviceException;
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

    // After any of these, every call in the process fails. 214 is an uncorrectable memory error.
    private static final Set<Integer> RUINOUS = Set.of(214, 700, 702, 710, 714, 715, 716, 717, 718, 719);

    private final CUdevice device;
    private final CUcontext handle = new CUcontext();
    private final AtomicInteger holders = new AtomicInteger(1);
    private volatile @Nullable String ruin;

    Context(int ordinal) {
        device = Driver.device(ordinal);
        Driver.check(JCudaDriver.cuDevicePrimaryCtxRetain(handle, device), "cuDevicePrimaryCtxRetain");
    }

    boolean usable() {
        return ruin == null;
    }

    void requireUsable() {
        if (ruin != null) {
            throw new DeviceException("the GPU cannot be used by this process since " + ruin);
        }
    }

    /** Makes the context current on this thread. */
    void enter() {
        requireUsable();
        check(JCudaDriver.cuCtxSetCurrent(handle), "cuCtxSetCurrent");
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
            enter();
            check(JCudaDriver.cuStreamSynchronize(stream), "cuStreamSynchronize");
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
            enter();
            int result = create.getAsInt();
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
            enter();
            check(destroy.getAsInt(), call);
        } catch (DeviceException e) {
            LOG.debug("Left to the driver: {}", e.getMessage());
        } finally {
            release();
        }
    }

    void release() {
        if (holders.decrementAndGet() == 0) {
            int result = JCudaDriver.cuDevicePrimaryCtxRelease(device);
            LOG.debug("cuDevicePrimaryCtxRelease returned {}", result);
        }
    }
}
