package io.warpfuse.compiler.snapshot;

import io.warpfuse.compiler.model.JvmClass;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which objects the rows of one class of row function write to, by their paths from the function, and which of their
 * places are scratch. It only grows, and is kept with that class. It is a guess at what is useful: a kernel is right
 * with any map, since it checks each read and write against it.
 */
public final class ScratchMap {
    /** Every row pays for the size of the objects that any row writes to. */
    private static final int MOST_OBJECTS = 256;

    private static final int MOST_ARRAY_BYTES = 16 << 10;

    private static final ClassValue<ScratchMap> KNOWN = new ClassValue<>() {
        @Override
        protected ScratchMap computeValue(Class<?> type) {
            return new ScratchMap();
        }
    };

    /** An object that rows write to, with the slots of its scratch fields or the indexes of its scratch elements. */
    public record Written(Object live, List<Place> path, BitSet scratch) {}

    private final Map<List<Place>, Set<Place>> scratchByPath = new LinkedHashMap<>();

    @SuppressWarnings("UnusedVariable") // Witnesses read it.
    private volatile int version;

    private ScratchMap() {}

    public static ScratchMap of(Object function) {
        return KNOWN.get(function.getClass());
    }

    public static boolean isTooLarge(Object live) {
        JvmClass type = JvmClass.of(live.getClass());
        return type.isArray()
                && (long) Array.getLength(live) * type.elementStorage().bytes() > MOST_ARRAY_BYTES;
    }

    /** Returns false if there is no room for another object. */
    public synchronized boolean learn(List<Place> path, Set<Place> scratch) {
        boolean isNew = !scratchByPath.containsKey(path);
        if (isNew && scratchByPath.size() >= MOST_OBJECTS) return false;
        if (scratchByPath.computeIfAbsent(path, unused -> new HashSet<>()).addAll(scratch) || isNew) version++;
        return true;
    }

    /** This function's own objects, each once. The witness fails when the map has grown. */
    public synchronized List<Written> findIn(Object function, Witness witness) {
        witness.bits(this, JvmClass.of(ScratchMap.class).field("version"));
        List<Written> found = new ArrayList<>();
        IdentityHashMap<Object, BitSet> seen = new IdentityHashMap<>();
        scratchByPath.forEach((path, places) -> {
            Object live = function;
            for (Place step : path) live = live == null ? null : step.follow(live);
            if (live == null || isTooLarge(live)) return;
            BitSet scratch = seen.computeIfAbsent(live, unused -> new BitSet());
            if (seen.size() > found.size()) found.add(new Written(live, path, scratch));
            for (Place place : places) place.markIn(live, scratch);
        });
        return found;
    }
}
