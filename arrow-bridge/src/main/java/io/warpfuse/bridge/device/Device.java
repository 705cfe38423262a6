package io.warpfuse.bridge.device;

import io.warpfuse.compiler.abi.Operator;

/** A GPU, or the host back end. Safe for many threads. Every failure is a {@link DeviceException}. */
public interface Device extends AutoCloseable {
    /** For people, such as "NVIDIA H100 80GB HBM3" or "host back end". */
    String name();

    boolean isGpu();

    /** False once an error has ruined the context for this process, which the device logs, or the JVM is shutting down. */
    boolean usable();

    /** Pinned memory from a capped pool. Kernels can address it too, at the same address. */
    Memory allocateHost(long bytes);

    /** Device memory from a capped pool. */
    default Memory allocateDevice(long bytes) {
        return allocateDevice(bytes, Long.MAX_VALUE);
    }

    /** The same. An idle block that is larger than was asked for may serve, but none larger than the most. */
    Memory allocateDevice(long bytes, long mostBytes);

    /** What {@link #allocateDevice} could still give under the cap. */
    long deviceRoom();

    /** Gives back the device memory that nothing is using. Never throws. */
    void trim();

    /** Gives back the stacks that no open kernel needs. If there are any, that waits for all launches. Never throws. */
    default void trimStacks() {}

    Stream openStream();

    /**
     * Compiles a row function, links it with an operator and loads it, each step through its cache. Blocks, and
     * does the work once however many threads ask.
     *
     * @param recursive whether the code can recurse, and so needs a stack beyond its static frames
     */
    Kernel kernel(String rowSource, Operator operator, boolean recursive);

    /** What {@link #kernel} has cost so far. */
    default BuildStatistics statistics() {
        return BuildStatistics.NONE;
    }

    /** Never throws. */
    default DeviceUsage usage() {
        return DeviceUsage.NONE;
    }

    /** Memory, streams and kernels that are still open stay valid until they are closed. */
    @Override
    void close();
}
