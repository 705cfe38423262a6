package io.warpfuse.spark.plan.safety;

import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.spark.plan.operator.Codegen;
import io.warpfuse.spark.plan.operator.Connectors;
import io.warpfuse.spark.plan.operator.DeferredColumns;
import io.warpfuse.spark.plan.operator.Demand;
import io.warpfuse.spark.plan.operator.Operators;
import io.warpfuse.spark.plan.operator.TaskStage;
import io.warpfuse.spark.reason.PlanReason;
import io.warpfuse.spark.shim.Trees;
import io.warpfuse.spark.task.spec.Precautions;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.ObjectType;
import org.jspecify.annotations.Nullable;

/** The place right below an operator: whether a node may go there, and what it must then take care of. */
public record Site(SparkPlan consumer, Demand demand, TaskStage stage, Codegen codegen) {
    private SparkPlan input() {
        return consumer.children().head();
    }

    public Optional<Reason> obstacle() {
        SparkPlan input = input();
        if (input.supportsColumnar()) {
            // It defers no column, and its batches can be taken just when Spark would take them.
            return Operators.isSparks(input) && Connectors.isSource(input)
                    ? Optional.empty()
                    : ReadAhead.obstacle(input);
        } else if (Trees.output(input).stream().anyMatch(column -> column.dataType() instanceof ObjectType)) {
            return Optional.of(Reason.of(PlanReason.OBJECT_INPUT));
        }
        return ReadAhead.obstacle(input)
                .or(() -> Optional.ofNullable(obstacleToBuffering(input)).map(Reason::of));
    }

    private @Nullable PlanReason obstacleToBuffering(SparkPlan input) {
        Overrun overrun = new Overrun(codegen);
        if (stage.evaluatedNodes().stream().anyMatch(Site::readsFilePosition)) {
            return PlanReason.INPUT_FILE;
        } else if (!new DeferredColumns(codegen).forcedBelow(consumer).isEmpty()) {
            return PlanReason.COLUMN_MAY_THROW;
        } else if (SharedBytes.areLostByCopying(input, stage, codegen)) {
            return PlanReason.COPIES_SHARED_BYTES;
        } else if (demand.underFusedLimit() || overrun.passesLimit(input)) {
            return PlanReason.PASSES_LIMIT;
        }
        boolean slow = (demand.rows() != Demand.Rows.ALL && overrun.isUnbounded(input))
                || (demand.rows() == Demand.Rows.LIMITED && Overrun.scansOn(input));
        return slow ? PlanReason.SLOW_READ_AHEAD : null;
    }

    public Precautions precautions() {
        SparkPlan input = input();
        if (input.supportsColumnar()) {
            boolean keepsBatches =
                    demand.underFusedLimit() || ReadAhead.obstacle(input).isPresent();
            return new Precautions(keepsBatches, SharedBytes.lentColumns(input, stage), false);
        }
        return new Precautions(false, List.of(), new Overrun(codegen).isUnbounded(input) || Overrun.endsJoin(input));
    }

    private static boolean readsFilePosition(Expression node) {
        return node instanceof InputFileName
                || node instanceof InputFileBlockStart
                || node instanceof InputFileBlockLength;
    }
}
