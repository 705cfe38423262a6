package io.warpfuse.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.spark.executor.ExecutorRuntime;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.api.java.UDF1;

/** A killed task ends and gives back what it held, whatever it was doing, with or without an interrupt. */
final class Kills implements AutoCloseable {
    private static final int SCAN_ROWS = 4096;
    private static final AtomicInteger JVM_ROWS = new AtomicInteger();

    private final Rig rig;
    private final Cancellation cancellation;

    Kills(Rig rig) throws Exception {
        this.rig = rig;
        this.cancellation = new Cancellation(rig.sessions.extended(), Files.createTempDirectory(rig.folder, "ids"), 1);
        ProbeQuery.SETTINGS.keySet().forEach(rig.sessions.extended().conf()::unset);
    }

    void whileInterpreting() {
        // Two classes, since a UDF that has been profiled is not interpreted again.
        cancel(Map.of(), () -> Cancellation.isIn("Sample.observe"), x -> Cancellation.endless(x), false);
        cancel(Map.of(), () -> Cancellation.isIn("Sample.observe"), x -> Cancellation.endless(x), true);
    }

    /** The compiler does not return until the task has ended. */
    void whileCompiling() {
        for (String call : List.of("nvrtcCompileProgram", "nvJitLinkComplete")) {
            for (boolean interrupt : List.of(false, true)) {
                rig.cuda.hold(call);
                cancel(Map.of(), rig.cuda::isHolding, x -> x + 1, interrupt);
            }
        }
    }

    void inAKernel() {
        Map<String, String> host = Map.of("spark.warpfuse.backend", "host", "spark.warpfuse.cuda.libraryPath", "");
        for (boolean interrupt : List.of(false, true)) {
            cancel(host, () -> Cancellation.isIn("HostStream.launch"), Cancellation::endless, interrupt);
        }
    }

    /** Plain Spark looks for a kill between a scan's batches. Ours are larger, and must not make that rarer. */
    void amongRowsThatGoToTheJvm() {
        JVM_ROWS.set(0);
        UDF1<Long, Long> waitsForTheKill = x -> {
            // A task's first batch is not gathered.
            if (x >= 2 * SCAN_ROWS) {
                JVM_ROWS.incrementAndGet();
                while (!TaskContext.get().isInterrupted()) {
                    LockSupport.parkNanos(1_000_000);
                }
            }
            return x;
        };
        cancel(Map.of(), () -> JVM_ROWS.get() > 0, waitsForTheKill, false);
        assertThat(JVM_ROWS.get()).isLessThanOrEqualTo(SCAN_ROWS);
    }

    private void cancel(
            Map<String, String> settings, BooleanSupplier moment, UDF1<Long, Long> function, boolean interrupt) {
        List<Device> earlier = ExecutorRuntime.get().devices();
        rig.useNewDevice(settings);
        System.out.println(
                "Ended in " + cancellation.when(moment, function, interrupt).toMillis() + " ms");
        rig.mendAndAwaitBuilds();
        assertThat(ExecutorRuntime.get().devices())
                .filteredOn(device -> !earlier.contains(device))
                .singleElement()
                .satisfies(device -> {
                    assertThat(device.usage().streams()).isZero();
                    device.close();
                    awaitSamples(device);
                    assertThat(device.usage().pinned().usedBytes()).isZero();
                });
    }

    /** A look at a few rows also goes on without its task, on a thread that may not have begun. */
    private static void awaitSamples(Device device) {
        for (int wait = 0; wait < 1000 && device.usage().pinned().usedBytes() > 0; wait++) {
            LockSupport.parkNanos(10_000_000);
        }
    }

    @Override
    public void close() {
        ProbeQuery.SETTINGS.forEach(rig.sessions.extended().conf()::set);
    }
}
