package io.warpfuse.bridge.device.host;

import com.sun.jna.Native;
import io.warpfuse.bridge.device.BuildStatistics;
import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.DeviceUsage;
import io.warpfuse.bridge.device.Kernel;
import io.warpfuse.bridge.device.Memory;
import io.warpfuse.bridge.device.MemoryPool;
import io.warpfuse.bridge.device.ModuleCache;
import io.warpfuse.bridge.device.Stream;
import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.cache.CacheStatistics;
import io.warpfuse.compiler.cache.CudaKernelCache;
import io.warpfuse.compiler.cache.DiskCache;
import io.warpfuse.compiler.cache.HostKernelCache;
import io.warpfuse.compiler.cache.KernelBinary;
import io.warpfuse.compiler.toolchain.LibraryPath;
import io.warpfuse.compiler.toolchain.ToolchainException;
import io.warpfuse.compiler.toolchain.cuda.Architecture;
import io.warpfuse.compiler.toolchain.cuda.KernelToolchain;
import io.warpfuse.compiler.toolchain.host.HostCompiler;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs kernels on the calling thread, built by the system's C++ compiler from the source that a GPU would run. */
public final class HostDevice implements Device {
    private static final Logger LOG = LoggerFactory.getLogger(HostDevice.class);

    private static final Architecture CUDA_ARCHITECTURE = new Architecture(90);
    private static final int LOADED_LIBRARIES = 128;
    private static final long CARD_BYTES = 12L << 30;
    private static final long ALIGNMENT = 64;

    private final HostKernelCache kernels;
    private final Optional<CudaKernelCache> cudaKernels;
    private final MemoryPool hostMemory;
    private final MemoryPool deviceMemory;
    private final ModuleCache<HostLibrary> libraries = new ModuleCache<>(LOADED_LIBRARIES, HostLibrary::close);
    private final AtomicInteger openStreams = new AtomicInteger();

    public HostDevice(DeviceOptions options) {
        Optional<DiskCache> disk = options.cacheFolder().flatMap(DiskCache::open);
        kernels = new HostKernelCache(HostCompiler.find(), disk);
        cudaKernels = options.alsoBuildCuda() ? findCuda(options, disk) : Optional.empty();
        hostMemory = new MemoryPool("host", options.hostBytes(), HostDevice::allocate);
        deviceMemory = new MemoryPool("device", options.deviceCap(CARD_BYTES), HostDevice::allocate);
    }

    private static Optional<CudaKernelCache> findCuda(DeviceOptions options, Optional<DiskCache> disk) {
        try {
            KernelToolchain toolchain = KernelToolchain.load(LibraryPath.parse(options.cudaLibraryPath()));
            return Optional.of(new CudaKernelCache(toolchain, CUDA_ARCHITECTURE, disk));
        } catch (ToolchainException e) {
            LOG.info("Kernels are built for the host only: {}", e.getMessage());
            return Optional.empty();
        }
    }

    private static Optional<Memory> allocate(long bytes) {
        long start = Native.malloc(bytes + ALIGNMENT);
        return start == 0
                ? Optional.empty()
                : Optional.of(new MemoryPool.Block((start + ALIGNMENT) & -ALIGNMENT, bytes, () -> Native.free(start)));
    }

    @Override
    public String name() {
        return "host back end";
    }

    @Override
    public boolean isGpu() {
        return false;
    }

    @Override
    public boolean usable() {
        return true;
    }

    @Override
    public Memory allocateHost(long bytes) {
        return hostMemory.allocate(bytes);
    }

    @Override
    public Memory allocateDevice(long bytes, long mostBytes) {
        return deviceMemory.allocate(bytes, mostBytes);
    }

    @Override
    public long deviceRoom() {
        return deviceMemory.room();
    }

    @Override
    public void trim() {
        deviceMemory.trim();
    }

    @Override
    public Stream openStream() {
        return new HostStream(openStreams);
    }

    @Override
    public Kernel kernel(String rowSource, Operator operator, boolean recursive) {
        return DeviceException.translate(() -> {
            KernelBinary binary = kernels.get(rowSource, operator);
            cudaKernels.ifPresent(cuda -> cuda.get(rowSource, operator));
            return new HostKernel(libraries.lease(
                    binary.key(), () -> HostLibrary.load(binary.output().code())));
        });
    }

    @Override
    public BuildStatistics statistics() {
        return new BuildStatistics(
                cudaKernels.map(CudaKernelCache::fragmentStatistics).orElse(CacheStatistics.NONE),
                cudaKernels.map(CudaKernelCache::linkStatistics).orElse(CacheStatistics.NONE),
                kernels.statistics());
    }

    @Override
    public DeviceUsage usage() {
        return new DeviceUsage(hostMemory.usage(), deviceMemory.usage(), openStreams.get(), libraries.usage(), 0);
    }

    @Override
    public void close() {
        libraries.close();
        hostMemory.close();
        deviceMemory.close();
    }
}
