package io.warpfuse.compiler.snapshot;

import io.warpfuse.compiler.model.JvmClass;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sun.misc.Unsafe;

/** The contents of an array of any type. */
final class Elements {
    private Elements() {}

    /** On the JVM's heap. */
    static long bytesOf(Object array) {
        return (long) Array.getLength(array)
                * (array instanceof Object[]
                        ? Unsafe.ARRAY_OBJECT_INDEX_SCALE
                        : JvmClass.of(array.getClass()).elementStorage().bytes());
    }

    static Object copyOf(Object array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return copy;
    }

    /** For arrays of one class. References are compared by identity, and floating point by its bits. */
    static boolean areSame(Object first, Object second) {
        if (Array.getLength(first) != Array.getLength(second)) return false;
        if (first instanceof Object[] references) return areSame(references, (Object[]) second);
        if (first instanceof double[] doubles) return areSame(doubles, (double[]) second);
        if (first instanceof float[] floats) return areSame(floats, (float[]) second);
        // HotSpot compares these a vector at a time.
        return Objects.deepEquals(first, second);
    }

    /** Whether each of the first that is not null is at the same index of the second. */
    static boolean areAmong(@Nullable Object[] some, Object[] all) {
        for (int i = 0; i < some.length; i++) {
            if (some[i] != null && some[i] != all[i]) return false;
        }
        return true;
    }

    private static boolean areSame(Object[] first, Object[] second) {
        for (int i = 0; i < first.length; i++) {
            if (first[i] != second[i]) return false;
        }
        return true;
    }

    /** {@code Arrays.mismatch} takes all NaNs for one. */
    private static boolean areSame(double[] first, double[] second) {
        long differences = 0;
        for (int i = 0; i < first.length; i++) {
            differences |= Double.doubleToRawLongBits(first[i]) ^ Double.doubleToRawLongBits(second[i]);
        }
        return differences == 0;
    }

    private static boolean areSame(float[] first, float[] second) {
        int differences = 0;
        for (int i = 0; i < first.length; i++) {
            differences |= Float.floatToRawIntBits(first[i]) ^ Float.floatToRawIntBits(second[i]);
        }
        return differences == 0;
    }
}
