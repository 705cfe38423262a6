package io.warpfuse.spark.shim;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reaches the private arrays of Spark's on-heap vectors, whose own bulk getters make a copy. */
public final class HeapVectors {
    private static final Map<Class<?>, VarHandle> FIELDS = fields();

    private HeapVectors() {}

    /** The vector's array of this element type; null if it has none, or this Spark keeps it elsewhere. */
    public static @Nullable Object array(OnHeapColumnVector vector, Class<?> element) {
        VarHandle field = FIELDS.get(element);
        return field == null ? null : field.get(vector);
    }

    private static Map<Class<?>, VarHandle> fields() {
        Map<Class<?>, VarHandle> fields = new HashMap<>();
        try {
            var lookup = MethodHandles.privateLookupIn(OnHeapColumnVector.class, MethodHandles.lookup());
            for (Class<?> element :
                    new Class<?>[] {byte.class, short.class, int.class, long.class, float.class, double.class}) {
                String name = element.getName() + "Data";
                fields.put(element, lookup.findVarHandle(OnHeapColumnVector.class, name, element.arrayType()));
            }
        } catch (ReflectiveOperationException | SecurityException e) {
            LoggerFactory.getLogger(HeapVectors.class).info("On-heap vectors are copied a value at a time", e);
        }
        return Map.copyOf(fields);
    }
}
