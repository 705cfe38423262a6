package io.warpfuse.spark.executor;

import java.io.Serializable;

/**
 * What the plan rule found around a node, and leaves to its tasks.
 *
 * @param amongUnknownCode whether the stage runs user code that tells no kernel when it has run
 * @param keepsBatches whether a scan's batches must be taken as they come, and no earlier
 * @param needsAllRowsRead whether computing ahead could take long for rows that a consumer never asks for
 */
public record Precautions(boolean amongUnknownCode, boolean keepsBatches, boolean needsAllRowsRead)
        implements Serializable {
    public Precautions needingAllRowsRead() {
        return new Precautions(amongUnknownCode, keepsBatches, true);
    }

    public Precautions withUnknownCode() {
        return new Precautions(true, keepsBatches, needsAllRowsRead);
    }
}
