package io.warpfuse.spark.shim;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** What Spark does with a batch that it has read to the end. */
public final class Batches {
    private static final MethodHandle RELEASE = findRelease();

    private Batches() {}

    /** Calls {@code closeIfFreeable}. The first releases of Spark 3.5 have none, and leave a batch to its source. */
    public static void release(ColumnarBatch batch) {
        try {
            RELEASE.invokeExact(batch);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static MethodHandle findRelease() {
        try {
            return MethodHandles.publicLookup()
                    .findVirtual(ColumnarBatch.class, "closeIfFreeable", MethodType.methodType(void.class));
        } catch (ReflectiveOperationException e) {
            return MethodHandles.empty(MethodType.methodType(void.class, ColumnarBatch.class));
        }
    }
}
