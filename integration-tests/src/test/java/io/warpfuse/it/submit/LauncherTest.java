package io.warpfuse.it.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code bin/warpfuse} on the built jar, through a link in a folder with a space in its name. */
class LauncherTest {
    private Path folder;

    @BeforeEach
    void linkTheLauncher(@TempDir Path parent) throws IOException {
        folder = Files.createDirectory(parent.resolve("my work"));
        Files.createSymbolicLink(
                folder.resolve("warpfuse"), Path.of(System.getProperty("warpfuse.root"), "bin/warpfuse"));
    }

    @Test
    void compilesInTheCurrentFolder() throws Exception {
        Files.writeString(folder.resolve("my kernel.cu"), "extern \"C\" __global__ void one(int* p) { *p = 1; }");
        assertThat(run(0, "nvrtc", "--cubin", "-arch=sm_90", "my kernel.cu")).isEmpty();
        assertThat(run(0, "inspect", "my kernel.cubin"))
                .startsWith("cubin for sm_90")
                .endsWith(" one\n");
    }

    @Test
    void hasTheCommandsOfEveryModule() throws Exception {
        assertThat(run(0, "--help")).contains("nvrtc", "doctor", "demo", "explain");
    }

    @Test
    void aFailureIsOneLine() throws Exception {
        assertThat(run(1, "nvrtc", "absent.cu")).isEqualTo("warpfuse: absent.cu was not found\n");
    }

    private String run(int exitCode, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(folder.resolve("warpfuse").toString());
        builder.command().addAll(List.of(arguments));
        Process process =
                builder.directory(folder.toFile()).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isEqualTo(exitCode);
        return output;
    }
}
