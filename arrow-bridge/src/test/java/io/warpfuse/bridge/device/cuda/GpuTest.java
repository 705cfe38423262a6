package io.warpfuse.bridge.device.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Pointer;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.Memory;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.LibraryPath;
import io.warpfuse.compiler.toolchain.Source;
import io.warpfuse.compiler.toolchain.cuda.Nvrtc;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GpuTest {
    private static final Source FILL = new Source("fill.cu", """
            extern "C" __global__ void fill(double* values, int offset, double scale) {
              int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
              int index = block * blockDim.x + threadIdx.x;
              values[index] = (index + offset) * scale;
            }
            """);

    @ParameterizedTest
    @EnumSource(names = {"PTX", "CUBIN"})
    void launchesAGridOfThreeDimensions(Nvrtc.Target target) {
        Gpus.assumePresent();
        Code code = Nvrtc.load(LibraryPath.parse(System.getProperty("warpfuse.cuda.libraryPath", "")))
                .compile(
                        FILL,
                        target,
                        List.of("-arch=" + Driver.describe(0).architecture().real()))
                .code();
        int count = 2 * 3 * 4 * 32;
        try (Gpu gpu = Gpu.open(DeviceOptions.defaults());
                GpuModule module = gpu.load(code);
                Memory values = gpu.allocateHost((long) count * Double.BYTES);
                GpuStream stream = gpu.openStream()) {
            GpuFunction fill = module.function("fill");
            stream.launch(fill, new Extent(2, 3, 4), new Extent(32), 0, values, -7, 0.5);
            stream.await();
            assertThat(new Pointer(values.address()).getDoubleArray(0, count))
                    .isEqualTo(IntStream.range(0, count)
                            .mapToDouble(index -> (index - 7) * 0.5)
                            .toArray());
            assertThat(fill.resources().registers()).isPositive();
            assertThatThrownBy(() -> module.function("absent")).hasMessage("the module has no kernel named absent");
        }
    }
}
