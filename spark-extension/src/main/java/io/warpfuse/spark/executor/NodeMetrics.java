package io.warpfuse.spark.executor;

import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** A node's SQL metrics. */
public record NodeMetrics(SQLMetric kernelRows, SQLMetric jvmRows, SQLMetric argumentTime, SQLMetric kernelTime)
        implements Serializable {
    private static final String KERNEL_ROWS = "kernelRows";
    private static final String JVM_ROWS = "jvmRows";
    private static final String ARGUMENT_TIME = "argumentTime";
    private static final String KERNEL_TIME = "kernelTime";

    /** Spark's mark for a timing that no task has added to. */
    private static final long UNSET = -1;

    public static Map<String, SQLMetric> create(SparkContext context) {
        return Map.of(
                KERNEL_ROWS, SQLMetrics.createMetric(context, "rows from a kernel"),
                JVM_ROWS, SQLMetrics.createMetric(context, "rows from the JVM"),
                ARGUMENT_TIME, SQLMetrics.createNanoTimingMetric(context, "time to fill arguments", UNSET),
                KERNEL_TIME, SQLMetrics.createNanoTimingMetric(context, "time to compile and run kernels", UNSET));
    }

    public static NodeMetrics of(Map<String, SQLMetric> created) {
        return new NodeMetrics(
                Objects.requireNonNull(created.get(KERNEL_ROWS)),
                Objects.requireNonNull(created.get(JVM_ROWS)),
                Objects.requireNonNull(created.get(ARGUMENT_TIME)),
                Objects.requireNonNull(created.get(KERNEL_TIME)));
    }
}
