package io.warpfuse.compiler.cache;

import io.warpfuse.compiler.toolchain.Digest;
import io.warpfuse.compiler.toolchain.Output;

/**
 * An operator with its row function, ready to load.
 *
 * @param key the same for all that is built from the same sources with the same tools
 */
public record KernelBinary(Digest key, Output output) {}
