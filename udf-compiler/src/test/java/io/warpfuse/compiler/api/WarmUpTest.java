package io.warpfuse.compiler.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarmUpTest {
    @Test
    void itMakesAProgramAndStoresNothing(@TempDir Path folder) throws IOException {
        assertThat(WarmUp.run(Optional.empty())).isTrue();
        assertThat(WarmUp.run(Optional.of(folder))).isTrue();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void itInterpretsNothingBesideAWarmDiskCache(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("0".repeat(64) + ".code"), "an entry");
        assertThat(WarmUp.run(Optional.of(folder))).isFalse();
    }
}
