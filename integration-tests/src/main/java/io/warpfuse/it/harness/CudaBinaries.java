package io.warpfuse.it.harness;

import io.warpfuse.compiler.cache.DiskCache;
import io.warpfuse.compiler.toolchain.CodeFormat;
import io.warpfuse.compiler.toolchain.Digest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;

/** Looks in a job's disk cache, to tell what was really built. */
public final class CudaBinaries {
    private CudaBinaries() {}

    public static long countIn(Path cacheFolder) throws IOException {
        Optional<DiskCache> cache = DiskCache.open(cacheFolder);
        if (cache.isEmpty()) {
            return 0;
        }
        return cache.get().entries().stream()
                .map(entry -> new Digest(FilenameUtils.getBaseName(entry.file().toString())))
                .flatMap(key -> cache.get().read(key).stream())
                .map(output -> output.code().format())
                .filter(format -> format == CodeFormat.FATBIN || format == CodeFormat.CUBIN)
                .count();
    }
}
