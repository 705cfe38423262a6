package io.warpfuse.compiler.cache;

import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.Digest;
import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.Source;
import io.warpfuse.compiler.toolchain.ToolchainException;
import io.warpfuse.compiler.toolchain.cuda.Architecture;
import io.warpfuse.compiler.toolchain.cuda.KernelToolchain;
import io.warpfuse.compiler.toolchain.cuda.Linking;
import io.warpfuse.compiler.toolchain.cuda.PrebuiltOperators;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns row functions into fatbins for one architecture, through a cache of fragments and one of linked code. */
public final class CudaKernelCache {
    private static final Logger LOG = LoggerFactory.getLogger(CudaKernelCache.class);

    private static final long FRAGMENT_BYTES = 16L << 20;
    private static final long LINKED_BYTES = 32L << 20;

    private final KernelToolchain toolchain;
    private final Architecture architecture;
    private final Function<Operator, Optional<Code>> prebuilt;
    private final CodeCache fragments;
    private final CodeCache linked;
    private volatile boolean prebuiltRefused;

    public CudaKernelCache(KernelToolchain toolchain, Architecture architecture, Optional<DiskCache> disk) {
        this(toolchain, architecture, disk, PrebuiltOperators::find);
    }

    CudaKernelCache(
            KernelToolchain toolchain,
            Architecture architecture,
            Optional<DiskCache> disk,
            Function<Operator, Optional<Code>> prebuilt) {
        this.toolchain = toolchain;
        this.architecture = architecture;
        this.prebuilt = prebuilt;
        fragments = new CodeCache(FRAGMENT_BYTES, disk);
        linked = new CodeCache(LINKED_BYTES, disk);
    }

    /** Blocks. A failure is a {@link ToolchainException}. */
    public KernelBinary get(String rowSource, Operator operator) {
        Source row = Source.ofRow(rowSource);
        Digest key = toolchain.linkKey(List.of(keyOf(Source.of(operator)), keyOf(row)), architecture);
        return new KernelBinary(key, linked.prepareAndGet(key, () -> {
            Code fragment = compile(row);
            return () -> link(fragment, operator);
        }));
    }

    /** As {@link #get(String, Operator)}, which links at link time. */
    public KernelBinary get(String rowSource, Operator operator, Linking linking) {
        if (linking == Linking.LINK_TIME) return get(rowSource, operator);
        Source whole = Source.ofRow(operator.source() + rowSource);
        Digest key = toolchain.wholeKey(whole, architecture);
        return new KernelBinary(key, linked.get(key, () -> toolchain.compileWhole(whole, architecture)));
    }

    /** NVRTC's work. */
    public CacheStatistics fragmentStatistics() {
        return fragments.statistics();
    }

    /** nvJitLink's and nvFatbin's work. */
    public CacheStatistics linkStatistics() {
        return linked.statistics();
    }

    private Output link(Code row, Operator operator) {
        Optional<Code> fromJar = prebuiltRefused ? Optional.empty() : prebuilt.apply(operator);
        if (fromJar.isEmpty()) {
            return linkFromSource(row, operator);
        }
        try {
            return toolchain.link(List.of(fromJar.get(), row), architecture);
        } catch (ToolchainException refusal) {
            // Only a link that succeeds without the jar's IR shows that the row function was not to blame.
            Output output = linkFromSource(row, operator);
            prebuiltRefused = true;
            LOG.info("Operators are compiled from source: {}", refusal.getMessage());
            return output;
        }
    }

    private Output linkFromSource(Code row, Operator operator) {
        return toolchain.link(List.of(compile(Source.of(operator)), row), architecture);
    }

    private Code compile(Source source) {
        return fragments
                .get(keyOf(source), () -> toolchain.compile(source, architecture))
                .code();
    }

    private Digest keyOf(Source source) {
        return toolchain.compileKey(source, architecture);
    }
}
