package io.warpfuse.bridge.device.cuda;

import com.sun.jna.Native;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.DeviceUsage;
import io.warpfuse.bridge.device.Memory;
import io.warpfuse.bridge.device.MemoryPool;
import io.warpfuse.compiler.toolchain.Code;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUlimit;
import jcuda.driver.JCudaDriver;

/**
 * One NVIDIA GPU: its memory, streams and modules. Needs the driver and no other CUDA library. Safe for many
 * threads. Every failure is a {@link DeviceException}.
 */
public final class Gpu implements AutoCloseable {
    private static final int PINNED_FLAGS =
            JCudaDriver.CU_MEMHOSTALLOC_PORTABLE | JCudaDriver.CU_MEMHOSTALLOC_DEVICEMAP;

    private final GpuDescription description;
    private final Context context;
    private final MemoryPool hostMemory;
    private final MemoryPool deviceMemory;
    private final StreamPool streams;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Gpu(DeviceOptions options) {
        description = Driver.describe(options.ordinal());
        context = new Context(options.ordinal());
        hostMemory = new MemoryPool("pinned", options.hostBytes(), this::pin);
        deviceMemory = new MemoryPool("device", options.deviceBytes(), this::allocate);
        streams = new StreamPool(context, () -> hostMemory.allocate(Integer.BYTES));
    }

    /** Uses the options' ordinal and caps. */
    public static Gpu open(DeviceOptions options) {
        return new Gpu(options);
    }

    public GpuDescription description() {
        return description;
    }

    /** False once an error has ruined the context for this process. */
    public boolean usable() {
        return context.usable();
    }

    /** Pinned memory, which kernels can use at the same address. */
    public Memory allocateHost(long bytes) {
        return hostMemory.allocate(bytes);
    }

    public Memory allocateDevice(long bytes) {
        return deviceMemory.allocate(bytes);
    }

    public GpuStream openStream() {
        return new GpuStream(context, streams);
    }

    /** Loads PTX, a cubin or a fatbin. */
    public GpuModule load(Code code) {
        return new GpuModule(context, code);
    }

    /** Gives each thread at least this much stack. The driver sets it aside for every thread that could run. */
    synchronized void requireStack(long bytes) {
        context.enter();
        long[] limit = new long[1];
        context.check(JCudaDriver.cuCtxGetLimit(limit, CUlimit.CU_LIMIT_STACK_SIZE), "cuCtxGetLimit");
        if (limit[0] < bytes) {
            context.check(JCudaDriver.cuCtxSetLimit(CUlimit.CU_LIMIT_STACK_SIZE, bytes), "cuCtxSetLimit");
        }
    }

    DeviceUsage usage(DeviceUsage.Modules modules) {
        return new DeviceUsage(hostMemory.usage(), deviceMemory.usage(), streams.taken(), modules, usedBytes());
    }

    private long usedBytes() {
        long[] free = new long[1];
        long[] total = new long[1];
        try {
            context.enter();
            context.check(JCudaDriver.cuMemGetInfo(free, total), "cuMemGetInfo");
            return total[0] - free[0];
        } catch (DeviceException unusable) {
            return 0;
        }
    }

    /** Memory, streams and modules that are still open stay valid until they are closed. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            streams.close();
            hostMemory.close();
            deviceMemory.close();
            context.release();
        }
    }

    // With unified addressing, which every 64-bit driver has, a mapped block has one address on both sides.
    private Optional<Memory> pin(long bytes) {
        if (bytes > Integer.MAX_VALUE) {
            throw new DeviceException("a block of pinned memory must be under 2 GiB, not " + bytes + " bytes");
        }
        Pointer block = new Pointer();
        if (!context.tryCreate("cuMemHostAlloc", () -> JCudaDriver.cuMemHostAlloc(block, bytes, PINNED_FLAGS))) {
            return Optional.empty();
        }
        // JCuda gives this block as a direct buffer, and keeps no address.
        long address = com.sun.jna.Pointer.nativeValue(Native.getDirectBufferPointer(block.getByteBuffer()));
        return Optional.of(new MemoryPool.Block(
                address, bytes, () -> context.destroy("cuMemFreeHost", () -> JCudaDriver.cuMemFreeHost(block))));
    }

    private Optional<Memory> allocate(long bytes) {
        DevicePointer block = new DevicePointer();
        if (!context.tryCreate("cuMemAlloc", () -> JCudaDriver.cuMemAlloc(block, bytes))) {
            return Optional.empty();
        }
        return Optional.of(new MemoryPool.Block(
                block.address(), bytes, () -> context.destroy("cuMemFree", () -> JCudaDriver.cuMemFree(block))));
    }

    /** JCuda shows an address only to subclasses. */
    private static final class DevicePointer extends CUdeviceptr {
        long address() {
            return getNativePointer();
        }
    }
}
