package io.warpfuse.compiler.cache;

import java.time.Duration;

/**
 * What one cache has done so far.
 *
 * @param memoryHits requests that found a result, a failure or another thread's build
 * @param builds runs of the compiler or linker, failed ones included
 * @param buildTime their total
 */
public record CacheStatistics(long memoryHits, long diskHits, long builds, long failures, Duration buildTime) {
    public static final CacheStatistics NONE = new CacheStatistics(0, 0, 0, 0, Duration.ZERO);
}
