package io.warpfuse.compiler.toolchain.cuda;

import io.warpfuse.compiler.toolchain.SharedLibrary;
import java.util.List;
import java.util.Optional;

/** The three CUDA libraries, by their files' names. */
enum CudaLibrary {
    NVRTC("NVRTC", "libnvrtc", Optional.of("libnvrtc-builtins.so.")),
    NVJITLINK("nvJitLink", "libnvJitLink", Optional.empty()),
    NVFATBIN("nvFatbin", "libnvfatbin", Optional.empty());

    /** The CUDA releases that the bindings fit, newest first. */
    private static final List<Integer> RELEASES = List.of(13, 12);

    private final String title;
    private final String stem;
    private final Optional<String> companion;

    CudaLibrary(String title, String stem, Optional<String> companion) {
        this.title = title;
        this.stem = stem;
        this.companion = companion;
    }

    SharedLibrary ofAnyRelease() {
        return of(RELEASES);
    }

    SharedLibrary of(List<Integer> releases) {
        return new SharedLibrary(
                title, releases.stream().map(release -> stem + ".so." + release).toList(), companion);
    }
}
