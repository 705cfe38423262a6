package io.warpfuse.bridge.run;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.warpfuse.bridge.device.BuildStatistics;
import io.warpfuse.bridge.device.Device;
import io.warpfuse.compiler.abi.ColumnType;
import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.api.Specialization;
import java.nio.file.Path;
import java.util.Optional;

/** Opens evaluators on one device, and holds what their tasks share. There is one for each executor and device. */
public final class KernelEvaluators implements AutoCloseable {
    private final Device device;
    private final Optional<Path> cacheFolder;
    private final DeviceImages images;
    private final Cache<Specialization, KernelBuilder> builders =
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

    KernelBuilder builderOf(Specialization specialization) {
        return builders.get(specialization, unused -> new KernelBuilder(this, new Experience()));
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
