package io.warpfuse.it.bench;

import static org.apache.spark.sql.functions.hash;
import static org.apache.spark.sql.functions.sum;

import io.warpfuse.it.harness.RowCounts;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.NumericType;

/** One timed query: the sum of a column over a table, or of its hashes if it is not a number. */
record Run(double seconds, Object answer, RowCounts counts) {
    /** Sums of doubles depend on their order, and {@code Math}'s functions may differ by 2 ulp. */
    private static final double TOLERANCE = 1e-10;

    /** The time includes optimizing and planning, but not listing the files. */
    static Run of(Dataset<Row> table, Column value) {
        SparkSession.setActiveSession(table.sparkSession());
        boolean isNumber = table.select(value).schema().fields()[0].dataType() instanceof NumericType;
        long start = System.nanoTime();
        Dataset<Row> query = table.select(sum(isNumber ? value : hash(value)));
        Object answer = query.collectAsList().get(0).get(0);
        double seconds = (System.nanoTime() - start) / 1e9;
        return new Run(seconds, answer, RowCounts.of(query.queryExecution().executedPlan()));
    }

    boolean agreesWith(Run other) {
        if (answer instanceof Double ours && other.answer instanceof Double theirs) {
            return Math.abs(ours - theirs) <= TOLERANCE * Math.abs(theirs);
        }
        return answer.equals(other.answer);
    }
}
