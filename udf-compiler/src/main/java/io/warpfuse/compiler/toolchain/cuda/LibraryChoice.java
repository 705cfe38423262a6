package io.warpfuse.compiler.toolchain.cuda;

import io.warpfuse.compiler.toolchain.LibraryPath;
import io.warpfuse.compiler.toolchain.ToolchainException;
import io.warpfuse.compiler.toolchain.Version;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds the first set of CUDA libraries on a path that can serve a GPU. */
final class LibraryChoice {
    private static final Version OLDEST = new Version(12, 4);

    // The operators take their parameter as a __grid_constant__.
    private static final Architecture OLDEST_GPU = new Architecture(70);

    private final LibraryPath path;
    private final Optional<Version> driver;
    private final Optional<Architecture> architecture;
    private final Consumer<String> account;

    LibraryChoice(
            LibraryPath path, Optional<Version> driver, Optional<Architecture> architecture, Consumer<String> account) {
        this.path = path;
        this.driver = driver;
        this.architecture = architecture;
        this.account = account;
    }

    KernelToolchain choose() {
        if (driver.isPresent() && driver.get().major() < OLDEST.major()) {
            throw new ToolchainException(
                    "the driver is for CUDA " + driver.get() + ", and " + OLDEST.major() + " is the least");
        }
        if (architecture.isPresent() && architecture.get().number() < OLDEST_GPU.number()) {
            throw new ToolchainException(
                    "the GPU is " + architecture.get().real() + ", and " + OLDEST_GPU.real() + " is the least");
        }
        return CudaLibrary.NVRTC.ofAnyRelease().choose(path, this::setAround, this::passOver);
    }

    private KernelToolchain setAround(Path file) {
        Nvrtc compiler = Nvrtc.load(file);
        Version version = compiler.version();
        String name = "NVRTC " + version;
        require(version.atLeast(OLDEST), name + " is too old: " + OLDEST + " is the least", file);
        // Within a major release, a driver loads the cubins of any minor one.
        driver.ifPresent(newest -> require(
                version.major() <= newest.major(),
                name + " makes code that a driver for CUDA " + newest + " cannot load",
                file));
        architecture.ifPresent(wanted -> require(
                compiler.architectures().contains(new Architecture(wanted.number())),
                name + " does not know " + wanted.real(),
                file));

        List<String> taken = new ArrayList<>(List.of(name + place(file)));
        NvJitLink linker = linkerFor(version, taken);
        Optional<NvFatbin> packer = packerFor(linker.version(), taken);
        taken.forEach(library -> account.accept("took " + library));
        return new KernelToolchain(compiler, linker, packer);
    }

    private NvJitLink linkerFor(Version compiler, List<String> taken) {
        return CudaLibrary.NVJITLINK
                .of(List.of(compiler.major()))
                .choose(
                        path,
                        file -> {
                            NvJitLink linker = NvJitLink.load(file);
                            String name = "nvJitLink " + linker.version();
                            require(
                                    linker.version().atLeast(compiler),
                                    name + " is too old for the code of NVRTC " + compiler,
                                    file);
                            taken.add(name + place(file));
                            return linker;
                        },
                        this::passOver);
    }

    /** The driver loads a bare cubin too, so a packer that may not know the cubin's format is better left out. */
    private Optional<NvFatbin> packerFor(Version linker, List<String> taken) {
        try {
            return CudaLibrary.NVFATBIN
                    .of(List.of(linker.major()))
                    .choose(
                            path,
                            file -> {
                                NvFatbin packer = NvFatbin.load(file);
                                String name = "nvFatbin " + packer.version();
                                require(
                                        packer.version().atLeast(linker),
                                        name + " is too old for the code of nvJitLink " + linker,
                                        file);
                                taken.add(name + place(file));
                                return Optional.of(packer);
                            },
                            this::passOver);
        } catch (ToolchainException none) {
            taken.add("no nvFatbin, so kernels stay bare cubins");
            return Optional.empty();
        }
    }

    private void passOver(String reason) {
        account.accept("passed over: " + reason);
    }

    private static void require(boolean holds, String otherwise, Path file) {
        if (!holds) {
            throw new ToolchainException(otherwise + place(file));
        }
    }

    private static String place(Path file) {
        return " (" + file + (file.isAbsolute() ? ")" : " on the loader's path)");
    }
}
