package io.warpfuse.it.bench;

import static org.apache.spark.sql.functions.hash;
import static org.apache.spark.sql.functions.sum;

import io.warpfuse.it.harness.RowCounts;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.NumericType;

/** One timed query: the sum of a column over a table, or of its hashes if it is not a number. */
record Run(double seconds, Object answer, RowCounts counts) implements Serializable {
    /** Sums of doubles depend on their order. */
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

    static double median(List<Run> runs) {
        double[] seconds = runs.stream().mapToDouble(Run::seconds).sorted().toArray();
        return (seconds[(seconds.length - 1) / 2] + seconds[seconds.length / 2]) / 2;
    }

    /** Rounded down, so that 100% means every row. */
    static String fromKernels(List<Run> runs) {
        RowCounts counts = runs.stream().map(Run::counts).reduce(RowCounts.NONE, RowCounts::plus);
        return String.format(Locale.ROOT, "%.1f%%", Math.floor(counts.kernelShare() * 1000) / 10);
    }

    /** A line of progress, for a run with Warpfuse. */
    String beside(Run spark) {
        return String.format(
                Locale.ROOT,
                "Spark %.2f s, Warpfuse %.2f s, %s from a kernel%s",
                spark.seconds,
                seconds,
                fromKernels(List.of(this)),
                agreesWith(spark) ? "" : "; WRONG: " + answer + " for " + spark.answer);
    }

    boolean agreesWith(Run other) {
        if (answer instanceof Double ours && other.answer instanceof Double theirs) {
            return Math.abs(ours - theirs) <= TOLERANCE * Math.abs(theirs);
        }
        return answer.equals(other.answer);
    }
}
