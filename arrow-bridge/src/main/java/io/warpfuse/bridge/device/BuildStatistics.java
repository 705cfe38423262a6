package io.warpfuse.bridge.device;

import io.warpfuse.compiler.cache.CacheStatistics;

/**
 * Counts and times of each step that builds a kernel. A step that a device does not take is all zeros.
 *
 * @param compile NVRTC
 * @param link nvJitLink and nvFatbin
 * @param hostCompile the host back end's C++ compiler
 */
public record BuildStatistics(CacheStatistics compile, CacheStatistics link, CacheStatistics hostCompile) {
    public static final BuildStatistics NONE =
            new BuildStatistics(CacheStatistics.NONE, CacheStatistics.NONE, CacheStatistics.NONE);
}
