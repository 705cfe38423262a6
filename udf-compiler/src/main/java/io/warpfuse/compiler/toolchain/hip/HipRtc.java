package io.warpfuse.compiler.toolchain.hip;

import com.sun.jna.Library;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.LibraryPath;
import io.warpfuse.compiler.toolchain.LibraryThreads;
import io.warpfuse.compiler.toolchain.NativeBytes;
import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.SharedLibrary;
import io.warpfuse.compiler.toolchain.Source;
import io.warpfuse.compiler.toolchain.ToolchainException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** AMD's runtime compiler: HIP C++ to a code object or LLVM bitcode. Needs no GPU. Warpfuse never runs its output. */
public final class HipRtc {
    interface Functions extends Library {
        String hiprtcGetErrorString(int result);

        int hiprtcCreateProgram(
                PointerByReference program, String text, String name, int count, String[] headers, String[] names);

        int hiprtcDestroyProgram(PointerByReference program);

        int hiprtcCompileProgram(Pointer program, int count, String[] options);

        int hiprtcGetProgramLogSize(Pointer program, long[] size);

        int hiprtcGetProgramLog(Pointer program, byte[] log);

        int hiprtcGetCodeSize(Pointer program, long[] size);

        int hiprtcGetCode(Pointer program, byte[] code);

        int hiprtcGetBitcodeSize(Pointer program, long[] size);

        int hiprtcGetBitcode(Pointer program, byte[] code);
    }

    /** The option that asks for bitcode, which {@link Comgr#link} takes, in place of a code object. */
    public static final String RELOCATABLE = "-fgpu-rdc";

    private static final SharedLibrary LIBRARY =
            new SharedLibrary("hipRTC", List.of("libhiprtc.so.6"), Optional.of("libhiprtc-builtins.so."));

    private final Functions library;
    private final Comgr linker;

    private HipRtc(Functions library, Comgr linker) {
        this.library = library;
        this.linker = linker;
    }

    public static HipRtc load(LibraryPath path) {
        return new HipRtc(LIBRARY.bind(path, Functions.class), Comgr.load(path));
    }

    /** Compiles for a target such as {@code gfx90a:xnack+}. The options are Clang's. */
    public Output compile(Source source, String target, List<String> options) {
        // hipRTC crashes the process on a target that it does not know.
        linker.requireKnown(target);
        String[] all = Stream.concat(Stream.of("--offload-arch=" + target), options.stream())
                .toArray(String[]::new);
        NativeBytes code = options.contains(RELOCATABLE)
                ? new NativeBytes(library::hiprtcGetBitcodeSize, library::hiprtcGetBitcode)
                : new NativeBytes(library::hiprtcGetCodeSize, library::hiprtcGetCode);
        return LibraryThreads.call(() -> {
            PointerByReference handle = create(source);
            try {
                Pointer program = handle.getValue();
                int result = library.hiprtcCompileProgram(program, all.length, all);
                String log = new NativeBytes(library::hiprtcGetProgramLogSize, library::hiprtcGetProgramLog)
                        .readText(program);
                byte[] bytes = result == 0 ? code.read(program) : new byte[0];
                if (bytes.length == 0) {
                    throw new ToolchainException("hipRTC could not compile " + source.name(), log);
                }
                return new Output(new Code(source.name(), bytes), log);
            } finally {
                library.hiprtcDestroyProgram(handle);
            }
        });
    }

    private PointerByReference create(Source source) {
        PointerByReference handle = new PointerByReference();
        String[] names = source.headers().keySet().toArray(String[]::new);
        String[] headers = source.headers().values().toArray(String[]::new);
        int result = library.hiprtcCreateProgram(handle, source.text(), source.name(), names.length, headers, names);
        if (result != 0) {
            throw new ToolchainException(
                    "hipRTC could not take " + source.name() + ": " + library.hiprtcGetErrorString(result));
        }
        return handle;
    }
}
