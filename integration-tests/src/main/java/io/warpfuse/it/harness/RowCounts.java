package io.warpfuse.it.harness;

import java.io.Serializable;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import scala.collection.Iterator;

/** Who computed the values of a query's UDFs, by the SQL metrics of Warpfuse's nodes. */
public record RowCounts(long kernel, long jvm) implements Serializable {
    public static final RowCounts NONE = new RowCounts(0, 0);

    /** For a plan that has run. */
    public static RowCounts of(SparkPlan node) {
        if (node instanceof AdaptiveSparkPlanExec adaptive) {
            return of(adaptive.executedPlan());
        } else if (node instanceof QueryStageExec stage) {
            return of(stage.plan());
        }
        return new RowCounts(metric(node, "kernelRows"), metric(node, "jvmRows"))
                .plus(sum(node.children().iterator()))
                .plus(sum(node.subqueries().iterator()));
    }

    private static long metric(SparkPlan node, String name) {
        return node.nodeName().startsWith("Warpfuse") && node.metrics().contains(name)
                ? node.metrics().apply(name).value()
                : 0;
    }

    private static RowCounts sum(Iterator<SparkPlan> nodes) {
        RowCounts total = NONE;
        while (nodes.hasNext()) {
            total = total.plus(of(nodes.next()));
        }
        return total;
    }

    public RowCounts plus(RowCounts other) {
        return new RowCounts(kernel + other.kernel, jvm + other.jvm);
    }

    /** From 0 to 1; 0 where the plan was left untouched. */
    public double kernelShare() {
        return kernel == 0 ? 0 : (double) kernel / (kernel + jvm);
    }
}
