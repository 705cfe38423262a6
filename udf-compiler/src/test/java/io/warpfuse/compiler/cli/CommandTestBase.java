package io.warpfuse.compiler.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.Libraries;
import io.warpfuse.compiler.toolchain.LibraryPath;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands in a folder of their own, whose name has a space in it, against the real libraries. */
abstract class CommandTestBase {
    static final String KERNELS = """
            __constant__ float table[10];
            extern "C" __global__ void sum(float* values, int n) {
              __shared__ float shared[100];
              volatile float local[30];
              local[n] = shared[threadIdx.x] = values[n];
              __syncthreads();
              values[0] = shared[n] + table[n] + local[n / 2];
            }
            template <int N> __global__ void t(int* value) { *value = N; }
            """;

    record Result(int exitCode, String out, String error) {}

    Path folder;
    String standardInput = "";
    LibraryPath libraries = Libraries.PATH;

    @BeforeEach
    void writeSources(@TempDir Path parent) throws IOException {
        folder = Files.createDirectory(parent.resolve("my work"));
        write("kernels.cu", KERNELS);
        write(
                "caller.cu",
                "extern __device__ int triple(int); extern \"C\" __global__ void call(int* p) { *p = triple(*p); }");
        write("callee.cu", "__device__ int triple(int x) { return 3 * x; }");
    }

    /** The line is split at spaces; further arguments are not. */
    Result run(String line, String... more) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream error = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(standardInput.getBytes(UTF_8)),
                new PrintStream(out, true, UTF_8),
                new PrintStream(error, true, UTF_8),
                folder,
                libraries);
        String[] arguments =
                Stream.concat(Stream.of(line.split(" ")), Stream.of(more)).toArray(String[]::new);
        return new Result(CommandLineTool.run(terminal, arguments), out.toString(UTF_8), error.toString(UTF_8));
    }

    Result succeed(String line, String... more) {
        Result result = run(line, more);
        assertThat(result.exitCode()).as(result.error()).isZero();
        return result;
    }

    /** Checks that the command fails and leaves no file behind, and returns its standard error. */
    String fail(String line) throws IOException {
        List<String> before = files();
        Result result = run(line);
        assertThat(result.exitCode()).isNotZero();
        assertThat(files()).isEqualTo(before);
        return result.error();
    }

    void assertRefused(String line, String reason) throws IOException {
        assertThat(fail(line)).startsWith("warpfuse: ").contains(reason).hasLineCount(1);
    }

    List<String> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    String text(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    Code code(String name) throws IOException {
        return new Code(name, Files.readAllBytes(folder.resolve(name)));
    }
}
