package io.warpfuse.compiler.toolchain.cuda;

import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.Digest;
import io.warpfuse.compiler.toolchain.LibraryPath;
import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.Source;
import io.warpfuse.compiler.toolchain.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A matching set of the CUDA libraries, with the options that give a kernel the JVM's arithmetic. */
public final class KernelToolchain {
    private static final Logger LOG = LoggerFactory.getLogger(KernelToolchain.class);

    private static final List<String> COMPILE_OPTIONS = List.of(
            "--std=c++17",
            "--minimal",
            "--disable-warnings",
            "--fmad=false",
            "--ftz=false",
            "--prec-div=true",
            "--prec-sqrt=true");

    // The linker generates the code of LTO-IR, so for that these are the ones that count.
    static final List<String> LINK_OPTIONS =
            List.of("-lto", "-fma=0", "-ftz=0", "-prec-div=1", "-prec-sqrt=1", "-Xptxas=-v");

    // A link that NVIDIA's own cache answered would not run ptxas, whose log tells the stack frames.
    private static final String NO_LINK_CACHE = "-no-cache";

    // A kernel has as many as the hungriest of its functions, and a large program waits for memory unless many warps
    // fit.
    private static final String MOST_REGISTERS = "--maxrregcount=64";
    // A driver older than nvFatbin may not know its compression.
    private static final List<String> FATBIN_OPTIONS = List.of("-64", "-compress=false");

    private static final Version FIRST_WITH_OWN_CACHE = new Version(12, 9);
    private static final Pattern STACK_FRAME = Pattern.compile("(\\d+) bytes stack frame");

    private final Nvrtc compiler;
    private final NvJitLink linker;
    private final Optional<NvFatbin> packer;
    private volatile @Nullable List<String> linkOptions;

    private KernelToolchain(LibraryChoice.Chosen libraries) {
        compiler = libraries.compiler();
        linker = libraries.linker();
        packer = libraries.packer();
    }

    /** The first libraries on the path that work together. */
    public static KernelToolchain load(LibraryPath path) {
        return load(path, Optional.empty(), Optional.empty(), LOG::debug);
    }

    /**
     * The first libraries on the path that work together, know the architecture, and make code that the driver loads.
     *
     * @param account hears a line for each library that is taken, and why each other one was passed over
     */
    public static KernelToolchain load(
            LibraryPath path, Optional<Version> driver, Optional<Architecture> architecture, Consumer<String> account) {
        return new KernelToolchain(new LibraryChoice(path, driver, architecture, account).choose());
    }

    /** Compiles to an LTO-IR fragment. */
    public Output compile(Source source, Architecture architecture) {
        return compiler.compile(source, Nvrtc.Target.LTO_IR, compileOptions(architecture));
    }

    /** Names what {@link #compile} would make. */
    public Digest compileKey(Source source, Architecture architecture) {
        return keyOf(source, compileOptions(architecture));
    }

    /** Compiles to relocatable machine code, which leaves the linker little to do. */
    public Output compileApart(Source source, Architecture architecture) {
        return compiler.compile(source, Nvrtc.Target.CUBIN, apartOptions(architecture));
    }

    /** Names what {@link #compileApart} would make. */
    public Digest apartKey(Source source, Architecture architecture) {
        return keyOf(source, apartOptions(architecture));
    }

    /** Compiles a whole kernel to a cubin, with no link. */
    public Output compileWhole(Source source, Architecture architecture) {
        return compiler.compile(source, Nvrtc.Target.CUBIN, wholeOptions(architecture));
    }

    /** Names what {@link #compileWhole} would make. */
    public Digest wholeKey(Source source, Architecture architecture) {
        return keyOf(source, wholeOptions(architecture));
    }

    private Digest keyOf(Source source, List<String> options) {
        return Digest.of(
                "NVRTC " + compiler.version(),
                String.join(" ", options),
                source.digest().hex());
    }

    /** Links fragments to a fatbin, or without nvFatbin to a cubin. The driver loads either. */
    public Output link(List<Code> fragments, Architecture architecture) {
        Output cubin = linker.link(architecture, fragments, linkOptions());
        if (packer.isEmpty()) {
            return cubin;
        }
        try (NvFatbin.Builder fatbin = packer.get().builder(FATBIN_OPTIONS)) {
            return new Output(
                    fatbin.add(cubin.code(), Optional.of(architecture), "").build(), cubin.log());
        }
    }

    /** Names what {@link #link} would make of the fragments with these keys. */
    public Digest linkKey(List<Digest> fragments, Architecture architecture) {
        List<String> parts = new ArrayList<>(List.of(toString(), architecture.real()));
        parts.addAll(LINK_OPTIONS);
        parts.addAll(FATBIN_OPTIONS);
        fragments.forEach(fragment -> parts.add(fragment.hex()));
        return Digest.of(parts);
    }

    /** The largest stack frame, in bytes, of any function in what {@link #link} made. */
    public static OptionalInt largestStackFrame(Output linked) {
        return STACK_FRAME
                .matcher(linked.log())
                .results()
                .mapToInt(frame -> Integer.parseInt(frame.group(1)))
                .max();
    }

    // The linker is asked at the first link, not when it is loaded: with a warm disk cache it never has to start.
    private List<String> linkOptions() {
        List<String> options = linkOptions;
        if (options == null) {
            options = new ArrayList<>(LINK_OPTIONS);
            if (linker.accepts(NO_LINK_CACHE)) {
                options.add(NO_LINK_CACHE);
            }
            linkOptions = options;
        }
        return options;
    }

    private List<String> compileOptions(Architecture architecture) {
        return optionsWith("-dlto", "-rdc=true", "-arch=" + architecture.virtual());
    }

    private List<String> apartOptions(Architecture architecture) {
        return optionsWith("-rdc=true", MOST_REGISTERS, "--ptxas-options=-v", "-arch=" + architecture.real());
    }

    private List<String> wholeOptions(Architecture architecture) {
        return optionsWith("--ptxas-options=-v", "-arch=" + architecture.real());
    }

    private List<String> optionsWith(String... more) {
        List<String> options = new ArrayList<>(COMPILE_OPTIONS);
        options.addAll(List.of(more));
        if (compiler.version().atLeast(FIRST_WITH_OWN_CACHE)) {
            options.add("--no-cache");
        }
        return options;
    }

    @Override
    public String toString() {
        return "NVRTC " + compiler.version() + ", nvJitLink " + linker.version()
                + packer.map(library -> ", nvFatbin " + library.version()).orElse("");
    }
}
