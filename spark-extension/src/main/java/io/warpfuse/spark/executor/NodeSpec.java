package io.warpfuse.spark.executor;

import io.warpfuse.spark.conf.Settings;
import java.io.Serializable;
import java.util.List;

/** A node as a task receives it. A call comes after those whose results it takes. */
public record NodeSpec(List<CallSpec> calls, Settings settings, NodeMetrics metrics, DeviceCensus census)
        implements Serializable {}
