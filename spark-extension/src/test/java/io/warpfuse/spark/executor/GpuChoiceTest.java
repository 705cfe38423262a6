package io.warpfuse.spark.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.spark.conf.DeviceSettings;
import io.warpfuse.spark.conf.Settings;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.resource.ResourceInformation;
import org.junit.jupiter.api.Test;

class GpuChoiceTest {
    private final DeviceSettings settings =
            Settings.of(Map.of("spark.warpfuse.cuda.device", "1")).device();

    private static Map<String, ResourceInformation> assigned(String... addresses) {
        return Map.of("gpu", new ResourceInformation("gpu", addresses));
    }

    @Test
    void sparksAssignmentWinsOverTheSetting() {
        assertThat(GpuChoice.forTask(settings, assigned("3", "4")).ordinal()).isEqualTo(3);
        assertThat(GpuChoice.forTask(settings, Map.of()).ordinal()).isEqualTo(1);
    }

    @Test
    void doesNotGuessAtAnotherKindOfAddress() {
        assertThatThrownBy(() -> GpuChoice.forTask(settings, assigned("MIG-8a1f")))
                .hasMessage("Spark assigned the GPU 'MIG-8a1f', which is not an ordinal");
    }

    @Test
    void spreadsExecutorsOverTheGpus() {
        assertThat(Stream.of("driver", "0", "1", "2", "7").map(executor -> GpuChoice.spread(executor, 3)))
                .containsExactly(0, 0, 1, 2, 1);
    }
}
