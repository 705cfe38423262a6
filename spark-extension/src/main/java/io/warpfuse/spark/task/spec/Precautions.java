package io.warpfuse.spark.task.spec;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the plan rule found around a node, and leaves to its tasks.
 *
 * @param amongUnknownCode whether the stage runs user code that tells no kernel when it has run
 * @param keepsBatches whether a scan's batches must be taken as they come, and no earlier
 * @param lentColumns those whose byte arrays user code can change, so that rows which share one must go on doing so
 * @param needsAllRowsRead whether computing ahead could show, or take long, unless the consumer reads every row in one pass
 * @param rejection null unless rows may be dropped for the filter above
 */
public record Precautions(
        boolean amongUnknownCode,
        boolean keepsBatches,
        List<Integer> lentColumns,
        boolean needsAllRowsRead,
        @Nullable Rejection rejection)
        implements Serializable {
    public Precautions(boolean keepsBatches, List<Integer> lentColumns, boolean needsAllRowsRead) {
        this(false, keepsBatches, lentColumns, needsAllRowsRead, null);
    }

    public Precautions with(Rejection byFilter) {
        return new Precautions(amongUnknownCode, keepsBatches, lentColumns, needsAllRowsRead, byFilter);
    }

    public Precautions needingAllRowsRead() {
        return new Precautions(amongUnknownCode, keepsBatches, lentColumns, true, rejection);
    }

    public Precautions withUnknownCode() {
        return new Precautions(true, keepsBatches, lentColumns, needsAllRowsRead, rejection);
    }
}
