package io.warpfuse.bridge.launch;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.Memory;
import io.warpfuse.bridge.device.MemoryPool;
import io.warpfuse.compiler.toolchain.CompileThread;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Shares one device's memory for heaps among the launches of all tasks, and gives it back when none has come for a while. */
final class Scheduler {
    private static final Duration IDLE = Duration.ofSeconds(20);

    private final Device device;
    private final Duration idle;
    private long leasedBytes;
    private int leases;
    private int launchers;
    private long lastUsed;
    private boolean watching;

    /** Heaps for one pass over a batch. */
    final class Heaps implements AutoCloseable {
        private final Memory memory;

        private Heaps(Memory memory) {
            this.memory = memory;
        }

        Memory memory() {
            return memory;
        }

        @Override
        public void close() {
            memory.close();
            count(-1, -memory.size());
        }
    }

    Scheduler(Device device) {
        this(device, IDLE);
    }

    Scheduler(Device device, Duration idle) {
        this.device = device;
        this.idle = idle;
    }

    /** An equal part, for one more launch of so many, of what images, stacks and outputs leave. */
    long share(int expectedLaunches) {
        return MemoryPool.sizeWithin(fullShare(expectedLaunches) / 8 * 7);
    }

    /** With nothing to spare. A block of up to this is reused, so that a share which wavers frees none. */
    private synchronized long fullShare(int expectedLaunches) {
        return Math.max(0, device.deviceRoom() + leasedBytes) / Math.max(expectedLaunches, leases + 1);
    }

    /** As much as is wanted, within the share. If the device lacks that, less will do, down to the least. */
    Heaps lease(long wanted, int expectedLaunches, long least) {
        // Few sizes, so that blocks are reused: freeing one waits for the whole device.
        long bytes = Math.min(share(expectedLaunches), Long.highestOneBit(2 * wanted - 1));
        for (; ; bytes /= 2) {
            try {
                Heaps heaps = new Heaps(device.allocateDevice(Math.max(least, bytes), fullShare(expectedLaunches)));
                count(1, heaps.memory.size());
                return heaps;
            } catch (DeviceException refusal) {
                if (bytes <= least) throw refusal;
            }
        }
    }

    private synchronized void count(int more, long bytes) {
        leases += more;
        leasedBytes += bytes;
    }

    synchronized void enter() {
        launchers++;
    }

    synchronized void leave() {
        lastUsed = System.nanoTime();
        if (--launchers > 0 || watching) return;
        CompileThread.execute(this::trimWhenIdle);
        watching = true;
    }

    private void trimWhenIdle() {
        for (long left = untilIdle(); left > 0; left = untilIdle()) LockSupport.parkNanos(left);
        device.trim();
    }

    private synchronized long untilIdle() {
        long left = launchers > 0 ? idle.toNanos() : lastUsed + idle.toNanos() - System.nanoTime();
        watching = left > 0;
        return left;
    }
}
