package io.warpfuse.bridge.column;

import static io.warpfuse.bridge.column.RawMemory.UNSAFE;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.Kernel;
import io.warpfuse.bridge.device.Memory;
import io.warpfuse.bridge.device.Stream;
import io.warpfuse.compiler.abi.Operator;

/** Hands out exactly the host memory that is asked for, full of garbage, so that every growth moves a batch. */
final class CappedMemoryDevice implements Device {
    private final long cap;
    private long used;

    CappedMemoryDevice(long cap) {
        this.cap = cap;
    }

    long used() {
        return used;
    }

    @Override
    public Memory allocateHost(long bytes) {
        if (used + bytes > cap) {
            throw new DeviceException("over the cap");
        }
        used += bytes;
        long start = UNSAFE.allocateMemory(bytes + 64);
        UNSAFE.setMemory(start, bytes + 64, (byte) 0x5A);
        return new Memory() {
            @Override
            public long address() {
                return RawMemory.align(start);
            }

            @Override
            public long size() {
                return bytes;
            }

            @Override
            public void close() {
                used -= bytes;
                UNSAFE.freeMemory(start);
            }
        };
    }

    @Override
    public String name() {
        return "host memory only";
    }

    @Override
    public boolean isGpu() {
        return false;
    }

    @Override
    public boolean usable() {
        return true;
    }

    @Override
    public Memory allocateDevice(long bytes, long mostBytes) {
        throw new DeviceException(name());
    }

    @Override
    public long deviceRoom() {
        return 0;
    }

    @Override
    public void trim() {}

    @Override
    public Stream openStream() {
        throw new DeviceException(name());
    }

    @Override
    public Kernel kernel(String rowSource, Operator operator, boolean recursive) {
        throw new DeviceException(name());
    }

    @Override
    public void close() {}
}
