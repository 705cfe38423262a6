package io.warpfuse.it.faults;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.cuda.Extent;
import io.warpfuse.bridge.device.cuda.Gpu;
import io.warpfuse.bridge.device.cuda.GpuModule;
import io.warpfuse.bridge.device.cuda.GpuStream;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.it.harness.Backend;
import io.warpfuse.it.harness.Sessions;
import io.warpfuse.it.harness.WorkFolder;
import io.warpfuse.spark.executor.ExecutorRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Queries on a GPU that is full or ruined, cancelled, or stopped. Each case takes a process, and throws if it fails. */
public final class GpuFaults {
    private static final List<String> CASES = List.of("full-before", "full-after", "ruined", "cancel", "stop");

    private static final String STORE_TO_NOWHERE = """
            .version 7.0
            .target sm_52
            .address_size 64
            .visible .entry store(.param .u64 address) {
              .reg .u64 %to;
              ld.param.u64 %to, [address];
              st.global.u64 [%to], %to;
              ret;
            }
            """;

    private final ProbeQuery numeric;
    private final ProbeQuery text;

    GpuFaults(ProbeQuery numeric, ProbeQuery text) {
        this.numeric = numeric;
        this.text = text;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length != 1 || !CASES.contains(arguments[0])) {
            System.err.println("Name one of " + String.join(", ", CASES));
            System.exit(2);
        }
        try (WorkFolder work = WorkFolder.create()) {
            if (arguments[0].equals("stop")) {
                Stops.checkAll(work.path());
            } else {
                inThisJvm(arguments[0], work.path());
            }
            System.out.println(arguments[0] + ": passed");
        }
    }

    private static void inThisJvm(String name, Path work) {
        try (Sessions sessions = open(work)) {
            switch (name) {
                case "full-before" -> on(sessions, work).fullBeforeOurContext();
                case "full-after" -> on(sessions, work).fullAfterOurContext();
                case "ruined" -> on(sessions, work).ruinedContext();
                default -> cancel(sessions, work);
            }
        }
    }

    private static Sessions open(Path work) {
        // Backend.cuda() would make a context, in order to learn the GPU's name.
        return Sessions.open(
                ProbeQuery.TASKS, work, new Backend(true, "the first GPU").settings(work.resolve("cache")));
    }

    private static GpuFaults on(Sessions sessions, Path work) {
        ProbeQuery.SETTINGS.forEach(sessions.extended().conf()::set);
        return new GpuFaults(
                ProbeQuery.numeric(sessions, work, ProbeQuery.TASKS),
                ProbeQuery.text(sessions, work, ProbeQuery.TASKS));
    }

    private static void cancel(Sessions sessions, Path work) {
        Cancellation cancellation = new Cancellation(sessions.extended(), work, ProbeQuery.TASKS);
        for (boolean interrupt : List.of(false, true)) {
            Duration taken =
                    cancellation.when(() -> Cancellation.isIn("Waves.finish"), Cancellation::endless, interrupt);
            System.out.println("Tasks in an endless kernel ended " + taken.toMillis() + " ms after a cancellation "
                    + (interrupt ? "with" : "without") + " an interrupt.");
        }
    }

    void fullBeforeOurContext() {
        try (Ballast ballast = new Ballast()) {
            System.out.println("Took " + (ballast.bytes() >> 20) + " MiB of the GPU.");
            expect(numeric, "on a full GPU", false, 1);
        }
        expect(numeric, "after it is freed", false, 0);
    }

    void fullAfterOurContext() {
        expect(numeric, "at first", true, 0);
        try (Ballast ballast = new Ballast()) {
            System.out.println("Took " + (ballast.bytes() >> 20) + " MiB of the GPU.");
            expect(text, "on a full GPU", false, 1);
        }
        expect(text, "after it is freed", true, 0);
    }

    void ruinedContext() {
        expect(text, "at first", true, 0);
        ruin();
        expect(text, "in a ruined context", false, 1);
        expect(numeric, "later", false, 0);
    }

    /** Warpfuse's device shares the context, and hears of this only from its own next call. */
    private static void ruin() {
        try (Gpu gpu = Gpu.open(DeviceOptions.defaults());
                GpuModule module = gpu.load(new Code("store", STORE_TO_NOWHERE.getBytes(US_ASCII)));
                GpuStream stream = gpu.openStream()) {
            stream.launch(module.function("store"), new Extent(1), new Extent(1), 0, 8L);
            try {
                stream.await();
            } catch (DeviceException expected) {
                System.out.println("Ruined the context: " + expected.getMessage());
            }
            require(!gpu.usable(), "the illegal access did not ruin the context");
        }
    }

    private static void expect(ProbeQuery probe, String when, boolean onlyKernels, int warnings) {
        ProbeQuery.Outcome outcome = probe.run(when.replace(' ', '_'));
        System.out.println(when + ": Spark's answer; " + outcome);
        require(onlyKernels == (outcome.rows().kernelShare() > 0.9), "the wrong side computed the rows " + when);
        require(outcome.warnings().size() == warnings, "expected " + warnings + " warnings " + when);
        require(
                ExecutorRuntime.get().devices().stream()
                        .allMatch(device -> device.usage().streams() == 0),
                "a stream was left open " + when);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException(otherwise);
        }
    }
}
