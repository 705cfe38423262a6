package io.warpfuse.spark.plan;

import io.warpfuse.spark.shim.Scala;
import io.warpfuse.spark.shim.Trees;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.RDDScanExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;

/** Decides whether rows can be pulled from an operator before Spark would have, without that showing. */
final class ReadAhead {
    /** By name, since not every Spark has them all, and Hive's need not be on the class path. */
    private static final Set<String> SOURCES = names("""
            RangeExec LocalTableScanExec OneRowRelationExec EmptyRelationExec CommandResultExec FileSourceScanExec
            RowDataSourceScanExec BatchScanExec MicroBatchScanExec HiveTableScanExec InMemoryTableScanExec
            ReusedExchangeExec AQEShuffleReadExec""");

    /** These do nothing as they go but evaluate their expressions. */
    private static final Set<String> PIPELINED = names("""
            ProjectExec FilterExec GenerateExec ExpandExec SampleExec UnionExec CoalesceExec LocalLimitExec
            GlobalLimitExec TakeOrderedAndProjectExec WindowExec WindowGroupLimitExec SortAggregateExec
            ObjectHashAggregateExec BroadcastHashJoinExec BroadcastNestedLoopJoinExec ShuffledHashJoinExec
            SortMergeJoinExec CartesianProductExec""");

    private ReadAhead() {}

    /** Why it could show, if it could. */
    static Optional<String> obstacle(SparkPlan node) {
        String name = node.getClass().getSimpleName();
        if (node instanceof Exchange || node instanceof QueryStageExec) {
            return Optional.empty();
        } else if (isForeign(node)) {
            return Optional.of("another engine's " + node.nodeName() + " is below it");
        } else if (SOURCES.contains(name)) {
            return Optional.empty();
        } else if (node instanceof RDDScanExec scan) {
            return scan.rdd().isCheckpointed()
                    ? Optional.empty()
                    : Optional.of("its rows come from an RDD, whose code may have effects; cache or checkpoint them");
        } else if (node instanceof SortExec) {
            // As a hash aggregate does, it takes all its input before it gives a row.
            return effectIn(node, Trees.expressions(node));
        } else if (node instanceof HashAggregateExec aggregate && !hasUserDefinedFunction(aggregate)) {
            return effectIn(
                    node,
                    Scala.list(aggregate.resultExpressions()).stream()
                            .map(Expression.class::cast)
                            .toList());
        } else if (!PIPELINED.contains(name)) {
            return Optional.of("reading ahead of " + node.nodeName() + " may have effects");
        }
        return effectIn(node, Trees.expressions(node))
                .or(() -> Trees.children(node).stream()
                        .flatMap(child -> obstacle(child).stream())
                        .findFirst());
    }

    /** RAPIDS and Comet have packages under {@code org.apache.spark.sql} too, but not these. */
    private static boolean isForeign(SparkPlan node) {
        String name = node.getClass().getName();
        return !name.startsWith("org.apache.spark.sql.execution.")
                && !name.startsWith("org.apache.spark.sql.hive.execution.")
                && !name.startsWith("io.warpfuse.");
    }

    private static boolean hasUserDefinedFunction(BaseAggregateExec aggregate) {
        List<AggregateExpression> functions = Scala.list(aggregate.aggregateExpressions());
        return functions.stream().anyMatch(each -> each.aggregateFunction() instanceof UserDefinedExpression);
    }

    private static Optional<String> effectIn(SparkPlan node, List<Expression> expressions) {
        return expressions.stream().allMatch(Purity::effectFree)
                ? Optional.empty()
                : Optional.of("reading ahead would run user code in the " + node.nodeName() + " below it too early");
    }

    private static Set<String> names(String text) {
        return Set.of(text.split("\\s+"));
    }
}
