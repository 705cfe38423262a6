package io.warpfuse.bridge.device.cuda;

import io.warpfuse.compiler.toolchain.cuda.Architecture;

/** A GPU. The ordinal is its place among those that this process can see. */
public record GpuDescription(int ordinal, String name, Architecture architecture, long memoryBytes) {}
