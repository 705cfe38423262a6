package io.warpfuse.bridge.device.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.Devices;
import jcuda.LibUtilsCuda;
import org.junit.jupiter.api.Test;

class DriverTest {
    @Test
    void withoutAGpuEveryAttemptSaysWhy() {
        assumeTrue(Gpus.absence().isPresent(), "this machine has a GPU");
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> Devices.openCuda(DeviceOptions.defaults()))
                    .isInstanceOf(DeviceException.class)
                    .hasMessageMatching("there is no NVIDIA driver: .*|the NVIDIA driver found no GPU");
        }
    }

    @Test
    void ourLoaderComesBeforeJCudas() {
        assertThat(LibUtilsCuda.class.getProtectionDomain().getCodeSource())
                .isEqualTo(Driver.class.getProtectionDomain().getCodeSource());
    }
}
