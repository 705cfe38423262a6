package io.warpfuse.spark.executor;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.Devices;
import io.warpfuse.bridge.device.cuda.Driver;
import io.warpfuse.bridge.run.BatchEvaluator;
import io.warpfuse.bridge.run.EvaluatorOptions;
import io.warpfuse.bridge.run.KernelEvaluators;
import io.warpfuse.compiler.abi.ColumnType;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.spark.conf.DeviceSettings;
import io.warpfuse.spark.conf.Settings;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.spark.SparkEnv;
import org.slf4j.LoggerFactory;

/** Compiles functions to kernels for a real device. */
record KernelEngine(Device device, KernelEvaluators evaluators) implements Engine {
    static Engine open(DeviceSettings settings) {
        Device device = settings.backend() == DeviceSettings.Backend.HOST
                ? Devices.openHost(options(settings, 0))
                : Devices.openCuda(options(settings, ordinal(settings)));
        LoggerFactory.getLogger(KernelEngine.class).info("Warpfuse runs UDFs on {}", device.name());
        return new KernelEngine(device, new KernelEvaluators(device));
    }

    private static int ordinal(DeviceSettings settings) {
        return settings.ordinal() == DeviceSettings.ANY_GPU
                ? GpuChoice.spread(SparkEnv.get().executorId(), Driver.gpus().size())
                : settings.ordinal();
    }

    private static DeviceOptions options(DeviceSettings settings, int ordinal) {
        Optional<Path> cache = Optional.of(settings.cacheDirectory())
                .filter(name -> !name.isEmpty())
                .map(Path::of);
        return new DeviceOptions(
                ordinal,
                settings.libraryPath(),
                cache,
                settings.hostBytes(),
                settings.deviceBytes(),
                !settings.libraryPath().isEmpty());
    }

    @Override
    public BatchEvaluator open(RowFunction function, ColumnType result, String udfName, Settings settings) {
        boolean exactMath = settings.math() == Settings.MathMode.EXACT;
        return evaluators.open(function, result, new EvaluatorOptions(udfName, exactMath));
    }
}
