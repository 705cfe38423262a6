package io.warpfuse.spark.plan;

import static io.warpfuse.spark.Queries.compare;
import static io.warpfuse.spark.TestUdfs.call;
import static io.warpfuse.spark.TestUdfs.longs;
import static io.warpfuse.spark.TestUdfs.triple;
import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.collect_list;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.input_file_name;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.spark.Queries;
import io.warpfuse.spark.Queries.Outcome;
import io.warpfuse.spark.executor.JvmKernels;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Computing ahead must not show: nothing may fail, or have an effect, that would not have in plain Spark. */
class TimingOfEvaluationTest {
    private static Dataset<Row> ids(SparkSession session) {
        return session.range(0, 300, 1, 1).toDF();
    }

    private static Dataset<Row> joined(Dataset<Row> input) {
        return input.join(broadcast(ids(input.sparkSession()).selectExpr("id k")), expr("id = k"));
    }

    private static UserDefinedFunction counting(LongAccumulator calls) {
        return longs(x -> {
            JvmKernels.bailOut();
            calls.add(1);
            return x;
        });
    }

    @Test
    void anArgumentThatThrowsFailsOnlyWhereSparkReachesIt() {
        compare(session -> ids(session).select(when(call(x -> x % 3, "id").gt(0), triple("100 div (id % 3)"))))
                .assertRows(500, 0);
        Outcome reached = compare(session -> ids(session).select(triple("100 div (id - 200)")));
        assertThat(reached.failure()).contains("DIVIDE_BY_ZERO");
        assertThat(reached.nodes()).hasSize(1);
    }

    @Test
    void anUnfinishedInnerCallIsNotTakenForNull() {
        compare(session -> {
                    session.udf().register("even", longs(x -> {
                        if (x % 2 == 1) {
                            JvmKernels.bailOut();
                        }
                        return x;
                    }));
                    return ids(session).select(call(x -> x == null ? -1 : x, "try_add(even(id), 1)"));
                })
                .assertRows(300, 300);
    }

    @Test
    void aColumnStaysDeferredPastAJoinAbove() {
        compare(session -> ids(session)
                        .select(col("id"), call(x -> x / (x % 3), "id"))
                        .join(broadcast(session.range(1, 300, 3)), "id"))
                .assertRows(100, 0);
    }

    @Test
    void aDeferredColumnThatCanThrowIsNotForced() {
        compare(session -> joined(ids(session).selectExpr("id", "100 div (id % 3) share"))
                        .select(expr("if(k % 3 = 0, 0, share)"), triple("k")))
                .assertUntouched();
        compare(session -> joined(ids(session).selectExpr("id", "id % 3 share"))
                        .select(expr("if(k % 3 = 0, 0, share)"), triple("k")))
                .assertRows(300, 0);
    }

    @Test
    void aTicketDoesNotPushAPipelinePastItsWidth() {
        String[] columns =
                IntStream.range(0, 5).mapToObj(n -> "id + " + n + " c" + n).toArray(String[]::new);
        compare(
                        Map.of("spark.sql.codegen.maxFields", "5"),
                        session -> ids(session)
                                .selectExpr(columns)
                                .localCheckpoint()
                                .select(col("c0").as("id"), call(x -> 9 / (x % 3), "c0"))
                                .join(broadcast(session.range(1, 300, 3)), "id"))
                .assertUntouched();
    }

    @Test
    void aFailureBelowWaitsForItsRow() {
        for (int limit : new int[] {50, 200}) {
            Outcome outcome = compare(session -> ids(session)
                    .where("100 div (id - 100) < 1000")
                    .selectExpr("explode(array(id)) k")
                    .select(triple("k"))
                    .limit(limit));
            assertThat(outcome.nodes()).hasSize(1);
            assertThat(outcome.failure().contains("DIVIDE_BY_ZERO")).isEqualTo(limit > 100);
        }
    }

    @Test
    void effectsBelowALimitRunOnNoMoreRows() {
        Outcome outcome = compare(session -> {
            LongAccumulator calls = session.sparkContext().longAccumulator();
            UserDefinedFunction count = counting(calls).asNondeterministic();
            Dataset<Row> counted = ids(session).select(count.apply(col("id")).as("id"));
            counted.select(triple("id")).limit(3).collectAsList();
            joined(counted).select(triple("k")).limit(3).collectAsList();
            MapFunction<Long, Long> typed = x -> {
                calls.add(1);
                return x;
            };
            session.range(0, 300, 1, 1)
                    .map(typed, Encoders.LONG())
                    .select(triple("value"))
                    .limit(3)
                    .collectAsList();
            return session.range(1).select(lit(calls.sum()));
        });
        assertThat(outcome.rows()).containsExactly("[9]");
    }

    @Test
    void aUdfRunsAsOftenAsSparkRunsIt() {
        Outcome outcome = compare(session -> {
            LongAccumulator calls = session.sparkContext().longAccumulator();
            session.udf().register("c", counting(calls));
            ids(session)
                    .where("c(id) > 10 and c(id) < 200")
                    .selectExpr("c(id) + c(id)", "if(id > 50, c(id + 1), c(c(id + 1)))")
                    .collectAsList();
            return session.range(1).select(lit(calls.sum()));
        });
        assertThat(outcome.rows()).doesNotContain("[0]");
    }

    @Test
    void aJoinConditionKeepsItsOwnGuards() {
        compare(session -> {
                    session.udf().register("ratio", (UDF2<Long, Long, Long>) (a, b) -> a / (b % 3), LongType);
                    return ids(session)
                            .join(
                                    broadcast(ids(session).selectExpr("id k")),
                                    expr("id = k and (id + k) % 3 > 0 and ratio(id, k) > 5 and ratio(id, k) < 90"));
                })
                .assertRows(200, 0);
    }

    @Test
    void theInputFileIsTheRowsOwn(@TempDir Path folder) {
        Dataset<Row> files = ids(Queries.session(Map.of())).repartition(3);
        files.write().json(folder + "/json");
        files.write().parquet(folder + "/parquet");
        compare(session -> session.read().json(folder + "/json").select(triple("id"), input_file_name()))
                .assertUntouched();
        compare(session -> session.read().parquet(folder + "/parquet").select(triple("id"), input_file_name()))
                .assertRows(300, 0);
    }

    @Test
    void rowsThatAnAggregateSetsAsideGoToTheJvm() {
        Outcome outcome = compare(
                Map.of("spark.sql.objectHashAggregate.sortBased.fallbackThreshold", "20"),
                session -> ids(session)
                        .selectExpr("id % 50 id")
                        .localCheckpoint()
                        .groupBy("id")
                        .agg(collect_list(triple("id"))));
        outcome.assertRows(20, 280);
    }
}
