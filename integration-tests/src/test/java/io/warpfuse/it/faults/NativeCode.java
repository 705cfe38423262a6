package io.warpfuse.it.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Builds this package's C++ resources. */
final class NativeCode {
    private NativeCode() {}

    /** With no source, the library has no function. */
    static Path build(Path folder, String library, String... sources) throws IOException, InterruptedException {
        StringBuilder unit = new StringBuilder("#define FOLDER \"" + folder + "\"\n");
        for (String name : sources) {
            try (InputStream source = NativeCode.class.getResourceAsStream(name)) {
                Files.copy(source, folder.resolve(name));
            }
            unit.append("#include \"").append(name).append("\"\n");
        }
        Files.writeString(folder.resolve("unit.cpp"), unit);
        Process compiler = new ProcessBuilder(
                        "c++", "-std=c++17", "-fPIC", "-shared", "-Wl,-soname," + library, "-o", library, "unit.cpp")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String log = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        assertThat(compiler.waitFor()).as(log).isZero();
        return folder.resolve(library);
    }
}
