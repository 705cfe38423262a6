package io.warpfuse.spark.shim;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import org.apache.spark.sql.execution.datasources.parquet.ParquetDictionary;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Tells whether two batches of a Parquet scan have the same dictionary, which Spark wraps anew for each. */
public final class Dictionaries {
    private static final @Nullable VarHandle WRAPPER = dictionaryField(WritableColumnVector.class);
    private static final @Nullable VarHandle WRAPPED = dictionaryField(ParquetDictionary.class);

    private Dictionaries() {}

    /** The same object only for vectors whose ids mean the same. */
    public static Object identityOf(WritableColumnVector vector) {
        Object wrapper = WRAPPER == null ? null : WRAPPER.get(vector);
        return WRAPPED != null && wrapper instanceof ParquetDictionary parquet ? WRAPPED.get(parquet) : new Object();
    }

    private static @Nullable VarHandle dictionaryField(Class<?> owner) {
        try {
            Field field = owner.getDeclaredField("dictionary");
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).unreflectVarHandle(field);
        } catch (ReflectiveOperationException | SecurityException e) {
            LoggerFactory.getLogger(Dictionaries.class).info("Dictionaries are decoded for each batch", e);
            return null;
        }
    }
}
