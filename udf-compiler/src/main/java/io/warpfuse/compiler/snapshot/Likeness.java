package io.warpfuse.compiler.snapshot;

import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.Storage;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Each task deserializes its own copy of a closure, and each thread has its own thread-local values. This tells whether a
 * kernel could tell one task's from another's; what they share, such as a broadcast value, is not entered.
 */
public final class Likeness {
    /** Its entries in the two maps and the queue. */
    private static final int HEAP_FOR_A_PAIR = 64;

    /** What an image has of the task that it was made for. */
    public interface Imaged {
        List<JvmField> fieldsRead(JvmClass type);

        /** Whether the object is that task's alone, and a kernel could run as well with a copy. */
        boolean isReplaceable(Object live);

        boolean contains(Object live);

        /** Null unless rows write to it. */
        @Nullable
        Written written(Object live);
    }

    /** The value that an image has for a {@code ThreadLocal}. */
    public record ThreadValue(
            Object local, JvmField field, @Nullable Object value) {}

    private record Pair(Object original, Object copy) {}

    private final Imaged image;
    private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();
    private final IdentityHashMap<Object, Object> originals = new IdentityHashMap<>();
    private final Queue<Pair> open = new ArrayDeque<>();
    private final CopyBudget.Account account;
    private final Witness witness;
    private boolean differs;

    /** @param account pays for what this keeps */
    public Likeness(Imaged image, CopyBudget.Account account) {
        this.image = image;
        this.account = account;
        witness = new Witness(account);
    }

    /**
     * Use an instance once.
     *
     * @param threadValues each after the one through which it was reached, if any
     */
    public boolean compare(Object original, List<ThreadValue> threadValues, Object copy) {
        if (!areAlike(original, copy)) return false;
        for (ThreadValue seen : threadValues) {
            if (!areAlike(seen.value(), witness.reference(counterpartOf(seen.local()), seen.field()))) return false;
        }
        return true;
    }

    /** Whether the copy is also like what the original was, whose own task may have changed it, and changed it back, meanwhile. */
    public boolean agreesWith(Witness ofOriginal) {
        return !differs || ofOriginal.holdsOf(each -> copies.getOrDefault(each, each));
    }

    /** Of the objects that only the copy has. */
    public Witness witness() {
        return witness;
    }

    /** What the copy has in the place of one of the image's objects. */
    public Object counterpartOf(Object original) {
        return copies.getOrDefault(original, original);
    }

    /** The reverse. */
    public Object originalOf(Object live) {
        return originals.getOrDefault(live, live);
    }

    private boolean areAlike(@Nullable Object original, @Nullable Object copy) {
        boolean alike = pair(original, copy);
        while (alike && !open.isEmpty()) {
            Pair next = open.remove();
            Written written = image.written(next.original());
            alike = next.copy().getClass().isArray()
                    ? arraysAlike(next, written == null ? new BitSet() : written.scratch())
                    : fieldsAlike(next, written);
        }
        return alike;
    }

    private boolean pair(@Nullable Object original, @Nullable Object copy) {
        if (original == null || copy == null) return original == copy;
        if (copies.containsKey(original) || originals.containsKey(copy)) return copies.get(original) == copy;
        account.charge(HEAP_FOR_A_PAIR);
        copies.put(original, copy);
        originals.put(copy, original);
        if (original == copy) return true;
        differs = true;
        return image.isReplaceable(original)
                && !image.contains(copy)
                && JvmClass.of(original.getClass()) == JvmClass.of(copy.getClass())
                && open.add(new Pair(original, copy));
    }

    private boolean fieldsAlike(Pair pair, @Nullable Written written) {
        for (JvmField field : image.fieldsRead(JvmClass.of(pair.copy().getClass()))) {
            if (field.isPerThread() || (written != null && written.hides(field.slot()))) continue;
            boolean alike = field.storage() == Storage.REFERENCE
                    ? pair(field.readReference(pair.original()), witness.reference(pair.copy(), field))
                    : field.isCache() || field.readBits(pair.original()) == witness.bits(pair.copy(), field);
            if (!alike) return false;
        }
        return true;
    }

    private boolean arraysAlike(Pair pair, BitSet scratch) {
        if (Array.getLength(pair.copy()) != Array.getLength(pair.original())) return false;
        if (!(pair.copy() instanceof Object[]))
            return !scratch.isEmpty() || witness.isLike(pair.copy(), pair.original());
        Object[] references = (Object[]) witness.elements(pair.copy(), scratch);
        for (int i = scratch.nextClearBit(0); i < references.length; i = scratch.nextClearBit(i + 1)) {
            if (!pair(((Object[]) pair.original())[i], references[i])) return false;
        }
        return true;
    }
}
