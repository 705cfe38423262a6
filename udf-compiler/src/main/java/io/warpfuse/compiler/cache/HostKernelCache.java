package io.warpfuse.compiler.cache;

import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.toolchain.Digest;
import io.warpfuse.compiler.toolchain.Source;
import io.warpfuse.compiler.toolchain.ToolchainException;
import io.warpfuse.compiler.toolchain.host.HostCompiler;
import java.util.List;
import java.util.Optional;

/** Turns row functions into shared libraries for the host back end, through a cache. */
public final class HostKernelCache {
    private static final long LIBRARY_BYTES = 32L << 20;

    private final HostCompiler compiler;
    private final CodeCache libraries;

    public HostKernelCache(HostCompiler compiler, Optional<DiskCache> disk) {
        this.compiler = compiler;
        libraries = new CodeCache(LIBRARY_BYTES, disk);
    }

    /** Blocks. A failure is a {@link ToolchainException}. */
    public KernelBinary get(String rowSource, Operator operator) {
        List<Source> sources = List.of(Source.of(operator), Source.ofRow(rowSource));
        Digest key = compiler.key(sources);
        return new KernelBinary(key, libraries.get(key, () -> compiler.compile(sources)));
    }

    public CacheStatistics statistics() {
        return libraries.statistics();
    }
}
