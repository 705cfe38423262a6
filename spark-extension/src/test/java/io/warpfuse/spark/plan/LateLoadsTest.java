package io.warpfuse.spark.plan;

import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.spark.Queries;
import io.warpfuse.spark.Queries.Outcome;
import io.warpfuse.spark.executor.JvmKernels;
import io.warpfuse.spark.result.LateLoad;
import io.warpfuse.spark.shim.Trees;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Arguments under an aggregate, which Spark need load only for the rows that it computes itself. */
class LateLoadsTest {
    private static final int ROWS = 2000;

    @TempDir
    static Path folder;

    @BeforeAll
    static void writeTable() {
        Queries.session(Map.of())
                .range(0, ROWS, 1, 1)
                .selectExpr(
                        "id",
                        "if(id % 11 = 0, null, concat('w', id % 40)) word",
                        "concat('line ', id) line",
                        "binary(string(id)) bytes",
                        "concat('p', id div 1000) part")
                .write()
                .partitionBy("part")
                .mode("overwrite")
                .parquet(folder.toString());
    }

    /** Only the JVM can finish a text that ends in 7. */
    private static Integer weigh(String text) {
        if (text == null) return null;
        if (text.endsWith("7")) JvmKernels.write();
        return text.hashCode() % 1000;
    }

    private static Outcome compare(Map<String, String> more, String query) {
        Map<String, String> settings = new HashMap<>(
                Map.of("spark.sql.parquet.columnarReaderBatchSize", "100", "spark.warpfuse.batch.rows", "400"));
        settings.putAll(more);
        return Queries.compare(settings, session -> {
            var udfs = session.udf();
            udfs.register("weigh", (UDF1<String, Integer>) LateLoadsTest::weigh, IntegerType);
            udfs.register("both", (UDF2<String, String, Integer>) (left, right) -> weigh(left + right), IntegerType);
            udfs.register("first_byte", (UDF1<byte[], Integer>) bytes -> (int) bytes[0], IntegerType);
            session.read().parquet(folder.toString()).createOrReplaceTempView("t");
            return session.sql(query);
        });
    }

    private static List<String> unloaded(Outcome outcome) {
        return Trees.output(outcome.nodes().get(0)).stream()
                .filter(column -> column.dataType() instanceof StructType)
                .map(Attribute::name)
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            word      | select sum(weigh(word)), count(*) from t
            line word | select avg(both(word, upper(line))) from t
            line part | select sum(both(part, line)) from t
            word      | select id % 3 k, max(weigh(word)) from t where id % 5 > 1 group by k order by k
            word      | select sum(weigh(word)) filter (where id > 50) from t where line rlike '3[37]$'
            line      | select sum(weigh(line)), count(word), max(both(word, '7')) from t
            """)
    void rowsOnTheJvmStillGetTheirArguments(String columns, String query) {
        for (String offHeap : List.of("false", "true")) {
            Outcome outcome = compare(Map.of("spark.sql.columnVector.offheap.enabled", offHeap), query);

            assertThat(outcome.failure()).isEmpty();
            assertThat(outcome.kernelRows()).isPositive();
            assertThat(outcome.jvmRows()).isPositive();
            assertThat(unloaded(outcome)).containsExactly(columns.split(" "));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | select sum(first_byte(bytes)) from t
            true  | select sum(weigh(word) + length(word)) from t
            true  | select word, sum(weigh(word)) from t group by word order by word
            true  | select sum(weigh(word)) from t where word > 'w2'
            true  | select collect_list(weigh(word)) from t
            false | select sum(weigh(word)) from t
            """)
    void whatIsLoadedAnywayIsLeftAsItIs(String fused, String query) {
        Outcome outcome = compare(Map.of("spark.sql.codegen.wholeStage", fused), query);

        assertThat(outcome.kernelRows()).isPositive();
        assertThat(unloaded(outcome)).isEmpty();
    }

    /** Spark runs the operators one by one if their pipeline does not compile. */
    @Test
    void theAggregateAlsoRunsOutsideItsPipeline() {
        Outcome outcome = compare(Map.of("spark.sql.adaptive.enabled", "false"), "select sum(weigh(word)) from t");
        List<SparkPlan> aggregates = outcome.operators().stream()
                .filter(HashAggregateExec.class::isInstance)
                .toList();

        long total = Arrays.stream(aggregates.get(1).executeCollect())
                .mapToLong(row -> row.getLong(0))
                .sum();

        assertThat(outcome.rows()).containsExactly("[" + total + "]");
    }

    @Test
    void anErrorIsTheSame() {
        Outcome outcome = compare(Map.of(), "select sum(cast(line as double)) from t");

        assertThat(outcome.failure()).contains("CAST_INVALID_INPUT", "line ");
    }

    @Test
    void equalStagesAreStillReused() {
        String sums = "(select id % 3 k, sum(weigh(word)) total from t group by k)";
        Outcome outcome = compare(
                Map.of("spark.sql.adaptive.enabled", "false"),
                "select * from (" + sums + " union all " + sums + ") order by k");

        assertThat(unloaded(outcome)).containsExactly("word");
        assertThat(outcome.operators()).anyMatch(ReusedExchangeExec.class::isInstance);
    }

    @Test
    void itPrintsAsTheColumnWould() {
        Attribute column = Trees.newAttribute("word", StringType, true);
        Expression late = LateLoad.of(column);
        Expression bound = Trees.bind(late, List.of(LateLoad.unloaded(column)));

        assertThat(late.sql()).isEqualTo(column.sql());
        assertThat(late).hasToString(column.toString());
        assertThat(bound).hasToString(Trees.bind(column, List.of(column)).toString());
    }
}
