package io.warpfuse.it.udfs;

import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** A job with one small UDF. Its arguments are a folder for its data and a number of rows; it prints a checksum. */
public final class CollatzJob {
    static final String TERM = "steps(id) * (id % 97 + 1)";

    private CollatzJob() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        spark.range(Long.parseLong(arguments[1])).write().parquet(arguments[0]);
        printChecksum(spark.read().parquet(arguments[0]));
        spark.stop();
    }

    static void register(SparkSession spark) {
        spark.udf().register("steps", (UDF1<Long, Integer>) CollatzJob::steps, DataTypes.IntegerType);
    }

    static void printChecksum(Dataset<?> ids) {
        register(ids.sparkSession());
        System.out.println(ids.selectExpr("sum(" + TERM + ")").first().getLong(0));
    }

    /** What the job should print, without Spark. */
    public static long checksum(long rows) {
        return LongStream.range(0, rows)
                .parallel()
                .map(id -> steps(id) * (id % 97 + 1))
                .sum();
    }

    private static int steps(long start) {
        int steps = 0;
        for (long value = start; value > 1; steps++) {
            value = value % 2 == 0 ? value / 2 : 3 * value + 1;
        }
        return steps;
    }
}
