package io.warpfuse.bridge.device;

import io.warpfuse.compiler.toolchain.Digest;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One device's loaded code, by the key of its binary. Past the capacity, the least recently used module that has no
 * lease is unloaded. Loading and unloading hold up no other key.
 */
public final class ModuleCache<M> implements AutoCloseable {
    private final Consumer<M> unload;

    // Guarded by this, as each slot's lease count is.
    private final Map<Digest, Slot> slots = new LinkedHashMap<>(16, 0.75f, true);
    private int capacity;
    private boolean closed;

    public ModuleCache(int capacity, Consumer<M> unload) {
        this.capacity = capacity;
        this.unload = unload;
    }

    /** A failed load is not remembered: memory may be free the next time. */
    public Lease lease(Digest key, Supplier<M> load) {
        Slot slot = claim(key);
        try {
            return new Lease(slot, slot.load(load));
        } catch (RuntimeException | Error e) {
            release(slot);
            throw e;
        }
    }

    public synchronized DeviceUsage.Modules usage() {
        return new DeviceUsage.Modules(
                (int) slots.values().stream()
                        .filter(slot -> slot.module != null)
                        .count(),
                slots.values().stream().mapToInt(slot -> slot.leases).sum());
    }

    /** Unloads idle modules now, and the others as their leases end. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            capacity = 0;
        }
        evict().forEach(Slot::unload);
    }

    private synchronized Slot claim(Digest key) {
        if (closed) {
            throw new DeviceException("the device is closed");
        }
        Slot slot = slots.computeIfAbsent(key, absent -> new Slot());
        slot.leases++;
        return slot;
    }

    private void release(Slot slot) {
        synchronized (this) {
            slot.leases--;
        }
        evict().forEach(Slot::unload);
    }

    private synchronized List<Slot> evict() {
        List<Slot> evicted = new ArrayList<>();
        Iterator<Slot> oldestFirst = slots.values().iterator();
        while (slots.size() > capacity && oldestFirst.hasNext()) {
            Slot slot = oldestFirst.next();
            if (slot.leases == 0) {
                oldestFirst.remove();
                evicted.add(slot);
            }
        }
        return evicted;
    }

    private final class Slot {
        private int leases;
        private volatile @Nullable M module;

        synchronized M load(Supplier<M> load) {
            M loaded = module;
            if (loaded == null) {
                loaded = load.get();
                module = loaded;
            }
            return loaded;
        }

        synchronized void unload() {
            if (module != null) {
                unload.accept(module);
            }
        }
    }

    /** Keeps a module loaded. */
    public final class Lease implements AutoCloseable {
        private final Slot slot;
        private final M module;
        private final AtomicBoolean ended = new AtomicBoolean();

        private Lease(Slot slot, M module) {
            this.slot = slot;
            this.module = module;
        }

        public M module() {
            if (ended.get()) {
                throw new DeviceException("the kernel is closed");
            }
            return module;
        }

        @Override
        public void close() {
            if (!ended.getAndSet(true)) {
                release(slot);
            }
        }
    }
}
