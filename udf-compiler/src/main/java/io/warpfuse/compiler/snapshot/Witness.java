package io.warpfuse.compiler.snapshot;

import io.warpfuse.compiler.model.Bits;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.Storage;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads live objects, and keeps each value that could change, so as to tell later whether any has. It is filled by
 * one thread, and then only asked.
 */
public final class Witness {
    /** Arrays that their owner never changes or hands out. */
    private static final List<String> FROZEN_ARRAYS = List.of("java/lang/String.value", "java/math/BigInteger.mag");

    /** Comparing this many array elements costs about what one field does. */
    private static final int ELEMENTS_PER_FIELD = 32;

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

    private record SeenArray(Object live, Object copy) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record SeenElement(
            Object[] array, int index, @Nullable Object element) {}

    private final List<SeenField> fields = new ArrayList<>();
    private final List<SeenArray> arrays = new ArrayList<>();
    private final List<SeenElement> singleElements = new ArrayList<>();
    private long elements;

    public static boolean holdsFrozenArray(JvmField field) {
        return field.owner().isPlatform() && field.descriptor().charAt(0) == '[' && FROZEN_ARRAYS.contains(field.key());
    }

    /** For a static field the holder is null. */
    public long bits(@Nullable Object holder, JvmField field) {
        long bits = field.readBits(holder);
        if (canChange(field)) fields.add(new SeenField(holder, field, bits, null));
        return bits;
    }

    public @Nullable Object reference(@Nullable Object holder, JvmField field) {
        Object reference = field.readReference(holder);
        if (canChange(field)) fields.add(new SeenField(holder, field, 0, reference));
        return reference;
    }

    /** Returns a copy of the array, which the caller must not change. */
    public Object elements(Object array) {
        int length = Array.getLength(array);
        if (length == 0) return array;
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        arrays.add(new SeenArray(array, copy));
        elements += length;
        return copy;
    }

    /** The same, with zero or null for the ignored elements. Of an array of primitives, all or none are. */
    public Object elements(Object array, BitSet ignored) {
        if (ignored.isEmpty()) return elements(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), Array.getLength(array));
        for (int i = ignored.nextClearBit(0); i < Array.getLength(array); i = ignored.nextClearBit(i + 1)) {
            Object element = ((Object[]) array)[i];
            Array.set(copy, i, element);
            singleElements.add(new SeenElement((Object[]) array, i, element));
        }
        return copy;
    }

    /** Whether everything that was read still has its value. */
    public boolean holds() {
        for (SeenField field : fields) {
            if (!field.holds()) return false;
        }
        for (SeenElement seen : singleElements) {
            if (seen.array()[seen.index()] != seen.element()) return false;
        }
        for (SeenArray array : arrays) {
            if (!sameElements(array.live(), array.copy())) return false;
        }
        return true;
    }

    /** What {@link #holds} costs, in field reads. */
    public long cost() {
        return fields.size() + singleElements.size() + arrays.size() + elements / ELEMENTS_PER_FIELD;
    }

    /** Floating point is compared by its raw bits, since a kernel may copy a NaN to its result. */
    static boolean sameElements(Object first, Object second) {
        if (first instanceof Object[] references) {
            return Arrays.equals(references, (Object[]) second, (a, b) -> a == b ? 0 : 1);
        }
        if (first instanceof double[] left && second instanceof double[] right && left.length == right.length) {
            for (int index = 0; index < left.length; index++) {
                if (Bits.of(left[index]) != Bits.of(right[index])) return false;
            }
            return true;
        }
        if (first instanceof float[] left && second instanceof float[] right && left.length == right.length) {
            for (int index = 0; index < left.length; index++) {
                if (Bits.of(left[index]) != Bits.of(right[index])) return false;
            }
            return true;
        }
        return Objects.deepEquals(first, second);
    }

    /** Reflection can change a user's final field. */
    private static boolean canChange(JvmField field) {
        return !field.isCache() && !(field.isFinal() && field.owner().isPlatform());
    }
}
