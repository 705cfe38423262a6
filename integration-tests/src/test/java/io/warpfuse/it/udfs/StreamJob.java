package io.warpfuse.it.udfs;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/** {@link CollatzJob} as a stream. Its arguments are a folder for its data, a number of rows, and one of batches. */
public final class StreamJob {
    private StreamJob() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder().getOrCreate();
        String input = arguments[0] + "/input";
        String output = arguments[0] + "/output";
        spark.range(0, Long.parseLong(arguments[1]), 1, Integer.parseInt(arguments[2]))
                .write()
                .parquet(input);
        CollatzJob.register(spark);
        spark.readStream()
                .schema("id bigint")
                .option("maxFilesPerTrigger", 1)
                .parquet(input)
                .selectExpr(CollatzJob.TERM + " AS term")
                .writeStream()
                .trigger(Trigger.AvailableNow())
                .option("checkpointLocation", arguments[0] + "/checkpoint")
                .start(output)
                .awaitTermination();
        System.out.println(
                spark.read().parquet(output).selectExpr("sum(term)").first().getLong(0));
        spark.stop();
    }
}
