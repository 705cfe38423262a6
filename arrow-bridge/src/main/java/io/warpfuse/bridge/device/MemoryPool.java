package io.warpfuse.bridge.device;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Keeps blocks for reuse, in size classes, since pinning takes milliseconds and freeing waits for the whole GPU.
 * Blocks in use, idle ones and what is set aside together never exceed the cap. Safe for many threads.
 */
public final class MemoryPool implements AutoCloseable {
    /** Where blocks come from. */
    public interface Allocator {
        /** A block that closing frees; empty where the system has no room. */
        Optional<Memory> allocate(long bytes);
    }

    private static final long SMALLEST_BLOCK = 4096;
    private static final int CLASSES_PER_DOUBLING = 4;
    private static final int MOST_OVERSIZE = 8;

    private final String kind;
    private final long cap;
    private final Allocator allocator;

    // All guarded by this. No deque is empty.
    private final NavigableMap<Long, Deque<Memory>> idle = new TreeMap<>();
    private long idleBytes;
    private long usedBytes;
    private long asideBytes;
    private boolean closed;

    /** @param kind for messages, such as "pinned" */
    public MemoryPool(String kind, long cap, Allocator allocator) {
        this.kind = kind;
        this.cap = cap;
        this.allocator = allocator;
    }

    public Memory allocate(long bytes) {
        return allocate(bytes, Long.MAX_VALUE);
    }

    /** @param mostBytes of an idle block that is taken in place of a new one */
    public Memory allocate(long bytes, long mostBytes) {
        if (bytes < 0) {
            throw new DeviceException("cannot allocate " + bytes + " bytes of " + kind + " memory");
        }
        if (bytes > cap) {
            throw overCap(bytes);
        }
        long size = Math.max(bytes, Math.min(sizeClass(bytes), capForBlocks()));
        return new Lease(
                reserve(size, Math.min(mostBytes, MOST_OVERSIZE * size)).orElseGet(() -> allocateReserved(size)));
    }

    /** Counts memory that is taken for good in some other way, and frees idle blocks to make room for it. */
    public synchronized void setAside(long bytes) {
        if (bytes > room()) {
            throw overCap(bytes);
        }
        correctAside(bytes);
    }

    /** Adds to what is set aside, or takes from it, once the true figure is known. It is never refused. */
    public synchronized void correctAside(long bytes) {
        asideBytes += bytes;
        freeIdleDownTo(Math.max(0, room()));
    }

    public synchronized DeviceUsage.Pool usage() {
        return new DeviceUsage.Pool(usedBytes, idleBytes);
    }

    public synchronized void trim() {
        freeIdleDownTo(0);
    }

    /** Frees the idle blocks now, and the others as they come back. */
    @Override
    public synchronized void close() {
        closed = true;
        freeIdleDownTo(0);
    }

    private synchronized long capForBlocks() {
        return cap - asideBytes;
    }

    public synchronized long room() {
        return capForBlocks() - usedBytes;
    }

    /** The largest size up to this one that is allocated with no waste, or 0. */
    public static long sizeWithin(long bytes) {
        return bytes - bytes % stepOf(bytes);
    }

    private static long stepOf(long bytes) {
        return Math.max(SMALLEST_BLOCK, Long.highestOneBit(bytes) / CLASSES_PER_DOUBLING);
    }

    // Wastes at most a quarter.
    private static long sizeClass(long bytes) {
        long step = stepOf(bytes);
        return Math.max(step, (bytes + step - 1) / step * step);
    }

    /** Counts the bytes as used, and returns an idle block if there is a fitting one. */
    private synchronized Optional<Memory> reserve(long size, long most) {
        if (closed) {
            throw new DeviceException("the device is closed");
        }
        if (size > room()) {
            throw overCap(size);
        }
        // Making room would free a block, which waits for the whole GPU, so a larger one is better.
        Long larger = idleBytes > room() - size ? idle.ceilingKey(size) : null;
        long taken = larger != null && larger <= Math.min(room(), most) ? larger : size;
        Optional<Memory> block = idle.containsKey(taken) ? Optional.of(takeIdle(taken)) : Optional.empty();
        freeIdleDownTo(room() - taken);
        usedBytes += taken;
        return block;
    }

    // Outside the lock, so that other tasks go on reusing blocks meanwhile.
    private Memory allocateReserved(long size) {
        try {
            return allocator
                    .allocate(size)
                    .or(() -> {
                        freeIdleDownTo(0);
                        return allocator.allocate(size);
                    })
                    .orElseThrow(() -> new DeviceException("out of " + kind + " memory: " + size + " bytes wanted"));
        } catch (RuntimeException e) {
            synchronized (this) {
                usedBytes -= size;
            }
            throw e;
        }
    }

    private synchronized void freeIdleDownTo(long bytes) {
        while (idleBytes > bytes) {
            takeIdle(idle.lastKey()).close();
        }
    }

    private Memory takeIdle(long size) {
        Deque<Memory> blocks = Objects.requireNonNull(idle.get(size));
        Memory block = blocks.pop();
        if (blocks.isEmpty()) {
            idle.remove(size);
        }
        idleBytes -= size;
        return block;
    }

    private synchronized void giveBack(Memory block) {
        usedBytes -= block.size();
        if (closed) {
            block.close();
        } else {
            idle.computeIfAbsent(block.size(), size -> new ArrayDeque<>()).push(block);
            idleBytes += block.size();
        }
    }

    private synchronized DeviceException overCap(long bytes) {
        return new DeviceException(bytes + " more bytes of " + kind + " memory would pass its cap of " + cap + ", with "
                + (usedBytes + asideBytes) + " in use");
    }

    private final class Lease implements Memory {
        private final Memory block;
        private final AtomicBoolean returned = new AtomicBoolean();

        Lease(Memory block) {
            this.block = block;
        }

        @Override
        public long address() {
            return block.address();
        }

        @Override
        public long size() {
            return block.size();
        }

        @Override
        public void close() {
            if (!returned.getAndSet(true)) {
                giveBack(block);
            }
        }
    }

    /** What an {@link Allocator} returns. */
    public record Block(long address, long size, Runnable free) implements Memory {
        @Override
        public void close() {
            free.run();
        }
    }
}
