package io.warpfuse.it.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.Devices;
import io.warpfuse.bridge.device.Kernel;
import io.warpfuse.bridge.device.Memory;
import io.warpfuse.bridge.device.cuda.Gpu;
import io.warpfuse.bridge.device.cuda.GpuStream;
import io.warpfuse.compiler.abi.ColumnType;
import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.it.faults.FakeCuda.Calls;
import io.warpfuse.it.faults.Rig.Aftermath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.JCudaDriver;
import org.assertj.core.api.SoftAssertions;

/** Faults of the driver, the compiler and the linker: each ends in Spark's answer, one warning, and no leak. */
final class DriverFaults {
    /** What two UDFs have captured stays for later tasks, and holds the context. A pool's blocks are 4 KiB. */
    private static final long IMAGE_BYTES = 2 * 4096;

    private DriverFaults() {}

    /** What is run on a real GPU. */
    static void rehearse(Rig rig, Consumer<GpuFaults> fault) {
        rig.useNewDevice(Map.of());
        fault.accept(new GpuFaults(rig.numeric, rig.text));
    }

    static void missingAndOldLibraries(Rig rig) throws IOException, InterruptedException {
        Path libraries = rig.cuda.folder();
        rig.cuda.set("gpus", 0);
        expectNoDevice(rig, libraries, "there is no GPU 0");
        rig.cuda.set("driverVersion", 11080);
        expectNoDevice(rig, libraries, "the driver is for CUDA 11.8, and 12 is the least");
        rig.cuda.set("compilerVersion", 12030);
        expectNoDevice(rig, libraries, "NVRTC 12.3 is too old");
        rig.cuda.set("linkerVersion", 12040);
        expectNoDevice(rig, libraries, "nvJitLink 12.4 is too old for the code of NVRTC 12.6");

        rig.cuda.set("architecture", 110);
        expectNoDevice(rig, libraries, "NVRTC 12.6 does not know sm_110");
        rig.cuda.set("compilerVersion", 13000);
        expectNoDevice(rig, libraries, "NVRTC 13.0 makes code that a driver for CUDA 12.6 cannot load");

        Path partial = Files.createDirectory(rig.folder.resolve("partial"));
        expectNoDevice(rig, partial, "NVRTC was not found");
        Files.createSymbolicLink(partial.resolve(FakeCuda.COMPILER), libraries.resolve(FakeCuda.COMPILER));
        expectNoDevice(rig, partial, "nvJitLink was not found");
        Files.writeString(partial.resolve(FakeCuda.LINKER), "half a download");
        expectNoDevice(rig, partial, "nvJitLink could not be loaded");
        NativeCode.build(partial, FakeCuda.LINKER);
        expectNoDevice(rig, partial, "nvJitLink is too old");
    }

    private static void expectNoDevice(Rig rig, Path libraries, String reason) {
        Aftermath after =
                rig.runOnNewDevice(rig.numeric, Map.of("spark.warpfuse.cuda.libraryPath", libraries.toString()));
        assertThat(after.outcome().rows().kernel()).as(reason).isZero();
        assertThat(after.outcome().warnings()).singleElement().asString().contains(reason);
        assertThat(after.held().values()).as(reason).containsOnly(0L);
    }

    static void oneFailureAtEachCall(Rig rig) {
        assertThat(sweep(rig, ProbeQuery.text(rig.sessions, rig.folder, 1), Calls.ANY, FakeCuda.UNKNOWN))
                .contains("cuDevicePrimaryCtxRetain", "nvrtcCompileProgram", "nvJitLinkComplete", "cuModuleLoadDataEx")
                .contains("cuCtxSetLimit", "cuMemHostAlloc", "cuMemAlloc_v2", "cuStreamCreate", "cuEventCreate")
                .contains("cuMemcpyHtoDAsync_v2", "cuMemcpyDtoHAsync_v2", "cuLaunchKernel", "cuEventSynchronize");
    }

    static void noMemoryFromEachCallOn(Rig rig) {
        assertThat(sweep(rig, ProbeQuery.chained(rig.sessions, 2), Calls.ALLOCATING, FakeCuda.OUT_OF_MEMORY))
                .contains("cuMemAlloc_v2", "cuMemHostAlloc", "cuModuleLoadDataEx");
    }

    static void ruinAtEachCall(Rig rig) {
        assertThat(sweep(
                        rig,
                        ProbeQuery.text(rig.sessions, rig.folder, 2),
                        Calls.IN_A_CONTEXT,
                        FakeCuda.ILLEGAL_ADDRESS))
                .contains("cuLaunchKernel", "cuEventSynchronize");
    }

    static void eachStickyError(Rig rig) {
        for (int code : List.of(214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911)) {
            try (Gpu gpu = Gpu.open(DeviceOptions.defaults())) {
                rig.cuda.failAt("cuMemAlloc_v2", code);
                assertThatThrownBy(() -> gpu.allocateDevice(1)).hasMessageContaining("(" + code + ")");
                assertThat(gpu.usable()).as("usable after error " + code).isFalse();
            }
            rig.cuda.mend();
        }
    }

    /** Also between a copy and its wait, where a task reads its next batch. */
    static void anotherLibrarysContextStaysCurrent(Rig rig) {
        CUcontext theirs = new CUcontext();
        JCudaDriver.cuCtxCreate(theirs, 0, new CUdevice());
        try (Gpu gpu = Gpu.open(DeviceOptions.defaults());
                Memory host = gpu.allocateHost(8);
                Memory device = gpu.allocateDevice(8);
                GpuStream stream = gpu.openStream()) {
            stream.copyToDevice(device.address(), host.address(), 8);
            assertThat(currentContext()).isEqualTo(theirs);
            rig.cuda.failAt("cuMemcpyDtoHAsync_v2", FakeCuda.UNKNOWN);
            assertThatThrownBy(() -> stream.copyToHost(host.address(), device.address(), 8))
                    .hasMessageStartingWith("cuMemcpyDtoHAsync failed");
        }
        assertThat(currentContext()).isEqualTo(theirs);
        JCudaDriver.cuCtxDestroy(theirs);
    }

    private static CUcontext currentContext() {
        CUcontext current = new CUcontext();
        JCudaDriver.cuCtxGetCurrent(current);
        return current;
    }

    /** The stand-in runs 16 threads at once, and takes as much as for 17. */
    static void stacksCountAgainstTheCap(Rig rig) {
        long cap = 1 << 20;
        long reserved = 17 * (8192 - 1024);
        try (Gpu gpu = Gpu.open(DeviceOptions.defaults().withCaps(cap, cap))) {
            assertThat(gpu.requireStack(8192)).isEqualTo(reserved);
            assertThat(gpu.requireStack(4096)).isZero();
            assertThat(gpu.stackBytes()).isEqualTo(reserved);
            gpu.allocateDevice(cap - reserved).close();
            assertThatThrownBy(() -> gpu.allocateDevice(cap - reserved + 1)).hasMessageContaining("pass its cap");
        }
        rig.cuda.mend();

        // A kernel that does not recurse, but has a large frame.
        Map<String, String> settings = Map.of("spark.warpfuse.memory.device", "2m");
        rig.cuda.set("frameBytes", 100_000);
        ProbeQuery.Outcome refused = rig.runOnNewDevice(rig.numeric, settings).outcome();
        assertThat(refused.rows().kernel()).isZero();
        assertThat(refused.warnings()).singleElement().asString().contains("stacks of 100000 bytes a thread");
        rig.cuda.set("frameBytes", 100_000);
        assertThat(rig.runOnNewDevice(rig.numeric, Map.of()).outcome().rows().kernelShare())
                .isGreaterThan(0.9);
        assertThat(rig.cuda.misuse()).isEmpty();
    }

    /** Two devices for one GPU share its context, and so its limit. */
    static void stacksGrowAndGoBackToWhatOpenKernelsNeed(Rig rig) {
        String source =
                "#include \"launch.cuh\"\nWF_DEVICE RowResult wf_row(RowInput input) { return {0, 0, 0, VALUE}; }";
        Operator operator = Operator.forResult(ColumnType.BITS64);
        DeviceOptions options =
                DeviceOptions.defaults().withCudaLibraryPath(rig.cuda.folder().toString());
        try (Device first = Devices.openCuda(options);
                Device second = Devices.openCuda(options)) {
            try (Kernel kernel = first.kernel(source, operator, true)) {
                int bytes = kernel.stackBytes();
                assertThat(kernel.growStack(bytes)).isTrue();
                assertThat(kernel.stackBytes()).isEqualTo(bytes + 4096);
                first.trimStacks();
                assertThat(rig.cuda.stackLimit()).isEqualTo(12 << 10);
            }
            try (Kernel kernel = second.kernel(source, operator, true)) {
                long room = first.deviceRoom();
                first.trimStacks();
                assertThat(rig.cuda.stackLimit()).isEqualTo(8 << 10).isGreaterThan(kernel.stackBytes());
                assertThat(first.deviceRoom()).isGreaterThan(room);
            }
            first.trim();
            assertThat(rig.cuda.stackLimit()).isEqualTo(1024);
        }
    }

    /** Each cap is larger than the last, until no request is refused. */
    static void eachCap(Rig rig) {
        ProbeQuery probe = ProbeQuery.chained(rig.sessions, 1);
        for (String cap : List.of("spark.warpfuse.memory.host", "spark.warpfuse.memory.device")) {
            for (long bytes = 4096; ; bytes += Math.max(4096, bytes / 2)) {
                Aftermath after = rig.runOnNewDevice(probe, Map.of(cap, String.valueOf(bytes)));
                String fault = " with " + cap + "=" + bytes;
                SoftAssertions.assertSoftly(softly -> {
                    checkGivenBack(softly, after, fault);
                    checkFreed(softly, after, fault);
                });
                if (after.outcome().rows().jvm() == 0) {
                    assertThat(bytes).isGreaterThan(4096);
                    break;
                }
                assertThat(after.outcome().warnings())
                        .as(fault)
                        .singleElement()
                        .asString()
                        .contains("pass its cap");
            }
        }
    }

    /** Fails each of a query's calls in turn, and returns their names. */
    private static Set<String> sweep(Rig rig, ProbeQuery probe, Calls calls, int code) {
        Aftermath clean = rig.runOnNewDevice(probe, Map.of());
        assertThat(clean.outcome().rows().kernelShare()).isGreaterThan(0.9);
        assertThat(clean.outcome().warnings()).isEmpty();
        SoftAssertions softly = new SoftAssertions();
        Set<String> failed = new TreeSet<>();
        for (int skipped = 0; ; skipped++) {
            rig.cuda.failAfter(skipped, calls, code);
            Aftermath after = rig.runOnNewDevice(probe, Map.of());
            if (after.failedCall().isEmpty()) {
                System.out.println("Error " + code + " at each of " + skipped + " calls: " + failed);
                softly.assertThat(rig.cuda.misuse()).isEmpty();
                softly.assertAll();
                return failed;
            }
            failed.add(after.failedCall());
            String fault = " after error " + code + " at call " + skipped + ", " + after.failedCall();
            // Some calls have a second way, which costs no row.
            boolean costRows =
                    after.outcome().rows().kernel() < clean.outcome().rows().kernel();
            softly.assertThat(after.outcome().warnings()).as("warnings" + fault).hasSize(costRows ? 1 : 0);
            checkGivenBack(softly, after, fault);
            // A ruined context takes nothing back.
            if (code != FakeCuda.ILLEGAL_ADDRESS) {
                checkFreed(softly, after, fault);
            }
        }
    }

    private static void checkGivenBack(SoftAssertions softly, Aftermath after, String fault) {
        softly.assertThat(after.usage().streams()).as("streams" + fault).isZero();
        softly.assertThat(after.usage().modules().leases()).as("leases" + fault).isZero();
        softly.assertThat(after.usage().pinned().usedBytes())
                .as("pinned bytes" + fault)
                .isZero();
        softly.assertThat(after.usage().device().usedBytes())
                .as("device bytes" + fault)
                .isLessThanOrEqualTo(IMAGE_BYTES);
    }

    private static void checkFreed(SoftAssertions softly, Aftermath after, String fault) {
        long imageBytes = after.usage().device().usedBytes();
        Map<String, Long> kept = Map.of("deviceBytes", imageBytes, "contexts", Math.min(1, imageBytes));
        after.held()
                .forEach((kind, count) -> softly.assertThat(count)
                        .as("the driver's " + kind + fault)
                        .isEqualTo(kept.getOrDefault(kind, 0L)));
    }
}
