package io.warpfuse.bridge.run;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.warpfuse.bridge.device.Device;
import io.warpfuse.compiler.abi.ColumnType;
import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.api.Specialization;

/** Opens evaluators on one device, and holds what their tasks share. There is one for each executor and device. */
public final class KernelEvaluators implements AutoCloseable {
    private final Device device;
    private final DeviceImages images;
    private final Cache<Specialization, Experience> experiences =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    public KernelEvaluators(Device device) {
        this.device = device;
        this.images = new DeviceImages(device);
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

    Experience experienceOf(Specialization specialization) {
        return experiences.get(specialization, unused -> new Experience());
    }
}
