package io.warpfuse.it.harness;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.Devices;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Where kernels run.
 *
 * @param deviceName for people: a GPU's name, or words that make plain that there is none
 */
public record Backend(boolean isGpu, String deviceName) {
    public static final String EXTENSION = "io.warpfuse.spark.WarpfuseExtension";

    public static final Backend HOST = new Backend(false, "the host back end (the CPU, not a GPU)");

    /** Throws a {@link DeviceException} that says why if there is no usable GPU. */
    public static Backend cuda() {
        try (Device device = Devices.openCuda(DeviceOptions.defaults().withCudaLibraryPath(libraryPath()))) {
            return new Backend(true, device.name());
        }
    }

    /** The GPU if there is one, and else the host back end, with a line on why. */
    public static Backend best() {
        try {
            return cuda();
        } catch (DeviceException e) {
            System.err.println("No GPU, so kernels run on the host back end: " + e.getMessage());
            return HOST;
        }
    }

    /** Spark settings under which every query waits for its kernels, and keeps them in the given folder. */
    public Map<String, String> settings(Path cacheFolder) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("spark.warpfuse.backend", isGpu ? "cuda" : "host");
        settings.put("spark.warpfuse.offload", "always");
        settings.put("spark.warpfuse.cache.dir", cacheFolder.toString());
        if (!libraryPath().isEmpty()) {
            settings.put("spark.warpfuse.cuda.libraryPath", libraryPath());
        }
        return settings;
    }

    private static String libraryPath() {
        return System.getProperty("warpfuse.cuda.libraryPath", "");
    }
}
