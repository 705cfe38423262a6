package io.warpfuse.compiler.snapshot;

import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.Storage;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads live objects, and keeps each value that could change, so as to tell later whether any has. It is filled by
 * one thread, and then only asked.
 */
public final class Witness {
    /** Comparing this many array elements costs about what one field does. */
    private static final int ELEMENTS_PER_FIELD = 32;

    /** One of the records below, and its place in a list. */
    private static final int HEAP_FOR_A_RECORD = 40;

    private record SeenField(
            @Nullable Object holder,
            JvmField field,
            long bits,
            @Nullable Object reference) {
        boolean holds() {
            return field.storage() == Storage.REFERENCE
                    ? field.readReference(holder) == reference
                    : field.readBits(holder) == bits;
        }
    }

    private record SeenArray(Object live, Object copy) {
        boolean holds() {
            return Elements.areSame(live, copy);
        }
    }

    /**
     * A place that no longer has the value that was read.
     *
     * @param holder null for a static field
     * @param field null for any of an array's elements
     */
    public record Change(@Nullable Object holder, @Nullable JvmField field) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record SeenElement(
            Object[] array, int index, @Nullable Object element) {}

    private final List<SeenField> fields = new ArrayList<>();
    private final List<SeenArray> arrays = new ArrayList<>();
    private final List<SeenElement> singleElements = new ArrayList<>();

    /** These may be filled, and the witness still hold. */
    private final List<SeenField> blanks = new ArrayList<>();

    /** So may the nulls of these. */
    private final List<SeenArray> sparseArrays = new ArrayList<>();

    private final CopyBudget.@Nullable Account account;
    /** What the account takes to be the holder of the copies. Revisions share it. */
    private final Object anchor;

    private long elements;

    /** For a few small objects, which no budget need count. */
    public Witness() {
        account = null;
        anchor = this;
    }

    /** Each way to read throws {@code UnsupportedCodeException} if the account's budget has no room. */
    public Witness(CopyBudget.Account account) {
        this.account = account;
        anchor = new Object();
        account.heldBy(anchor);
    }

    private Witness(Witness earlier) {
        account = earlier.account;
        anchor = earlier.anchor;
    }

    /** A witness of all that still holds, which may be filled further. What does not is added to the list. */
    public Witness revise(List<Change> changes) {
        Witness next = new Witness(this);
        revise(fields, next.fields, changes);
        revise(blanks, next.blanks, changes);
        next.elements =
                reviseArrays(arrays, next.arrays, changes) + reviseArrays(sparseArrays, next.sparseArrays, changes);
        for (SeenElement seen : singleElements) {
            if (seen.array()[seen.index()] == seen.element()) next.singleElements.add(seen);
            else changes.add(new Change(seen.array(), null));
        }
        return next;
    }

    private static void revise(List<SeenField> all, List<SeenField> holding, List<Change> changes) {
        for (SeenField seen : all) {
            if (seen.holds()) holding.add(seen);
            else changes.add(new Change(seen.holder(), seen.field()));
        }
    }

    /** Returns how many elements those that hold have. */
    private static long reviseArrays(List<SeenArray> all, List<SeenArray> holding, List<Change> changes) {
        long count = 0;
        for (SeenArray seen : all) {
            if (!seen.holds()) {
                changes.add(new Change(seen.live(), null));
            } else {
                holding.add(seen);
                count += Array.getLength(seen.live());
            }
        }
        return count;
    }

    /** Notes a field that was found blank. Each row that reads it says so. */
    public void blank(Object holder, JvmField field, Lazy lazy) {
        add(blanks, new SeenField(holder, field, lazy.blank(), null));
    }

    /** As {@link #elements(Object)}, for an array whose nulls are blanks. */
    public Object[] sparseElements(Object[] array) {
        if (account != null) account.charge(Elements.bytesOf(array));
        Object[] copy = array.clone();
        add(sparseArrays, new SeenArray(array, copy));
        elements += array.length;
        return copy;
    }

    public boolean hasFilledBlanks() {
        for (SeenField blank : blanks) {
            if (!blank.holds()) return true;
        }
        for (SeenArray array : sparseArrays) {
            if (!array.holds()) return true;
        }
        return false;
    }

    /** For a static field the holder is null. */
    public long bits(@Nullable Object holder, JvmField field) {
        long bits = field.readBits(holder);
        if (canChange(field)) add(fields, new SeenField(holder, field, bits, null));
        return bits;
    }

    public @Nullable Object reference(@Nullable Object holder, JvmField field) {
        Object reference = field.readReference(holder);
        if (canChange(field)) add(fields, new SeenField(holder, field, 0, reference));
        return reference;
    }

    /** Returns a copy of the array, which the caller must not change. */
    public Object elements(Object array) {
        if (Array.getLength(array) == 0) return array;
        if (account != null && isShared(array))
            return keep(array, account.budget().arrays().copyOf(array, account));
        if (account != null) account.charge(HEAP_FOR_A_RECORD + Elements.bytesOf(array));
        return keep(array, Elements.copyOf(array));
    }

    /** Whether an array of primitives has the elements of another. If so, they share that one's copy. */
    boolean isLike(Object array, Object other) {
        Object shared = account != null && isShared(array)
                ? account.budget().arrays().copyOfEqual(other, array, account)
                : null;
        return Elements.areSame(other, shared == null ? elements(array) : keep(array, shared));
    }

    private static boolean isShared(Object array) {
        return !(array instanceof Object[]) && Elements.bytesOf(array) >= SharedArrays.LEAST_BYTES;
    }

    private Object keep(Object array, Object copy) {
        add(arrays, new SeenArray(array, copy));
        elements += Array.getLength(array);
        return copy;
    }

    private <T> void add(List<T> records, T seen) {
        if (account != null) account.charge(HEAP_FOR_A_RECORD);
        records.add(seen);
    }

    /** The same, with zero or null for the ignored elements. Of an array of primitives, all or none are. */
    public Object elements(Object array, BitSet ignored) {
        if (ignored.isEmpty()) return elements(array);
        if (account != null) account.charge(Elements.bytesOf(array));
        Object copy = Array.newInstance(array.getClass().getComponentType(), Array.getLength(array));
        for (int i = ignored.nextClearBit(0); i < Array.getLength(array); i = ignored.nextClearBit(i + 1)) {
            Object element = ((Object[]) array)[i];
            Array.set(copy, i, element);
            add(singleElements, new SeenElement((Object[]) array, i, element));
        }
        return copy;
    }

    /** Whether everything that was read, other than blanks, still has its value. */
    public boolean holds() {
        for (SeenField field : fields) {
            if (!field.holds()) return false;
        }
        for (SeenElement seen : singleElements) {
            if (seen.array()[seen.index()] != seen.element()) return false;
        }
        for (SeenArray array : arrays) {
            if (!array.holds()) return false;
        }
        for (SeenArray array : sparseArrays) {
            if (!Elements.areAmong((Object[]) array.copy(), (Object[]) array.live())) return false;
        }
        return true;
    }

    /** Whether each object that has a counterpart could be replaced by that, and all that was read of it stay the same. */
    boolean holdsOf(UnaryOperator<@Nullable Object> counterparts) {
        for (SeenField seen : fields) {
            Object other = counterparts.apply(seen.holder());
            if (other != seen.holder()
                    && !new SeenField(other, seen.field(), seen.bits(), counterparts.apply(seen.reference())).holds())
                return false;
        }
        for (SeenElement seen : singleElements) {
            Object[] other = (Object[]) Objects.requireNonNull(counterparts.apply(seen.array()));
            if (other != seen.array() && other[seen.index()] != counterparts.apply(seen.element())) return false;
        }
        for (SeenArray seen : arrays) {
            Object other = Objects.requireNonNull(counterparts.apply(seen.live()));
            if (other == seen.live()) continue;
            Object expected = seen.copy() instanceof Object[] references
                    ? Arrays.stream(references).map(counterparts).toArray()
                    : seen.copy();
            if (!Elements.areSame(other, expected)) return false;
        }
        for (SeenArray seen : sparseArrays) {
            Object[] other = (Object[]) Objects.requireNonNull(counterparts.apply(seen.live()));
            if (other != seen.live()
                    && !Elements.areAmong(
                            Arrays.stream((Object[]) seen.copy())
                                    .map(counterparts)
                                    .toArray(),
                            other)) return false;
        }
        return true;
    }

    /** What comparing all of it costs, in field reads: zero only if nothing that was read can change. */
    public long cost() {
        return fields.size()
                + singleElements.size()
                + arrays.size()
                + blanks.size()
                + sparseArrays.size()
                + elements / ELEMENTS_PER_FIELD;
    }

    /** Reflection can change a final field of a user's class, but not what a lambda captured. */
    private static boolean canChange(JvmField field) {
        JvmClass owner = field.owner();
        return !field.isCache() && !(field.isFinal() && (owner.isPlatform() || owner.isLambda() || owner.isOwn()));
    }
}
