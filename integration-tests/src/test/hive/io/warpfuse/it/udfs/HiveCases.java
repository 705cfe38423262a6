package io.warpfuse.it.udfs;

import static io.warpfuse.it.harness.Case.accelerated;
import static io.warpfuse.it.harness.Case.sameAnswer;
import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.orNull;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static io.warpfuse.it.udfs.Tables.words;

import io.warpfuse.it.harness.Case;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.udf.UDFCrc32;
import org.apache.hadoop.hive.ql.udf.UDFHex;
import org.apache.hadoop.hive.ql.udf.UDFMd5;
import org.apache.hadoop.hive.ql.udf.UDFRegExpExtract;
import org.apache.hadoop.hive.ql.udf.UDFReverse;
import org.apache.hadoop.hive.ql.udf.UDFSubstr;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFAbs;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFCoalesce;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLevenshtein;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFMap;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFMapValues;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Hive UDFs, ours and Hive's own. Each query calls its class {@code f}. The sessions need Hive support. */
public final class HiveCases implements Case.Suite {
    @Override
    public List<Case> cases() {
        return List.of(
                kernel("text", SimpleHiveUdfs.Shout.class, "f(s)"),
                kernel("overloads", SimpleHiveUdfs.Plain.class, "f(id, 1.5d), f('-', string(id), s)"),
                kernel("writables", SimpleHiveUdfs.Vowels.class, "f(s, n)"),
                kernel("builder", SimpleHiveUdfs.Initials.class, "f(s)"),
                kernel("collections", SimpleHiveUdfs.DistinctWords.class, "f(s)"),
                kernel("matcher", SimpleHiveUdfs.FirstLongWord.class, "f(s)"),
                kernel("struct", GenericHiveUdfs.Longest.class, "f(split(s, ' '), 1)"),
                kernel("argument capacity", SimpleHiveUdfs.WholeArgument.class, "f(s)"),
                kernel("scratch capacity", SimpleHiveUdfs.WholeBuffer.class, "binary(f(id, s))"),
                same("changed bytes", SimpleHiveUdfs.Spoil.class, "f(id, if(n > 9, X'01', X'02'))"),
                kernel("previous value", SimpleHiveUdfs.Previous.class, "f(id, s)"),
                kernel("rare count", SimpleHiveUdfs.RareCount.class, "f(id)"),
                kernel(
                        "unasked failure",
                        GenericHiveUdfs.Unless.class,
                        "f(id % 50, if(id % 50 = 0, raise_error('no'), id))"),
                kernel("of itself", SimpleHiveUdfs.Previous.class, "f(id, f(id + 1, s))"),
                kernel("of a Java UDF", SimpleHiveUdfs.Shout.class, "f(quote(s))"),
                same("in a Java UDF", SimpleHiveUdfs.Previous.class, "quote(f(id, s))"),
                kernel("backslash in generated code", SimpleHiveUdfs.Shout.class, "f(string(s like string(n)))"),
                kernel("reverse", UDFReverse.class, "f(s)"),
                kernel("md5", UDFMd5.class, "f(s)"),
                kernel("crc32", UDFCrc32.class, "f(binary(s))"),
                kernel("hex", UDFHex.class, "f(id)"),
                kernel("substr", UDFSubstr.class, "f(s, 2, n)"),
                kernel("regexp_extract", UDFRegExpExtract.class, "f(s, '(\\\\w+) (\\\\w+)', 2)"),
                kernel("upper", GenericUDFUpper.class, "f(s)"),
                kernel("levenshtein", GenericUDFLevenshtein.class, "f(s, 'battery')"),
                kernel("decimal", GenericUDFAbs.class, "f(cast((n - 20) / 8 as decimal(10, 3)))"),
                kernel("date", SimpleHiveUdfs.NextWeek.class, "f(date_add(date'2020-01-01', n))"),
                kernel(
                        "timestamp",
                        GenericUDFCoalesce.class,
                        "f(timestamp_seconds(n * 99999999L), timestamp_seconds(id))"),
                kernel("map result", GenericUDFMap.class, "f('a', n, string(id), n + 1)"),
                kernel("map argument", GenericUDFMapValues.class, "f(map('a', n, string(id), n + 1))"),
                accelerated(
                        "hive/aggregate",
                        sql(
                                SimpleHiveUdfs.Previous.class,
                                "select n, max(f(id, s)) from t where length(f(id, s)) > 9 group by n")),
                kernel(
                        "without generated code",
                        SimpleHiveUdfs.Previous.class,
                        "transform(array(f(id, s)), x -> length(x))"),
                same("counter", SimpleHiveUdfs.Sequence.class, "f(s)"),
                same(
                        "two counts",
                        SimpleHiveUdfs.RareCount.class,
                        "f(id) + f(id), if(n > 9, f(id * 2), f(id * 2) + 1)"),
                same("copied by Spark", SimpleHiveUdfs.RareCount.class, "nvl(nullif(f(id), 3), n) between n and 20000"),
                same("failure", SimpleHiveUdfs.Fussy.class, "f(id)"),
                sameAnswer(
                        "hive/shared object",
                        sql(GenericHiveUdfs.Echo.class, "select * from (select id, f(id) r from t) where r % 7 > 0")));
    }

    private static Case kernel(String name, Class<?> udf, String columns) {
        return accelerated("hive/" + name, sql(udf, "select id, " + columns + " from t"));
    }

    private static Case same(String name, Class<?> udf, String columns) {
        return sameAnswer("hive/" + name, sql(udf, "select id, " + columns + " from t"));
    }

    public static Function<SparkSession, Dataset<Row>> sql(Class<?> udf, String query) {
        return spark -> {
            spark.sql("create or replace temporary function f as '" + udf.getName() + "'");
            spark.udf().register("quote", (UDF1<String, String>) text -> "<" + text + ">", DataTypes.StringType);
            table(
                            spark,
                            "s string, n int",
                            random -> row(
                                    dirty(random, words(random, 1, 15), "größe 東京 \uD83D\uDE00"),
                                    orNull(random, random.nextInt(40))))
                    .createOrReplaceTempView("t");
            return spark.sql(query);
        };
    }
}
