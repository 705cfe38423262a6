package io.warpfuse.it.udfs;

import org.apache.spark.sql.SparkSession;

/** {@link CollatzJob} over an Iceberg table, before and after it has delete files. Its argument is a number of rows. */
public final class IcebergJob {
    private IcebergJob() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        long rows = Long.parseLong(arguments[0]);
        spark.range(2 * rows).createOrReplaceTempView("numbers");
        spark.sql("CREATE TABLE lake.numbers USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')"
                + " AS SELECT id FROM numbers ORDER BY hash(id)");

        spark.sparkContext().setJobDescription("whole");
        CollatzJob.printChecksum(spark.table("lake.numbers"));

        spark.sparkContext().setJobDescription("delete");
        spark.sql("DELETE FROM lake.numbers WHERE id >= " + rows);
        spark.sparkContext().setJobDescription("rest");
        CollatzJob.printChecksum(spark.table("lake.numbers"));
        spark.stop();
    }
}
