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
    private final StackReservation stacks;
    private final StreamPool streams;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Gpu(DeviceOptions options) {
        description = Driver.describe(options.ordinal());
        long cap = options.deviceCap(description.memoryBytes());
        context = new Context(options.ordinal());
        hostMemory = new MemoryPool("pinned", options.hostBytes(), this::pin);
        deviceMemory = new MemoryPool("device", cap, this::allocate);
        stacks = new StackReservation(context, deviceMemory, options.ordinal(), cap);
        streams = new StreamPool(context, () -> hostMemory.allocate(Integer.BYTES));
    }

    /** Uses the options' ordinal and caps. */
    public static Gpu open(DeviceOptions options) {
        return new Gpu(options);
    }

    public GpuDescription description() {
        return description;
    }

    /** False once an error has ruined the context for this process, or the JVM is shutting down. */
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

    Memory allocateDevice(long bytes, long mostBytes) {
        return deviceMemory.allocate(bytes, mostBytes);
    }

    public GpuStream openStream() {
        return new GpuStream(context, streams);
    }

    /** Loads PTX, a cubin or a fatbin. */
    public GpuModule load(Code code) {
        return new GpuModule(context, code);
    }

    /**
     * Gives each thread at least this much stack, until a trim finds no claim on it. What the driver sets aside for that counts against the cap.
     *
     * @return by how much the GPU's used memory grew meanwhile
     */
    public long requireStack(long bytes) {
        return stacks.require(bytes);
    }

    long deviceRoom() {
        return deviceMemory.room();
    }

    synchronized void trim() {
        if (closed.get() || !usable()) return;
        deviceMemory.trim();
        stacks.release();
    }

    synchronized void trimStacks() {
        if (!closed.get() && usable()) stacks.release();
    }

    /** What stacks count against the cap on device memory. */
    public long stackBytes() {
        return stacks.bytes();
    }

    DeviceUsage usage(DeviceUsage.Modules modules) {
        return new DeviceUsage(hostMemory.usage(), deviceMemory.usage(), streams.taken(), modules, context.usedBytes());
    }

    /** Memory, streams and modules that are still open stay valid until they are closed. */
    @Override
    public synchronized void close() {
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
