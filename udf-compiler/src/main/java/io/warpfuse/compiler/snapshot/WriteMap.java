package io.warpfuse.compiler.snapshot;

import io.warpfuse.compiler.model.JvmClass;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which objects the rows of one piece of code write to, by their paths from the function: which places are scratch, and which
 * objects have stand-ins. It is a guess at what is useful: a kernel is right with any map, since it checks
 * each read and write against it.
 */
public final class WriteMap {
    private static final int MOST_OBJECTS = 256;

    /** The interpreter copies such an array whole for each row. */
    private static final int MOST_ARRAY_BYTES = 4 << 20;

    private static final class Use {
        private final Set<Place> scratch = new HashSet<>();
        private final Set<Place> counted = new HashSet<>();
        private @Nullable JvmClass standIn;
        private boolean mayCount = true;
    }

    private final Map<List<Place>, Use> objects = new LinkedHashMap<>();

    /** The hashes of the keys for which each object was changed. */
    private final Map<List<Place>, Set<Integer>> candidates = new HashMap<>();

    private final LazyMap lazies = new LazyMap();

    @SuppressWarnings("UnusedVariable") // Witnesses read it.
    private volatile int version;

    public LazyMap lazies() {
        return lazies;
    }

    public static boolean isTooLarge(Object live) {
        JvmClass type = JvmClass.of(live.getClass());
        return type.isArray()
                && (long) Array.getLength(live) * type.elementStorage().bytes() > MOST_ARRAY_BYTES;
    }

    /** Returns false if there is no room for another object. */
    public synchronized boolean learn(List<Place> path, Set<Place> scratch) {
        boolean isNew = !objects.containsKey(path);
        if (isNew && objects.size() >= MOST_OBJECTS) return false;
        if (objects.computeIfAbsent(path, unused -> new Use()).scratch.addAll(scratch) || isNew) version++;
        return true;
    }

    /** Hears that a row could not finish, and had changed an object through a method that a stand-in could take. */
    public synchronized void consider(List<Place> path, JvmClass standIn, int patience, int key) {
        if (candidates.size() >= MOST_OBJECTS && !candidates.containsKey(path)) return;
        Set<Integer> keys = candidates.computeIfAbsent(path, unused -> new HashSet<>());
        keys.add(key);
        if (keys.size() < patience || !learn(path, Set.of())) return;
        Use known = Objects.requireNonNull(objects.get(path));
        known.standIn = standIn;
        known.counted.clear();
        candidates.remove(path);
        version++;
    }

    /** Hears that a row could not finish, and had done nothing with a field but add to it. */
    public synchronized void count(List<Place> path, Place field, JvmClass standIn) {
        if (!learn(path, Set.of())) return;
        Use known = Objects.requireNonNull(objects.get(path));
        boolean fits = known.standIn == null || known.standIn == standIn;
        if (!known.mayCount || !fits || known.scratch.contains(field) || !known.counted.add(field)) return;
        known.standIn = standIn;
        version++;
    }

    /** Hears that a row has added to a counted field under a guard that no replay can take. The object is never counted again. */
    public synchronized void stopCounting(List<Place> path) {
        Use known = Objects.requireNonNull(objects.get(path));
        if (known.counted.isEmpty()) return;
        known.mayCount = false;
        known.counted.clear();
        known.standIn = null;
        version++;
    }

    /** This function's objects, each once, and those with stand-ins first. The witness fails when the map has changed. */
    public synchronized List<Written> findIn(Object function, Witness witness) {
        witness.bits(this, JvmClass.of(WriteMap.class).field("version"));
        List<Written> found = new ArrayList<>();
        IdentityHashMap<Object, Written> seen = new IdentityHashMap<>();
        for (boolean withStandIn : List.of(true, false)) {
            objects.forEach((path, known) -> {
                JvmClass standIn = known.standIn;
                Object live = withStandIn == (standIn != null) ? Place.endOf(path, function) : null;
                if (live == null
                        || isTooLarge(live)
                        || (!known.counted.isEmpty()
                                && slotsOf(known.counted, live).isEmpty())
                        || (standIn != null && !StandIn.create(standIn).suits(live))) return;
                Written written = seen.computeIfAbsent(
                        live, unused -> new Written(live, path, new BitSet(), slotsOf(known.counted, live), standIn));
                if (seen.size() > found.size()) found.add(written);
                if (written.isOutOfSight()) return;
                written.scratch().or(slotsOf(known.scratch, live));
                written.scratch().andNot(written.counted());
            });
        }
        return found;
    }

    private static BitSet slotsOf(Set<Place> places, Object live) {
        BitSet slots = new BitSet();
        places.forEach(place -> place.markIn(live, slots));
        return slots;
    }
}
