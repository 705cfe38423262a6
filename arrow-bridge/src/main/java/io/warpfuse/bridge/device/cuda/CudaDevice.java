package io.warpfuse.bridge.device.cuda;

import io.warpfuse.bridge.device.BuildStatistics;
import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.DeviceUsage;
import io.warpfuse.bridge.device.Kernel;
import io.warpfuse.bridge.device.Memory;
import io.warpfuse.bridge.device.ModuleCache;
import io.warpfuse.bridge.device.Stream;
import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.cache.CacheStatistics;
import io.warpfuse.compiler.cache.CudaKernelCache;
import io.warpfuse.compiler.cache.DiskCache;
import io.warpfuse.compiler.cache.KernelBinary;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.LibraryPath;
import io.warpfuse.compiler.toolchain.cuda.KernelToolchain;
import io.warpfuse.compiler.toolchain.cuda.Linking;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A {@link Gpu} with the compilers and caches that turn row functions into its kernels. */
public final class CudaDevice implements Device {
    private static final Logger LOG = LoggerFactory.getLogger(CudaDevice.class);

    private static final int LOADED_MODULES = 128;

    private final Gpu gpu;
    private final CudaKernelCache kernels;
    private final Linking linking;
    private final ModuleCache<GpuFunction> modules =
            new ModuleCache<>(LOADED_MODULES, entry -> entry.module().close());

    private CudaDevice(Gpu gpu, CudaKernelCache kernels, Linking linking) {
        this.linking = linking;
        this.gpu = gpu;
        this.kernels = kernels;
    }

    /** Checks the cheapest things first: the driver, the GPU and the libraries, and only then makes a context. */
    public static CudaDevice open(DeviceOptions options) {
        return open(options, Linking.LINK_TIME);
    }

    public static CudaDevice open(DeviceOptions options, Linking linking) {
        GpuDescription description = Driver.describe(options.ordinal());
        KernelToolchain toolchain = KernelToolchain.load(
                LibraryPath.parse(options.cudaLibraryPath()),
                Optional.of(Driver.version()),
                Optional.of(description.architecture()),
                line -> LOG.info("CUDA libraries: {}", line));
        CudaKernelCache kernels = new CudaKernelCache(
                toolchain, description.architecture(), options.cacheFolder().flatMap(DiskCache::open));
        return new CudaDevice(Gpu.open(options), kernels, linking);
    }

    @Override
    public String name() {
        return gpu.description().name();
    }

    @Override
    public boolean isGpu() {
        return true;
    }

    @Override
    public boolean usable() {
        return gpu.usable();
    }

    @Override
    public Memory allocateHost(long bytes) {
        return gpu.allocateHost(bytes);
    }

    @Override
    public Memory allocateDevice(long bytes, long mostBytes) {
        return gpu.allocateDevice(bytes, mostBytes);
    }

    @Override
    public long deviceRoom() {
        return gpu.deviceRoom();
    }

    @Override
    public void trim() {
        giveBack(gpu::trim);
    }

    @Override
    public void trimStacks() {
        giveBack(gpu::trimStacks);
    }

    private static void giveBack(Runnable trimming) {
        try {
            trimming.run();
        } catch (DeviceException e) {
            LOG.debug("Could not give back device memory", e);
        }
    }

    @Override
    public Stream openStream() {
        return gpu.openStream();
    }

    @Override
    public Kernel kernel(String rowSource, Operator operator, boolean recursive) {
        KernelBinary binary = DeviceException.translate(() -> kernels.get(rowSource, operator, linking));
        int stackBytes = recursive ? StackBudget.withRecursion(binary.output()) : StackBudget.WITHOUT_RECURSION;
        ModuleCache<GpuFunction>.Lease lease =
                modules.lease(binary.key(), () -> load(binary.output().code()));
        StackClaim stacks = new StackClaim();
        try {
            stacks.raise(Math.max(lease.module().localBytes(), recursive ? StackBudget.LIMIT : 0), gpu::requireStack);
            return new CudaKernel(lease, stacks, gpu, recursive, stackBytes);
        } catch (RuntimeException e) {
            stacks.close();
            lease.close();
            throw e;
        }
    }

    @Override
    public BuildStatistics statistics() {
        return new BuildStatistics(kernels.fragmentStatistics(), kernels.linkStatistics(), CacheStatistics.NONE);
    }

    @Override
    public DeviceUsage usage() {
        return gpu.usage(modules.usage());
    }

    @Override
    public void close() {
        modules.close();
        gpu.close();
    }

    private GpuFunction load(Code code) {
        GpuModule module = gpu.load(code);
        try {
            return module.function(Operator.ENTRY);
        } catch (DeviceException e) {
            module.close();
            throw e;
        }
    }
}
