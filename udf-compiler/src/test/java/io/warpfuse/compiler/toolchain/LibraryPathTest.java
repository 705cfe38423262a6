package io.warpfuse.compiler.toolchain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.compiler.toolchain.cuda.Nvrtc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryPathTest {
    @TempDir
    Path folder;

    @Test
    void aConfiguredPathIsTheOnlyPlaceSearched() {
        assertThatThrownBy(() -> Nvrtc.load(LibraryPath.parse(folder.toString())))
                .isInstanceOf(ToolchainException.class)
                .hasMessage("NVRTC was not found: no libnvrtc.so.13 or libnvrtc.so.12 in " + folder);
    }

    @Test
    void anEmptyPathMeansTheSystems() {
        assertThat(LibraryPath.parse("")).isEqualTo(LibraryPath.system());
        assertThat(LibraryPath.system().toString()).startsWith("the loader's path, ");
    }

    @Test
    void foldersWithoutTheLibraryArePassedOver() {
        LibraryPath path = LibraryPath.parse(folder.resolve("absent") + "::" + Libraries.FOLDERS);
        assertThat(Nvrtc.load(path).version().major()).isGreaterThanOrEqualTo(12);
    }

    @Test
    void aFileThatIsNoLibraryFailsInOneLine() throws IOException {
        Path file = Files.writeString(folder.resolve("libnvrtc.so.12"), "not a library");
        assertThatThrownBy(() -> Nvrtc.load(LibraryPath.parse(folder.toString())))
                .isInstanceOf(ToolchainException.class)
                .hasMessageStartingWith("NVRTC could not be loaded from " + file)
                .hasMessageNotContaining("\n");
    }
}
