package io.warpfuse.compiler.toolchain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import io.warpfuse.compiler.toolchain.cuda.Architecture;
import io.warpfuse.compiler.toolchain.cuda.KernelToolchain;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ends JVMs that are inside the real libraries. */
class ExitGateTest {
    private static final Architecture HOPPER = new Architecture(90);

    @ParameterizedTest
    @CsvSource({
        "nvrtcCompileProgram, SIGTERM, 143, buffered",
        "nvrtcCompileProgram, exit, 7, buffered",
        "nvJitLinkComplete, exit, 7, buffered",
        "nothing, return, 0, buffered destructors"
    })
    void destructorsRunOnlyWhenNoThreadIsInside(
            String call, String way, int status, String printed, @TempDir Path folder) throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dwarpfuse.cuda.libraryPath=" + Libraries.FOLDERS,
                        "-cp",
                        System.getProperty("java.class.path"),
                        ExitGateTest.class.getName(),
                        call,
                        way)
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        assertThat(new String(child.getInputStream().readAllBytes(), UTF_8).lines())
                .containsExactly(printed.split(" "));
        assertThat(child.waitFor()).isEqualTo(status);
    }

    public static void main(String[] arguments) throws InterruptedException {
        NativeLibrary c = NativeLibrary.getInstance("c");
        // As the driver's does, this runs after the compilers' destructors and leaves their threads time to crash.
        c.getFunction("__cxa_atexit").invokeInt(new Object[] {c.getFunction("usleep"), 300_000L, null});
        Pointer text = new NativeCopies().of("destructors");
        c.getFunction("__cxa_atexit").invokeInt(new Object[] {c.getFunction("puts"), text, null});
        c.getFunction("puts").invokeInt(new Object[] {"buffered"});

        KernelToolchain toolchain = KernelToolchain.load(Libraries.PATH);
        String call = arguments[0];
        if (call.equals("nothing")) {
            build(toolchain, 1);
        } else {
            // Either takes many times longer than the gate waits.
            CompileThread.execute(() -> build(toolchain, call.startsWith("nvrtc") ? 300_000 : 3_000));
            while (Thread.getAllStackTraces().values().stream()
                    .noneMatch(stack -> stack.length > 0
                            && stack[0].getMethodName().equals("invokeInt")
                            && Arrays.stream(stack)
                                    .anyMatch(frame -> frame.getMethodName().equals(call)))) {
                Thread.sleep(10);
            }
            // Time for NVRTC to get to where it would take the signals.
            Thread.sleep(200);
        }
        if (arguments[1].equals("SIGTERM")) {
            c.getFunction("raise").invokeInt(new Object[] {15});
            Thread.sleep(Long.MAX_VALUE);
        } else if (arguments[1].equals("exit")) {
            System.exit(7);
        }
    }

    private static void build(KernelToolchain toolchain, int steps) {
        String text = IntStream.range(0, steps)
                .mapToObj(step -> "if (x > p[" + step + "]) x = sin(x);\n")
                .collect(Collectors.joining("", "__global__ void k(double* p) { double x = *p;\n", "*p = x; }"));
        toolchain.link(
                List.of(toolchain.compile(new Source("long.cu", text), HOPPER).code()), HOPPER);
    }
}
