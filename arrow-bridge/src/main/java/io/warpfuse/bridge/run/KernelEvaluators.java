package io.warpfuse.bridge.run;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.warpfuse.bridge.device.BuildStatistics;
import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.Kernel;
import io.warpfuse.compiler.abi.ColumnType;
import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.api.CompiledProgram;
import io.warpfuse.compiler.api.Specialization;
import io.warpfuse.compiler.toolchain.CompileThread;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Opens evaluators on one device, and holds what their tasks share. There is one for each executor and device. */
public final class KernelEvaluators implements AutoCloseable {
    private final Device device;
    private final Optional<Path> cacheFolder;
    private final DeviceImages images;
    private final MathCheck mathCheck;
    private final MathCheck mathCheckWithNans;

    /** By whether their math is exact, since one program then has two kernels. */
    private final Cache<Specialization, Map<Boolean, KernelBuilder>> builders =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    private final Cache<String, Boolean> refusedUdfs =
            Caffeine.newBuilder().maximumSize(1000).executor(Runnable::run).build();
    private long compilationsTaken;

    public KernelEvaluators(Device device) {
        this(device, Optional.empty());
    }

    /** @param cacheFolder where profiles and programs are kept between runs */
    public KernelEvaluators(Device device, Optional<Path> cacheFolder) {
        this.device = device;
        this.cacheFolder = cacheFolder;
        this.images = new DeviceImages(device);
        this.mathCheck = new MathCheck(device, false);
        this.mathCheckWithNans = new MathCheck(device, true);
        takeCompilations();
    }

    public BatchEvaluator open(RowFunction function, ColumnType result, EvaluatorOptions options) {
        return new KernelEvaluator(this, function, Operator.forResult(result), options);
    }

    /** Frees what is kept for later tasks. */
    @Override
    public void close() {
        images.close();
    }

    Device device() {
        return device;
    }

    DeviceImages images() {
        return images;
    }

    Specialization specializationOf(RowFunction function) {
        return Specialization.of(function, cacheFolder);
    }

    KernelBuilder builderOf(Specialization specialization, boolean exactMath) {
        return builders.get(specialization, unused -> new ConcurrentHashMap<>())
                .computeIfAbsent(exactMath, unused -> new KernelBuilder(this, new Experience()));
    }

    /** Blocks for the build, and for the check of any math function that is new here. The two run side by side. */
    Kernel load(CompiledProgram program, KernelBuilder.Subject subject) {
        boolean exactMath = subject.options().exactMath();
        String source = program.source(exactMath);
        CompletableFuture<Void> check =
                (program.showsNans() ? mathCheckWithNans : mathCheck).start(program.translatedFunctions(exactMath));
        Kernel kernel = device.kernel(source, subject.operator(), program.recurses());
        try {
            CompileThread.await(check);
            return kernel;
        } catch (RuntimeException | Error e) {
            kernel.close();
            throw e;
        }
    }

    /** True once for each UDF, since tasks meet a full GPU each at another call. A ruined one has said so itself. */
    boolean isRefusalNews(String udfName) {
        return device.usable() && refusedUdfs.asMap().putIfAbsent(udfName, true) == null;
    }

    /** The kernels that the device has built since this was last asked. */
    synchronized long takeCompilations() {
        BuildStatistics statistics = device.statistics();
        long before = compilationsTaken;
        compilationsTaken = device.isGpu()
                ? statistics.link().builds()
                : statistics.hostCompile().builds();
        return compilationsTaken - before;
    }
}
