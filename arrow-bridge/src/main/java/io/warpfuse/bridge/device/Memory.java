package io.warpfuse.bridge.device;

/** A block of native memory, aligned to 64 bytes and not cleared. Closing returns it to its pool. */
public interface Memory extends AutoCloseable {
    long address();

    /** At least what was asked for. */
    long size();

    @Override
    void close();
}
