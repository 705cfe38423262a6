package io.warpfuse.spark;

import io.warpfuse.spark.explain.Explanation;
import io.warpfuse.spark.explain.Listing;
import io.warpfuse.spark.explain.QueryExplainer;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.Dataset;

/** What a job can ask of Warpfuse. The extension itself needs no call. */
public final class Warpfuse {
    private Warpfuse() {}

    /**
     * Says for each UDF of a query whether a kernel or the JVM would compute it, and why. It needs no GPU and no CUDA,
     * and runs no UDF. It may run a small job, to read sample rows.
     *
     * @param listings the code to show for each kernel
     * @throws IllegalArgumentException for a streaming dataset, or a bad setting
     */
    public static Explanation explain(Dataset<?> dataset, Listing... listings) {
        return QueryExplainer.explain(dataset, Set.copyOf(List.of(listings)));
    }
}
