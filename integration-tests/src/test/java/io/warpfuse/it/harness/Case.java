package io.warpfuse.it.harness;

import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * One query with a UDF in it. Plain Spark's answer, rows or exception, is the right one.
 *
 * @param accelerate whether at least 90% of the values must come from a kernel
 * @param tolerance relative error allowed in floating-point values; 0 means bit for bit
 */
public record Case(String name, boolean accelerate, double tolerance, Function<SparkSession, Dataset<Row>> query) {
    public interface Suite {
        List<Case> cases();
    }

    /** Must give Spark's answer, from a kernel. */
    public static Case accelerated(String name, Function<SparkSession, Dataset<Row>> query) {
        return new Case(name, true, 0, query);
    }

    /** Must give Spark's answer, wherever it runs. */
    public static Case sameAnswer(String name, Function<SparkSession, Dataset<Row>> query) {
        return new Case(name, false, 0, query);
    }

    /** For a query under {@code spark.warpfuse.math=fast}. */
    public Case within(double relativeError) {
        return new Case(name, accelerate, relativeError, query);
    }
}
