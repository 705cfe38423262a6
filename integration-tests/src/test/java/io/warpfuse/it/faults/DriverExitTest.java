package io.warpfuse.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.NativeLibrary;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.Memory;
import io.warpfuse.bridge.device.cuda.Gpu;
import io.warpfuse.bridge.device.cuda.GpuStream;
import io.warpfuse.compiler.toolchain.NativeCopies;
import io.warpfuse.it.harness.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A JVM that ends while its streams have work. */
class DriverExitTest {
    @Test
    void begunWorkIsWaitedForAndAStuckWaitKeepsTheDriverWhole(@TempDir Path folder) throws Exception {
        assertThat(ChildJvm.start(DriverExitTest.class, folder, Map.of()).finish())
                .containsExactly("queued after the wait: 1", "new work: the JVM is shutting down");
    }

    public static void main(String[] arguments) throws Exception {
        FakeCuda cuda = new FakeCuda(Files.createDirectory(Path.of(arguments[0], "libraries")));
        NativeLibrary c = NativeLibrary.getInstance("c");
        c.getFunction("__cxa_atexit")
                .invokeInt(new Object[] {c.getFunction("puts"), new NativeCopies().of("destructors ran"), null});
        Gpu gpu = Gpu.open(DeviceOptions.defaults());
        Memory host = gpu.allocateHost(8);
        Memory device = gpu.allocateDevice(8);
        GpuStream finishing = gpu.openStream();
        GpuStream stuck = gpu.openStream();
        finishing.copyToDevice(device.address(), host.address(), 8);
        stuck.copyToDevice(device.address(), host.address(), 8);

        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            while (gpu.usable()) {
                LockSupport.parkNanos(1_000_000);
            }
            finishing.await();
            System.out.println(
                    "queued after the wait: " + cuda.heldBeyond(Map.of()).get("queuedWork"));
            try {
                finishing.copyToHost(host.address(), device.address(), 8);
            } catch (DeviceException e) {
                System.out.println("new work: " + e.getMessage());
            }
        }));
    }
}
