package io.warpfuse.spark.plan.safety;

import io.warpfuse.spark.plan.expression.Cost;
import io.warpfuse.spark.plan.expression.Totality;
import io.warpfuse.spark.plan.operator.Codegen;
import io.warpfuse.spark.plan.operator.Connectors;
import io.warpfuse.spark.plan.operator.Operators;
import io.warpfuse.spark.plan.operator.TaskStage;
import io.warpfuse.spark.shim.Trees;
import org.apache.spark.sql.execution.BaseLimitExec;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.RDDScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/** What reading a batch of rows ahead can cost a consumer that would have stopped sooner. */
record Overrun(Codegen codegen) {
    /** Whether the time for that has no bound. */
    boolean isUnbounded(SparkPlan input) {
        return isUnbounded(input, true);
    }

    /** @param pauses whether the operator is in our node's own pipeline, whose loops stop when a batch is late */
    private boolean isUnbounded(SparkPlan node, boolean pauses) {
        if (Operators.isPython(node) || (node instanceof RDDScanExec && !Connectors.isKnownSource(node))) {
            return true;
        } else if (node instanceof Exchange || Connectors.isSource(node) || Operators.isBlocking(node)) {
            return false;
        }
        boolean fused = pauses && codegen.fuses(node);
        // After a sort, reading its rows takes no longer than Spark has taken already. Another partition's can.
        return (Operators.isSelective(node) && !fused)
                || (Operators.isGrouping(node) && !Trees.children(node).stream().allMatch(Overrun::blocks))
                || (node instanceof CoalesceExec && blocks(node))
                || !Trees.expressions(node).stream().allMatch(Cost::isLinear)
                || Trees.children(node).stream()
                        .anyMatch(child -> isUnbounded(child, fused && !(node instanceof ShuffledJoin)));
    }

    private static boolean blocks(SparkPlan node) {
        return new TaskStage(node).operators().stream().anyMatch(Operators::isBlocking);
    }

    /**
     * Whether it could get to the end of a sort-merge join. That frees its plan's newest sorters, which are another reader's if
     * the task has opened the plan twice, as {@code rdd.zip(rdd)} does.
     */
    static boolean endsJoin(SparkPlan node) {
        if (node instanceof Exchange || Operators.isBlocking(node)) return false;
        return node instanceof SortMergeJoinExec
                || (node instanceof AdaptiveSparkPlanExec adaptive && endsJoin(adaptive.executedPlan()))
                || (node instanceof QueryStageExec stage && endsJoin(stage.plan()))
                || (node instanceof RDDScanExec
                        && Connectors.planBehind(node).stream().anyMatch(Overrun::endsJoin))
                || Trees.children(node).stream().anyMatch(Overrun::endsJoin);
    }

    /** Whether a reader of rows drops some by itself, and so may go on to the end of its files. */
    static boolean scansOn(SparkPlan node) {
        if (node instanceof FileSourceScanExec scan) {
            return !scan.supportsColumnar() && scan.dataFilters().nonEmpty();
        }
        return !(node instanceof Exchange || Operators.isBlocking(node))
                && Trees.children(node).stream().anyMatch(Overrun::scansOn);
    }

    /** Whether a loop that Spark would have left at a limit below could go on, and meet a row that throws. */
    boolean passesLimit(SparkPlan node) {
        if (!codegen.fuses(node) || Operators.isBlocking(node)) {
            return false;
        }
        return node instanceof BaseLimitExec
                ? canThrow(node)
                : Trees.children(node).stream().anyMatch(this::passesLimit);
    }

    private boolean canThrow(SparkPlan node) {
        return codegen.fuses(node)
                && !Connectors.isSource(node)
                && !Operators.isBlocking(node)
                && (!Trees.expressions(node).stream().allMatch(Totality::neverThrows)
                        || Trees.children(node).stream().anyMatch(this::canThrow));
    }
}
