package io.warpfuse.spark.executor;

import io.warpfuse.spark.conf.DeviceSettings;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkContext;

/** On the driver: what one application's tasks have told it. It must not keep the context alive. */
public final class Application {
    private final Map<DeviceSettings, DeviceCensus> censuses = new HashMap<>();
    private final Feedback feedback = new Feedback();
    private final Verdicts verdicts = new Verdicts();

    Application(SparkContext context) {
        context.register(feedback);
        feedback.listen(verdicts::hear);
    }

    public Feedback feedback() {
        return feedback;
    }

    public Verdicts verdicts() {
        return verdicts;
    }

    synchronized DeviceCensus census(SparkContext context, DeviceSettings settings) {
        return censuses.computeIfAbsent(settings, key -> new DeviceCensus(context.longAccumulator()));
    }
}
