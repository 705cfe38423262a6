package io.warpfuse.spark.columnar;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.spark.Queries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A scan's batches of 16 rows are joined into larger ones, and nothing else about the query changes. */
class GatheringTest {
    private static final Map<String, String> SMALL_BATCHES = Map.of(
            "spark.sql.parquet.columnarReaderBatchSize", "16",
            "spark.sql.files.openCostInBytes", "0",
            "spark.warpfuse.batch.rows", "200");

    private static Column twice() {
        return udf((UDF1<Long, Long>) x -> x * 2, DataTypes.LongType).apply(col("id"));
    }

    @Test
    void everyKindOfColumnKeepsItsValuesAndItsFile(@TempDir Path folder) {
        for (boolean dictionary : new boolean[] {true, false}) {
            String path = folder.resolve("with " + dictionary).toString();
            Queries.session(Map.of())
                    .range(0, 1500, 1, 1)
                    .selectExpr(
                            "id",
                            "if(id % 7 = 0, null, id % 2 = 0) as flag",
                            "if(id % 5 = 0, null, tinyint(id % 100)) as tiny",
                            "smallint(id % 9) as small",
                            "if(id < 600, null, float(id % 4)) as sometimes",
                            "id / 3d as ratio",
                            "if(id % 11 = 0, null, repeat('é', int(id % 4))) as text",
                            "cast(id % 13 as decimal(5, 2)) as narrow",
                            "cast(id % 13 as decimal(15, 2)) as medium",
                            "cast(id % 13 - 6 as decimal(30, 2)) as wide",
                            "date_add(date'2020-01-01', int(id % 3)) as day",
                            "if(id % 6 = 0, null, slice(array('a', null, string(id % 3)), 1, int(id % 4))) as words",
                            "slice(array(id, null, 3), 1, int(id % 4)) as numbers",
                            "if(id % 3 = 0, null, concat('p', id % 3)) as part",
                            "int(id % 2) as half")
                    .write()
                    .option("parquet.enable.dictionary", dictionary)
                    .partitionBy("part", "half")
                    .parquet(path);
            Column length = udf(
                            (UDF1<String, Integer>) text -> text == null ? -1 : text.length(), DataTypes.IntegerType)
                    .apply(col("text"));
            Queries.compare(
                            SMALL_BATCHES,
                            session -> session.read()
                                    .schema(session.read()
                                            .parquet(path)
                                            .schema()
                                            .add("missing", DataTypes.StringType))
                                    .parquet(path)
                                    .select(
                                            col("*"),
                                            twice(),
                                            length,
                                            expr("input_file_name()"),
                                            expr("input_file_block_length()")))
                    .assertRows(3000, 0);
        }
    }

    @Test
    void aBrokenFileFailsOnlyAQueryThatReachesIt(@TempDir Path folder) throws IOException {
        String path = folder.resolve("data").toString();
        Queries.session(Map.of()).range(0, 50, 1, 1).write().parquet(path);
        try (Stream<Path> files = Files.list(Path.of(path))) {
            assertThat(files.filter(file -> file.toString().endsWith(".parquet")))
                    .hasSize(1);
        }
        // Spark reads the larger file first.
        Files.writeString(Path.of(path, "broken.parquet"), "not parquet");
        Queries.Outcome limited = Queries.compare(
                SMALL_BATCHES,
                session -> session.read()
                        .schema("id long")
                        .parquet(path)
                        .select(twice())
                        .limit(40));
        assertThat(limited.rows()).hasSize(40);
        Queries.Outcome whole = Queries.compare(
                SMALL_BATCHES,
                session -> session.read().schema("id long").parquet(path).select(twice()));
        assertThat(whole.failure()).contains("not a Parquet file");
    }
}
