package io.warpfuse.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Native;
import io.warpfuse.it.harness.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** JNA cannot be shaded, and on YARN Hadoop's comes before ours. */
class HadoopsJnaTest {
    @Test
    void kernelsRunWithItFirstOnTheClassPath(@TempDir Path folder) throws Exception {
        Path jar = Path.of(System.getProperty("warpfuse.oldest.jna.jar"));
        String libraries = System.getProperty("warpfuse.cuda.libraryPath");
        assertThat(ChildJvm.startWithFirst(jar, HadoopsJnaTest.class, folder, libraries)
                        .finish())
                .contains(jar.toRealPath().toString());
    }

    /** The GPU's code over the stand-ins, and the host back end with the real compiler and linker. */
    public static void main(String[] arguments) throws Exception {
        System.out.println(Native.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI()
                .getPath());
        try (Rig rig = new Rig(Path.of(arguments[0]))) {
            Map<String, String> cuda = Map.of(
                    "spark.warpfuse.cache.dir", rig.folder.resolve("cache").toString());
            Map<String, String> host =
                    Map.of("spark.warpfuse.backend", "host", "spark.warpfuse.cuda.libraryPath", arguments[1]);
            for (Map<String, String> settings : List.of(cuda, host)) {
                Rig.Aftermath after = rig.runOnNewDevice(rig.text, settings);
                assertThat(after.outcome().warnings()).isEmpty();
                assertThat(after.outcome().rows().kernelShare()).isGreaterThan(0.9);
                assertThat(after.builds().link().builds()).isPositive();
            }
        }
    }
}
