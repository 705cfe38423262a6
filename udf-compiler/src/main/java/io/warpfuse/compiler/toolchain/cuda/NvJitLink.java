package io.warpfuse.compiler.toolchain.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Library;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.CodeFormat;
import io.warpfuse.compiler.toolchain.LibraryPath;
import io.warpfuse.compiler.toolchain.LibraryThreads;
import io.warpfuse.compiler.toolchain.NativeBytes;
import io.warpfuse.compiler.toolchain.NativeCopies;
import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.ToolchainException;
import io.warpfuse.compiler.toolchain.Version;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** NVIDIA's runtime linker: LTO-IR, PTX, cubins and fatbins to a cubin. Needs no GPU, and is safe for many threads. */
public final class NvJitLink {
    interface Functions extends Library {
        int nvJitLinkVersion(int[] major, int[] minor);

        int nvJitLinkCreate(PointerByReference handle, int count, Pointer options);

        int nvJitLinkDestroy(PointerByReference handle);

        int nvJitLinkAddData(Pointer handle, int type, Pointer data, long size, Pointer name);

        int nvJitLinkComplete(Pointer handle);

        int nvJitLinkGetLinkedCubinSize(Pointer handle, long[] size);

        int nvJitLinkGetLinkedCubin(Pointer handle, byte[] cubin);

        int nvJitLinkGetLinkedPtxSize(Pointer handle, long[] size);

        int nvJitLinkGetLinkedPtx(Pointer handle, byte[] ptx);

        int nvJitLinkGetErrorLogSize(Pointer handle, long[] size);

        int nvJitLinkGetErrorLog(Pointer handle, byte[] log);

        int nvJitLinkGetInfoLogSize(Pointer handle, long[] size);

        int nvJitLinkGetInfoLog(Pointer handle, byte[] log);
    }

    private static final Architecture KNOWN_TO_ALL = new Architecture(90);

    private final Functions library;
    private final Version version;

    private NvJitLink(Functions library) {
        this.library = library;
        int[] major = new int[1];
        int[] minor = new int[1];
        if (library.nvJitLinkVersion(major, minor) != 0) {
            throw new ToolchainException("nvJitLink does not tell its version");
        }
        version = new Version(major[0], minor[0]);
    }

    public static NvJitLink load(LibraryPath path) {
        return CudaLibrary.NVJITLINK.ofAnyRelease().choose(path, NvJitLink::load, reason -> {});
    }

    static NvJitLink load(Path file) {
        return new NvJitLink(CudaLibrary.NVJITLINK.ofAnyRelease().bind(file, Functions.class));
    }

    public Version version() {
        return version;
    }

    /**
     * Links to a cubin, or to PTX where the options hold {@code -ptx}. An LTO-IR input turns {@code -lto} on.
     *
     * @param options nvJitLink's own, other than {@code -arch}
     */
    public Output link(Architecture architecture, List<Code> inputs, List<String> options) {
        List<String> all = new ArrayList<>(options);
        all.add("-arch=" + architecture.real());
        if (!all.contains("-lto") && inputs.stream().anyMatch(input -> input.format() == CodeFormat.LTO_IR)) {
            all.add("-lto");
        }
        return LibraryThreads.call(() -> {
            try (NativeCopies copies = new NativeCopies()) {
                PointerByReference handle = create(all, copies);
                try {
                    return complete(handle.getValue(), inputs, all.contains("-ptx"), copies);
                } finally {
                    library.nvJitLinkDestroy(handle);
                }
            }
        });
    }

    /** Whether this release knows an option. */
    boolean accepts(String option) {
        return LibraryThreads.call(() -> {
            try (NativeCopies copies = new NativeCopies()) {
                library.nvJitLinkDestroy(create(List.of("-arch=" + KNOWN_TO_ALL.real(), option), copies));
                return true;
            } catch (ToolchainException refusal) {
                return false;
            }
        });
    }

    // A failure leaves a half-made handle, which has a log. It is never destroyed: 12.4 crashes on that.
    private PointerByReference create(List<String> options, NativeCopies copies) {
        PointerByReference handle = new PointerByReference();
        int created = library.nvJitLinkCreate(handle, options.size(), copies.of(options));
        check(created, handle.getValue(), "take the options " + String.join(" ", options));
        return handle;
    }

    private Output complete(Pointer linker, List<Code> inputs, boolean toPtx, NativeCopies copies) {
        // Each is checked, since nvJitLinkComplete reports success after an input was refused.
        for (Code input : inputs) {
            byte[] bytes = input.terminated();
            int added = library.nvJitLinkAddData(
                    linker, inputType(input), copies.of(bytes), bytes.length, copies.of(input.name()));
            check(added, linker, "take " + input.name());
        }
        check(library.nvJitLinkComplete(linker), linker, "link");
        byte[] linked = toPtx
                ? new NativeBytes(library::nvJitLinkGetLinkedPtxSize, library::nvJitLinkGetLinkedPtx)
                        .readText(linker)
                        .getBytes(UTF_8)
                : new NativeBytes(library::nvJitLinkGetLinkedCubinSize, library::nvJitLinkGetLinkedCubin).read(linker);
        if (linked.length == 0) {
            throw new ToolchainException("nvJitLink made no code", log(linker));
        }
        return new Output(new Code("linked", linked), log(linker));
    }

    // The values of nvJitLinkInputType.
    private static int inputType(Code input) {
        return switch (input.format()) {
            case CUBIN -> 1;
            case PTX -> 2;
            case LTO_IR -> 3;
            case FATBIN -> 4;
            case HOST_OBJECT -> 5;
            default -> throw new ToolchainException(input.name() + " is not LTO-IR, PTX, a cubin or a fatbin");
        };
    }

    // The codes mean different things in CUDA 12 and 13, so the log does the explaining.
    private void check(int result, @Nullable Pointer linker, String action) {
        if (result != 0) {
            throw new ToolchainException("nvJitLink could not " + action, linker == null ? "" : log(linker));
        }
    }

    private String log(Pointer linker) {
        return new NativeBytes(library::nvJitLinkGetErrorLogSize, library::nvJitLinkGetErrorLog).readText(linker)
                + new NativeBytes(library::nvJitLinkGetInfoLogSize, library::nvJitLinkGetInfoLog).readText(linker);
    }
}
