package io.warpfuse.bridge.device.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceContract;
import io.warpfuse.bridge.device.Devices;
import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.cache.CacheStatistics;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostDeviceTest extends DeviceContract {
    @Override
    protected Device open() {
        return Devices.openHost(OPTIONS.withAlsoBuildCuda(true));
    }

    @Test
    void refusesWhatOnlyTheHostCompilerTakes() {
        String source = SQUARE.replace("x * x", "(u64)__builtin_frame_address(0) + sizeof(jmp_buf)");
        assertThatThrownBy(() -> device.kernel(source, Operator.FIXED_WIDTH, false))
                .hasMessageStartingWith("NVRTC could not compile");
    }

    @Test
    void needsNoCudaLibraries(@TempDir Path empty) {
        try (Device alone = Devices.openHost(OPTIONS.withAlsoBuildCuda(true).withCudaLibraryPath(empty.toString()))) {
            alone.kernel(SQUARE, Operator.FIXED_WIDTH, false).close();
            assertThat(alone.statistics().hostCompile().builds()).isOne();
            assertThat(alone.statistics().link()).isEqualTo(CacheStatistics.NONE);
        }
    }
}
