package io.warpfuse.spark.plan;

import static io.warpfuse.spark.Queries.compare;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.spark.Queries;
import io.warpfuse.spark.Queries.Outcome;
import io.warpfuse.spark.executor.JvmKernels;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A UDF on the JVM writes to a byte array of Spark's, which a kernel has already read. */
class SharedBytesTest {
    private static Dataset<Row> sql(SparkSession session, String query) {
        UDF2<Long, byte[], Long> bump = (x, bytes) -> {
            if (x % 100 == 7) {
                JvmKernels.bailOut();
                bytes[0]++;
            }
            return (long) bytes[0];
        };
        session.udf().register("bump", bump, LongType);
        session.udf().register("head", (UDF1<byte[], Long>) bytes -> (long) bytes[0], LongType);
        session.range(0, 300, 1, 1)
                .selectExpr("id", "binary(concat('v', id)) raw")
                .localCheckpoint()
                .createOrReplaceTempView("t");
        return session.sql(query);
    }

    @ParameterizedTest
    @ValueSource(strings = {"select bump(id, raw), head(raw), raw from t", "select bump(id, x'01') from t"})
    void laterCallsSeeTheChange(String query) {
        for (String fused : List.of("true", "false")) {
            Outcome outcome = compare(Map.of("spark.sql.codegen.wholeStage", fused), session -> sql(session, query));
            assertThat(outcome.kernelRows()).isBetween(7L, 14L);
        }
    }

    @Test
    void rowsOfOneDictionaryEntryGoOnSharingIt(@TempDir Path folder) {
        Queries.session(Map.of())
                .range(0, 300, 1, 1)
                .selectExpr("id", "binary(string(id % 3)) raw")
                .write()
                .parquet(folder + "/in");
        for (String query :
                List.of("select bump(id + 60, raw) from p", "select bump(id, raw) from p where rand(1) < 2")) {
            compare(Map.of("spark.sql.parquet.columnarReaderBatchSize", "7"), session -> {
                session.read().parquet(folder + "/in").createOrReplaceTempView("p");
                return sql(session, query);
            });
        }
    }

    @Test
    void aJvmRowThatOnlyReadsCostsNothingMore() {
        UDF2<Long, byte[], Long> reader = (x, bytes) -> {
            if (x == 7) JvmKernels.bailOut();
            return (long) bytes[0];
        };
        compare(session -> sql(session, "select * from t")
                        .select(udf(reader, LongType).apply(col("id"), col("raw"))))
                .assertRows(299, 1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select bump(bigint(rand(1) * 0) + id, raw), head(raw) from t",
                "select bump(e, raw) from (select raw, explode(array(id, id + 1)) e from t where length(raw) > 0)"
            })
    void whatCannotBeWatchedIsLeftToSpark(String query) {
        compare(session -> sql(session, query)).assertUntouched();
    }
}
