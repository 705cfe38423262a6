package io.warpfuse.it.harness;

import java.util.Comparator;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;

/** What became of a case in one session. */
public sealed interface Outcome {
    record Rows(String schema, List<Object> rows, RowCounts counts) implements Outcome {}

    /** The root cause's class and message; the wrappers name tasks and stages, which differ between runs. */
    record Failure(String cause) implements Outcome {}

    static Outcome of(SparkSession session, Case testCase) {
        SparkSession.setActiveSession(session);
        try {
            Dataset<Row> query = testCase.query().apply(session);
            List<Object> rows =
                    query.collectAsList().stream().map(Values::plain).toList();
            QueryExecution execution = query.queryExecution();
            // Order counts too, unless an exchange leaves it open.
            if (execution.executedPlan() instanceof AdaptiveSparkPlanExec
                    && execution.optimizedPlan().outputOrdering().isEmpty()) {
                rows = rows.stream()
                        .sorted(Comparator.comparing(String::valueOf))
                        .toList();
            }
            return new Rows(query.schema().json(), rows, RowCounts.of(execution.executedPlan()));
        } catch (Exception e) {
            return new Failure(ExceptionUtils.getRootCause(e).toString());
        }
    }
}
