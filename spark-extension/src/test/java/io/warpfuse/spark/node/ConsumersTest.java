package io.warpfuse.spark.node;

import static io.warpfuse.spark.Queries.compare;
import static io.warpfuse.spark.TestUdfs.call;
import static io.warpfuse.spark.TestUdfs.triple;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.input_file_name;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.spark.Queries;
import io.warpfuse.spark.Queries.Outcome;
import io.warpfuse.spark.executor.JvmKernels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rows of a plan go to code that the plan does not show. */
class ConsumersTest {
    private static long rate;

    private static Dataset<Row> rated(SparkSession session) {
        rate = 1;
        return session.range(0, 300, 1, 1).select(call(x -> x * rate, "id"));
    }

    private static Dataset<Row> answer(SparkSession session, Object value) {
        return session.range(1).select(lit(value.toString()));
    }

    private static long changingTheRate(long value) {
        if (value == 100) {
            JvmKernels.write();
            rate = 2;
        }
        return value;
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void aWriteIsSeenFromTheNextRowOn(String fused) {
        long before = JvmKernels.rowsTried();
        Outcome outcome = compare(Map.of("spark.sql.codegen.wholeStage", fused), session -> {
            List<Long> viaRdd = rated(session)
                    .javaRDD()
                    .map(row -> changingTheRate(row.getLong(0)))
                    .collect();
            Dataset<Row> collectedBefore = rated(session);
            collectedBefore.collectAsList();
            List<Long> viaPlan = collectedBefore
                    .queryExecution()
                    .toRdd()
                    .toJavaRDD()
                    .map(row -> changingTheRate(row.getLong(0)))
                    .collect();
            return answer(session, List.of(viaRdd, viaPlan));
        });
        assertThat(outcome.rows().get(0)).containsPattern("100, 202,.*100, 202,");
        assertThat(JvmKernels.rowsTried() - before).isGreaterThan(900);
    }

    @Test
    void anotherThreadGetsItsRowsFromTheJvm() {
        long before = JvmKernels.rowsTried();
        compare(
                        Map.of("spark.warpfuse.batch.rows", "100"),
                        session -> rated(session)
                                .as(Encoders.LONG())
                                .mapPartitions(
                                        (MapPartitionsFunction<Long, Long>) rows -> {
                                            List<Long> all = new ArrayList<>();
                                            if (rows.hasNext()) all.add(rows.next());
                                            CompletableFuture.runAsync(() -> rows.forEachRemaining(all::add))
                                                    .get();
                                            return all.iterator();
                                        },
                                        Encoders.LONG()))
                .assertRows(1, 299);
        assertThat(JvmKernels.rowsTried() - before).isEqualTo(100);
    }

    @Test
    void aThreadThatIsGivenTheTasksContextIsStillAnother() {
        long before = JvmKernels.rowsTried();
        compare(session -> answer(session, rated(session).javaRDD().pipe("cat").take(2)));
        assertThat(JvmKernels.rowsTried()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void eachRowHasItsOwnInputFile(String fused, @TempDir Path folder) {
        Queries.session(Map.of())
                .range(0, 60, 1, 1)
                .selectExpr("id", "id % 6 part")
                .write()
                .partitionBy("part")
                .json(folder + "/in");
        long before = JvmKernels.rowsTried();
        Outcome outcome = compare(Map.of("spark.sql.codegen.wholeStage", fused), session -> {
            Dataset<Row> tripled =
                    session.read().json(folder + "/in").select(triple("id").as("out"));
            return session.createDataFrame(tripled.rdd(), tripled.schema()).select(col("out"), input_file_name());
        });
        assertThat(outcome.rows()).hasSize(60).allMatch(row -> row.contains("part="));
        assertThat(JvmKernels.rowsTried() - before).isEqualTo(60);
    }

    @Test
    void aLimitStaysAtTheTopOfItsPlan() {
        List<SparkPlan> operators = compare(session -> rated(session).limit(3)).operators();
        assertThat(operators.get(0)).isInstanceOf(CollectLimitExec.class);
        assertThat(operators.get(2)).isInstanceOf(WarpfuseOutputExec.class);
    }

    @Test
    void aPipelineStaysAtTheTopOfItsPlan() {
        List<SparkPlan> operators = compare(ConsumersTest::rated).operators();
        assertThat(operators.get(0)).isInstanceOf(WholeStageCodegenExec.class);
        assertThat(operators.get(1)).isInstanceOf(WarpfuseOutputExec.class);
    }

    @Test
    void abandonedPartitionsAreClosed() {
        Dataset<Integer> open = Queries.session(Map.of())
                .range(0, 600, 1, 60)
                .select(triple("id"))
                .as(Encoders.LONG())
                .mapPartitions(
                        (MapPartitionsFunction<Long, Integer>)
                                rows -> List.of(rows.hasNext() ? JvmKernels.openEvaluators() : 0)
                                        .iterator(),
                        Encoders.INT())
                .coalesce(1);
        assertThat(open.collectAsList()).hasSize(60).allMatch(count -> count >= 1 && count <= 6);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSortMergeJoinThatATaskOpensTwiceGivesEachReaderItsRows(boolean wholeStage) {
        compare(session -> {
            session.conf().set("spark.sql.codegen.wholeStage", wholeStage);
            JavaRDD<Row> joined = session.range(0, 200, 1, 1)
                    .join(session.range(0, 100, 1, 2).selectExpr("id * 2 k").hint("merge"), expr("id = k"))
                    .select(triple("id + k"))
                    .javaRDD();
            List<Long> sums = joined.zip(joined)
                    .map(pair -> pair._1().getLong(0) + pair._2().getLong(0))
                    .collect();
            assertThat(sums).hasSize(100);
            return answer(session, sums);
        });
    }

    @Test
    void aNodeThatWasTakenForAbandonedGoesOnOnTheJvm() {
        compare(session -> {
            JavaRDD<Long> zipped = session.range(0, 50, 1, 1).javaRDD();
            for (int more = 0; more < 8; more++) {
                JavaRDD<Row> other = session.range(0, 50, 1, 1)
                        .select(triple("id + " + more))
                        .javaRDD();
                zipped = zipped.zip(other).map(pair -> pair._1() + pair._2().getLong(0));
            }
            return answer(session, zipped.collect());
        });
    }
}
