package io.warpfuse.spark.call.builtin;

import static io.warpfuse.spark.Queries.compare;
import static io.warpfuse.spark.call.builtin.BuiltInExamples.CALLS;
import static io.warpfuse.spark.call.builtin.BuiltInExamples.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.warpfuse.spark.Queries;
import io.warpfuse.spark.Queries.Outcome;
import io.warpfuse.spark.node.AheadCall;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The code that a kernel is compiled from gives Spark's values, however Spark evaluates the function. */
class BuiltInValuesTest {
    private static final int CALLS_IN_A_QUERY = 15;

    private static Outcome select(Map<String, String> settings, String... calls) {
        return compare(settings, session -> rows(session).selectExpr(calls));
    }

    @ParameterizedTest
    @CsvSource({"true, CODEGEN_ONLY, true", "false, CODEGEN_ONLY, false", "false, NO_CODEGEN, true"})
    void everyFunction(String wholeStage, String mode, String ansi) {
        Map<String, String> settings = Map.of(
                "spark.sql.codegen.wholeStage", wholeStage,
                "spark.sql.codegen.factoryMode", mode,
                "spark.sql.ansi.enabled", ansi,
                "spark.sql.session.timeZone", "America/New_York");
        for (int first = 0; first < CALLS.size(); first += CALLS_IN_A_QUERY) {
            List<String> calls = CALLS.subList(first, Math.min(CALLS.size(), first + CALLS_IN_A_QUERY));
            // One that has no generated code would keep the others from a whole-stage pipeline.
            for (boolean parses : List.of(false, true)) {
                String[] chosen = calls.stream()
                        .filter(call -> call.matches("(from|to)_(json|csv).*") == parses)
                        .toArray(String[]::new);
                if (chosen.length > 0) assertEachFromAKernel(settings, chosen);
            }
        }
    }

    private static void assertEachFromAKernel(Map<String, String> settings, String[] calls) {
        // An interpreted use brings its code with its first row, so the first batch is the JVM's.
        Outcome outcome = compare(settings, session -> {
            session.conf().set("spark.warpfuse.batch.rows", 3);
            return rows(session).selectExpr(calls);
        });
        assertThat(outcome.failure()).isEmpty();
        assertThat(AheadCall.in(outcome.nodes().get(0))).hasSameSizeAs(calls);
        assertThat(outcome.jvmRows()).as("JVM rows of %s", List.of(calls)).isLessThanOrEqualTo(3L * calls.length);
        assertThat(outcome.kernelRows() + outcome.jvmRows()).isEqualTo((long) BuiltInExamples.ROWS * calls.length);
    }

    @Test
    void badUtf8GoesInAndOutAsItIs() {
        String bad = "string(concat(binary(word), unhex(hex(128 + id)), X'61C3'))";
        String[] calls =
                List.of("regexp_replace(%s, 'a', 'b')", "split(%s, 'e')[0]", "md5(%s)", "translate(%s, 'l', 'r')")
                        .stream()
                        .map(call -> "hex(" + call.formatted(bad) + ")")
                        .toArray(String[]::new);

        select(Map.of(), calls).assertAllFromKernels();
    }

    @Test
    void collationsAreKept() {
        assumeFalse(Queries.session(Map.of()).version().startsWith("3."));

        select(
                        Map.of(),
                        "text rlike 'large'",
                        "collate(text, 'UTF8_LCASE') rlike 'large'",
                        "initcap(collate(text, 'UNICODE'))")
                .assertAllFromKernels();
    }

    @ParameterizedTest
    @ValueSource(strings = {"LEGACY", "CORRECTED", "EXCEPTION"})
    void theParserIsTheSessions(String policy) {
        Outcome outcome = select(
                Map.of("spark.sql.legacy.timeParserPolicy", policy, "spark.sql.ansi.enabled", "false"),
                "to_timestamp(if(id = 7, stamp, substr(stamp, 1, 10)), 'yyyy-MM-dd')");

        assertThat(outcome.nodes()).hasSize(1);
        assertThat(outcome.failure().isEmpty()).isNotEqualTo(policy.equals("EXCEPTION"));
    }

    @Test
    void theOldParserTakesAZonesAbbreviationForTheZoneThatItReadLast() {
        Map<String, String> compiled =
                Map.of("spark.sql.legacy.timeParserPolicy", "LEGACY", "spark.warpfuse.memory.host", "41m");
        String zone =
                "case id when 100 then 'China Standard Time' when 200 then 'Central Standard Time' else 'CST' end";
        Outcome outcome = compare(
                compiled,
                session -> session.range(0, 300, 1, 1)
                        .selectExpr("unix_timestamp(concat('2020-07-01 ', " + zone + "), 'yyyy-MM-dd z')"));

        assertThat(outcome.nodes()).hasSize(1);
        assertThat(outcome.rows().get(150)).isNotEqualTo(outcome.rows().get(50));
    }

    @Test
    void aSettingThatChangesAfterPlanningCountsAsItDoesForSpark() {
        compare(Map.of("spark.sql.ansi.enabled", "false"), session -> {
                    Dataset<Row> query = rows(session).selectExpr("to_timestamp(stamp, 'yyyy-MM-dd')");
                    query.queryExecution().executedPlan();
                    session.conf().set("spark.sql.legacy.timeParserPolicy", "LEGACY");
                    return query;
                })
                .assertAllFromKernels();
    }

    @ParameterizedTest
    @ValueSource(strings = {"CODEGEN_ONLY", "NO_CODEGEN"})
    void anErrorQuotesTheSamePartOfTheQuery(String mode) {
        Outcome outcome = compare(Map.of("spark.sql.codegen.factoryMode", mode), session -> {
            rows(session).createOrReplaceTempView("things");
            return session.sql("select id, 1 + cast(if(id = 40, word, number) as double) from things");
        });

        assertThat(outcome.nodes()).hasSize(1);
        assertThat(outcome.failure()).contains("CAST_INVALID_INPUT", "^^^");
    }

    @Test
    void anErrorThatSparkCatchesIsCaught() {
        Outcome outcome = select(Map.of(), "try_to_timestamp(if(id % 2 = 0, word, stamp))", "try_cast(word as date)");

        assertThat(outcome.kernelRows()).isPositive();
    }

    @Test
    void anAggregateThatInterpretsGetsEqualValues() {
        Outcome outcome = compare(
                Map.of("spark.warpfuse.batch.rows", "5"),
                session -> rows(session).selectExpr("sort_array(collect_set(split(word, 'e')))"));

        assertThat(outcome.kernelRows()).isPositive();
        assertThat(outcome.jvmRows()).isPositive();
    }
}
