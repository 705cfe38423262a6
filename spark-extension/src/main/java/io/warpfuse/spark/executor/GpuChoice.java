package io.warpfuse.spark.executor;

import io.warpfuse.spark.conf.DeviceSettings;
import java.util.Map;
import org.apache.spark.resource.ResourceInformation;

/** Which GPU a task uses: the one that Spark assigned, else the setting's, else one by its executor's number. */
final class GpuChoice {
    private GpuChoice() {}

    /** @throws IllegalArgumentException if the assigned address is not an ordinal; any other GPU may be taken */
    static DeviceSettings forTask(DeviceSettings settings, Map<String, ResourceInformation> resources) {
        ResourceInformation gpus = resources.get("gpu");
        if (gpus == null || gpus.addresses().length == 0 || settings.backend() == DeviceSettings.Backend.HOST) {
            return settings;
        }
        String address = gpus.addresses()[0];
        if (!address.matches("\\d{1,4}")) {
            throw new IllegalArgumentException("Spark assigned the GPU '" + address + "', which is not an ordinal");
        }
        return settings.withOrdinal(Integer.parseInt(address));
    }

    /** An executor's id is a number, except in local mode. */
    static int spread(String executorId, int gpuCount) {
        return gpuCount > 0 && executorId.matches("\\d{1,9}") ? Integer.parseInt(executorId) % gpuCount : 0;
    }
}
