package io.warpfuse.it.faults;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import io.warpfuse.it.harness.RowCounts;
import io.warpfuse.it.harness.Sessions;
import io.warpfuse.it.harness.Warnings;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;

/** A small query, of three batches for each task, whose answer must be plain Spark's whatever happens. */
final class ProbeQuery {
    static final int TASKS = 4;

    private static final int BATCH_ROWS = 256;

    static final Map<String, String> SETTINGS = Map.of(
            "spark.sql.parquet.columnarReaderBatchSize", String.valueOf(BATCH_ROWS),
            "spark.warpfuse.batch.rows", String.valueOf(BATCH_ROWS));

    record Outcome(RowCounts rows, List<String> warnings) {}

    private final Function<String, Column> call;
    private final Dataset<Row> table;
    private final Set<Row> expected;

    /** @param call given the name for its UDFs */
    private ProbeQuery(Sessions sessions, Function<SparkSession, Dataset<Row>> source, Function<String, Column> call) {
        this.call = call;
        this.table = source.apply(sessions.extended());
        this.expected =
                new HashSet<>(query(source.apply(sessions.plain()), "plain").collectAsList());
    }

    static ProbeQuery numeric(Sessions sessions, Path folder, int tasks) {
        UserDefinedFunction square = udf((UDF1<Long, Long>) x -> x * x + 1, LongType);
        return new ProbeQuery(
                sessions,
                parquet(sessions, folder, tasks),
                name -> square.withName(name).apply(col("id")));
    }

    static ProbeQuery text(Sessions sessions, Path folder, int tasks) {
        return new ProbeQuery(
                sessions,
                parquet(sessions, folder, tasks),
                name -> spelling(name).apply(col("text")));
    }

    /** A UDF of a UDF, over rows. */
    static ProbeQuery chained(Sessions sessions, int tasks) {
        UserDefinedFunction last = udf((UDF1<String, Long>) text -> (long) text.charAt(text.length() - 1), LongType);
        return new ProbeQuery(
                sessions,
                session -> rows(session, tasks),
                name -> last.withName(name).apply(spelling(name).apply(col("text"))));
    }

    /** Needs all that a kernel can: copies both ways, a heap, a captured table and a stack. */
    private static UserDefinedFunction spelling(String name) {
        char[] letters = "abcdefghij".toCharArray();
        UDF1<String, String> spell = text -> {
            char[] chars = text.toCharArray();
            spell(chars, chars.length - 1, letters);
            return new String(chars);
        };
        return udf(spell, StringType).withName(name);
    }

    private static void spell(char[] chars, int at, char[] letters) {
        if (chars[at] != ' ') spellDigit(chars, at, letters);
        else if (at > 3) spellDigit(chars, at - 1, letters);
    }

    /** Each of the two calls the other twice, so that neither is inlined and they need real calls. */
    private static void spellDigit(char[] chars, int at, char[] letters) {
        if (at % 2 == 0) spell(chars, at - 1, letters);
        chars[at] = letters[chars[at] - '0'];
        if (at % 2 == 1) spell(chars, at - 1, letters);
    }

    /** @param name the UDF's; a warning is given only once for each */
    Outcome run(String name) {
        try (Warnings warnings = Warnings.collect()) {
            Dataset<Row> query = query(table, name);
            List<Row> answer = query.collectAsList();
            if (answer.size() != expected.size() || !expected.equals(new HashSet<>(answer))) {
                throw new IllegalStateException(name + ": the answer is not plain Spark's");
            }
            return new Outcome(RowCounts.of(query.queryExecution().executedPlan()), warnings.take());
        }
    }

    private static Dataset<Row> rows(SparkSession session, int tasks) {
        return session.range(0, 3L * BATCH_ROWS * tasks, 1, tasks).selectExpr("id", "concat('row ', id) as text");
    }

    private static Function<SparkSession, Dataset<Row>> parquet(Sessions sessions, Path folder, int tasks) {
        String path = folder.resolve("table" + tasks).toString();
        rows(sessions.plain(), tasks).write().mode(SaveMode.Ignore).parquet(path);
        return session -> session.read().schema("id long, text string").parquet(path);
    }

    private Dataset<Row> query(Dataset<Row> input, String name) {
        return input.select(col("id"), call.apply(name));
    }
}
