package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static io.warpfuse.it.udfs.Tables.words;

import io.warpfuse.it.harness.Case;
import java.util.List;
import java.util.Locale;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Spark's own costly functions, and user code in its lambdas and in flatMap. */
public class BuiltInCases implements Case.Suite {
    @Override
    public List<Case> cases() {
        return List.of(
                select(
                        "built-in/regex",
                        "regexp_replace(regexp_extract(text, '(\\\\w+ \\\\w+)', 1), '[aeiou]', '<$0>')"),
                select("built-in/pattern-from-a-column", "regexp_replace(stamp, concat('[0-', id % 4, ']+'), '')"),
                select("built-in/timestamps", "date_format(to_timestamp(stamp, 'yyyy/MM/dd HH:mm'), 'EEE d MMM, h a')"),
                select("built-in/from-json", "from_json(json, 'n int, tags array<string>')"),
                Case.accelerated("built-in/from-json-among-rows-on-the-jvm", BuiltInCases::parsedThenCompared),
                select("built-in/reused-buffers", "to_json(named_struct('text', text, 'id', id))"),
                select("built-in/bad-utf-8", "levenshtein(string(concat(binary(text), X'FF61')), 'late box')"),
                Case.accelerated("built-in/udf-in-a-lambda", spark -> {
                    spark.udf().register("twice", (UDF1<String, String>) word -> word + word, DataTypes.StringType);
                    return logs(spark)
                            .selectExpr(
                                    "filter(array(substr(text, 1, 3), stamp), part -> length(twice(part)) > 4) out");
                }),
                Case.accelerated(
                        "built-in/flat-map",
                        spark -> logs(spark)
                                .select("stamp")
                                .as(Encoders.STRING())
                                .flatMap(
                                        (FlatMapFunction<String, String>) stamp ->
                                                List.of(stamp.split("/", -1)).iterator(),
                                        Encoders.STRING())
                                .toDF()),
                Case.sameAnswer(
                        "built-in/one-row-fails",
                        spark -> logs(spark).selectExpr("cast(if(id = 1717, text, string(id)) as double)")));
    }

    private static Case select(String name, String expression) {
        return Case.accelerated(name, spark -> logs(spark).selectExpr("id", expression + " out"));
    }

    /** Equal values must be equal, and kept ones stay whole, whether a kernel or Spark parsed them. */
    private static Dataset<Row> parsedThenCompared(SparkSession spark) {
        String parsed = "from_json(concat('{\"tags\":[\"', id % 7, '\"]', if(id % 499 = 0, ',\"x\":[[1e3]]', ''), '}'),"
                + " 'n int, tags array<string>')";
        return logs(spark)
                .selectExpr(
                        "max(" + parsed + ")",
                        "sum(hash(" + parsed + "))",
                        "size(collect_set(" + parsed + "))",
                        "size(collect_set(array(" + parsed + ")))",
                        "first(" + parsed + ")");
    }

    private static Dataset<Row> logs(SparkSession spark) {
        return table(
                spark,
                "text string, stamp string, json string",
                random -> row(
                        dirty(random, words(random, 2, 7), "très bien 👍"),
                        String.format(
                                Locale.ROOT,
                                "20%02d/%02d/%02d %02d:15",
                                random.nextInt(40),
                                1 + random.nextInt(12),
                                1 + random.nextInt(28),
                                random.nextInt(24)),
                        dirty(
                                random,
                                "{\"n\":" + random.nextInt(900) + ",\"tags\":[\"" + words(random, 1, 2)
                                        + "\",\"b\\n\"]}",
                                "{\"tags\":[\"é\"]}")));
    }
}
