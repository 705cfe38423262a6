package io.warpfuse.spark.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.spark.conf.DeviceSettings;
import io.warpfuse.spark.conf.Settings;
import java.util.List;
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
    void aNumberCountsAmongTheVisibleGpus() {
        assertThat(GpuChoice.ordinal("1", "1,2", List::of)).isEqualTo(1);
    }

    @Test
    void findsAUuid() {
        assertThat(GpuChoice.ordinal("GPU-b", "2,3", () -> List.of("GPU-a", "GPU-b")))
                .isEqualTo(1);
        assertThat(GpuChoice.ordinal("MIG-c", "MIG-c", () -> List.of("GPU-a"))).isZero();
    }

    @Test
    void doesNotGuessAtAnotherAddress() {
        assertThatThrownBy(() -> GpuChoice.ordinal("MIG-c", "", () -> List.of("GPU-a")))
                .hasMessage("Spark assigned the GPU 'MIG-c', which is neither an ordinal nor the UUID of a GPU that"
                        + " this executor sees");
    }

    @Test
    void spreadsExecutorsOverTheGpus() {
        assertThat(Stream.of("driver", "0", "1", "2", "7").map(executor -> GpuChoice.spread(executor, 3)))
                .containsExactly(0, 0, 1, 2, 1);
    }
}
