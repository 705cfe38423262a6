package io.warpfuse.compiler.toolchain.hip;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Library;
import com.sun.jna.ptr.PointerByReference;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.CodeFormat;
import io.warpfuse.compiler.toolchain.LibraryPath;
import io.warpfuse.compiler.toolchain.LibraryThreads;
import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.SharedLibrary;
import io.warpfuse.compiler.toolchain.ToolchainException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** AMD's code object manager: the linker underneath hipRTC, whose own link calls fail without a GPU. */
public final class Comgr {
    // A handle is a struct of one 64-bit word, which is passed as that word.
    interface Functions extends Library {
        int amd_comgr_status_string(int status, PointerByReference text);

        int amd_comgr_create_data(int kind, long[] data);

        int amd_comgr_release_data(long data);

        int amd_comgr_set_data(long data, long size, byte[] bytes);

        int amd_comgr_set_data_name(long data, String name);

        int amd_comgr_get_data(long data, long[] size, byte @Nullable [] bytes);

        int amd_comgr_create_data_set(long[] set);

        int amd_comgr_destroy_data_set(long set);

        int amd_comgr_data_set_add(long set, long data);

        int amd_comgr_action_data_get_data(long set, int kind, long index, long[] data);

        int amd_comgr_create_action_info(long[] settings);

        int amd_comgr_destroy_action_info(long settings);

        int amd_comgr_action_info_set_isa_name(long settings, String name);

        int amd_comgr_action_info_set_option_list(long settings, String[] options, long count);

        // Not a boolean, which JNA would pass as -1.
        int amd_comgr_action_info_set_logging(long settings, byte logging);

        int amd_comgr_do_action(int action, long settings, long inputs, long outputs);
    }

    // Version 3 numbers the actions differently.
    private static final SharedLibrary LIBRARY =
            new SharedLibrary("AMD's comgr 2", List.of("libamd_comgr.so.2"), Optional.empty());

    private static final int DATA_LOG = 5;
    private static final int DATA_BITCODE = 6;
    private static final int DATA_EXECUTABLE = 8;
    private static final int LINK_BITCODE = 4;
    private static final int GENERATE_CODE = 6;
    private static final int LINK_EXECUTABLE = 9;

    private final Functions library;

    private Comgr(Functions library) {
        this.library = library;
    }

    public static Comgr load(LibraryPath path) {
        return new Comgr(LIBRARY.bind(path, Functions.class));
    }

    /** Links LLVM bitcode to a code object for a target such as {@code gfx90a:xnack+}. */
    public Output link(String target, List<Code> inputs) {
        return LibraryThreads.call(() -> {
            try (Job job = new Job(target)) {
                inputs.forEach(input -> requireBitcodeFor(target, input));
                long linked = job.run(LINK_BITCODE, job.bitcode(inputs));
                long generated = job.run(GENERATE_CODE, linked, "-O3");
                long executable = job.run(LINK_EXECUTABLE, generated, "-Wl,--no-undefined");
                return new Output(new Code("linked", job.read(executable, DATA_EXECUTABLE)), "");
            }
        });
    }

    private static void requireBitcodeFor(String target, Code input) {
        if (input.format() != CodeFormat.LLVM_BITCODE) {
            throw new ToolchainException(input.name() + " is not LLVM bitcode: compile it with -fgpu-rdc");
        }
        String wanted = target.replaceFirst(":.*", "");
        String found = Bitcode.processor(input.bytes()).orElse(wanted);
        if (!found.equals(wanted)) {
            throw new ToolchainException(input.name() + " was compiled for " + found + ", not " + wanted);
        }
    }

    void requireKnown(String target) {
        new Job(target).close();
    }

    /** The settings of one link, and every handle that it makes. */
    private final class Job implements AutoCloseable {
        private final Deque<Runnable> cleanups = new ArrayDeque<>();
        private final long settings;

        Job(String target) {
            settings = own(library::amd_comgr_create_action_info, library::amd_comgr_destroy_action_info);
            if (!target.startsWith("gfx")
                    || library.amd_comgr_action_info_set_isa_name(settings, "amdgcn-amd-amdhsa--" + target) != 0) {
                library.amd_comgr_destroy_action_info(settings);
                throw new ToolchainException("'" + target + "' is not an AMD target such as gfx90a or gfx90a:xnack+");
            }
            check(library.amd_comgr_action_info_set_logging(settings, (byte) 1));
        }

        long bitcode(List<Code> inputs) {
            long set = newSet();
            for (Code input : inputs) {
                long data = own(
                        handle -> library.amd_comgr_create_data(DATA_BITCODE, handle), library::amd_comgr_release_data);
                check(library.amd_comgr_set_data(data, input.bytes().length, input.bytes()));
                // It becomes the name of a temporary file, so it must be plain and unique.
                check(library.amd_comgr_set_data_name(data, "input" + cleanups.size() + ".bc"));
                check(library.amd_comgr_data_set_add(set, data));
            }
            return set;
        }

        long run(int action, long inputs, String... options) {
            long outputs = newSet();
            check(library.amd_comgr_action_info_set_option_list(settings, options, options.length));
            if (library.amd_comgr_do_action(action, settings, inputs, outputs) != 0) {
                throw new ToolchainException("comgr could not link", new String(read(outputs, DATA_LOG), UTF_8));
            }
            return outputs;
        }

        byte[] read(long set, int kind) {
            long data = own(
                    handle -> library.amd_comgr_action_data_get_data(set, kind, 0, handle),
                    library::amd_comgr_release_data);
            long[] size = new long[1];
            check(library.amd_comgr_get_data(data, size, null));
            byte[] bytes = new byte[Math.toIntExact(size[0])];
            check(library.amd_comgr_get_data(data, size, bytes));
            return bytes;
        }

        private long newSet() {
            return own(library::amd_comgr_create_data_set, library::amd_comgr_destroy_data_set);
        }

        private long own(ToIntFunction<long[]> create, LongConsumer release) {
            long[] handle = new long[1];
            check(create.applyAsInt(handle));
            cleanups.push(() -> release.accept(handle[0]));
            return handle[0];
        }

        private void check(int status) {
            if (status != 0) {
                PointerByReference text = new PointerByReference();
                boolean known = library.amd_comgr_status_string(status, text) == 0;
                throw new ToolchainException(
                        "comgr failed with " + (known ? text.getValue().getString(0) : "status " + status));
            }
        }

        @Override
        public void close() {
            cleanups.forEach(Runnable::run);
        }
    }
}
