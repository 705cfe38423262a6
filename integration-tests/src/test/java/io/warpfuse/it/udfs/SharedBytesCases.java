package io.warpfuse.it.udfs;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.collect_list;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.udf;

import io.warpfuse.it.harness.Case;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/** Spark hands byte arrays to UDFs, and takes them from UDFs, without a copy. */
public class SharedBytesCases implements Case.Suite {
    private static final byte[] NOTHING = {};
    private static final byte[] COUNTER = {0};

    @Override
    public List<Case> cases() {
        return List.of(
                Case.sameAnswer("edge/bytes/literal-changed-in-place", spark -> {
                    UDF2<Long, byte[], Long> next = (x, nonce) -> x + ++nonce[0];
                    return rows(spark).select(udf(next, DataTypes.LongType).apply(col("id"), lit(new byte[1])));
                }),
                Case.sameAnswer("edge/bytes/column-changed-in-place", spark -> {
                    UDF1<byte[], byte[]> mask = bytes -> {
                        for (int i = 0; i < bytes.length; i++) bytes[i] ^= 0x20;
                        return bytes;
                    };
                    return rows(spark).select(udf(mask, DataTypes.BinaryType).apply(col("raw")), col("raw"));
                }),
                Case.sameAnswer("edge/bytes/last-byte-of-a-few-rows", spark -> {
                    UDF2<Long, byte[], Long> spoil = (x, bytes) -> {
                        System.arraycopy(new byte[] {'!'}, 0, bytes, bytes.length - 1, x % 97 == 96 ? 1 : 0);
                        return x;
                    };
                    return rows(spark).select(udf(spoil, DataTypes.LongType).apply(col("id"), col("raw")), col("raw"));
                }),
                Case.sameAnswer("edge/bytes/changed-inside-a-struct-and-an-array", spark -> {
                    UDF1<Row, Long> next =
                            row -> (long) ++row.<byte[]>getList(1).get(1)[0];
                    Column nested = expr("struct(id, array(X'01', X'02'))");
                    return rows(spark).select(udf(next, DataTypes.LongType).apply(nested));
                }),
                Case.sameAnswer(
                        "edge/bytes/changed-by-a-typed-filter",
                        spark -> rows(spark)
                                .select(col("raw"))
                                .as(Encoders.BINARY())
                                .filter((FilterFunction<byte[]>) bytes -> ++bytes[0] > 0)
                                .toDF()),
                Case.accelerated("edge/bytes/changed-and-put-back", spark -> {
                    UDF1<byte[], Integer> hash = bytes -> {
                        bytes[0]++;
                        int result = Arrays.hashCode(bytes);
                        bytes[0]--;
                        return result;
                    };
                    return rows(spark).select(udf(hash, DataTypes.IntegerType).apply(col("raw")), col("raw"));
                }),
                Case.accelerated(
                        "edge/bytes/passed-through-a-typed-map",
                        spark -> rows(spark)
                                .select(col("raw"))
                                .as(Encoders.BINARY())
                                .map(
                                        (MapFunction<byte[], byte[]>) bytes -> bytes.length > 9 ? bytes : NOTHING,
                                        Encoders.BINARY())
                                .toDF()),
                Case.accelerated("edge/bytes/new-result-read-by-another", spark -> {
                    UDF1<byte[], byte[]> head = bytes -> Arrays.copyOf(bytes, 3);
                    UDF1<byte[], Integer> hash = Arrays::hashCode;
                    return rows(spark).select(udf(hash, DataTypes.IntegerType).apply(bytes(head, col("raw"))));
                }),
                Case.sameAnswer("edge/bytes/one-array-as-two-arguments", spark -> {
                    UDF2<byte[], byte[], Boolean> same = (first, second) -> first == second;
                    Column other = expr("if(id = 777, raw, X'00')");
                    return rows(spark).select(udf(same, DataTypes.BooleanType).apply(col("raw"), other), col("raw"));
                }),
                Case.sameAnswer("edge/bytes/one-array-twice-in-a-list", spark -> {
                    UDF1<Row, Integer> last =
                            row -> row.getList(0).lastIndexOf(row.getList(0).get(0));
                    Column twice = array(col("raw"), expr("if(id = 777, raw, X'00')"));
                    return rows(spark).select(udf(last, DataTypes.IntegerType).apply(struct(twice)), col("raw"));
                }),
                Case.sameAnswer("edge/bytes/returned-state-changed-by-another", spark -> {
                    COUNTER[0] = 0;
                    UDF1<byte[], Long> next = bytes -> (long) ++bytes[0];
                    return rows(spark).select(udf(next, DataTypes.LongType).apply(bytes(raw -> COUNTER, col("raw"))));
                }),
                Case.sameAnswer("edge/bytes/returned-argument-changed-by-another", spark -> {
                    UDF1<byte[], Long> next = bytes -> (long) ++bytes[0];
                    Column passed = bytes(raw -> raw, col("raw"));
                    return rows(spark).select(udf(next, DataTypes.LongType).apply(passed), col("raw"));
                }),
                Case.sameAnswer("edge/bytes/returned-sentinel", spark -> {
                    UDF1<byte[], Boolean> isNothing = bytes -> bytes == NOTHING;
                    Column found = bytes(raw -> raw.length == 7 ? NOTHING : raw.clone(), col("raw"));
                    return rows(spark)
                            .select(udf(isNothing, DataTypes.BooleanType).apply(found));
                }),
                Case.sameAnswer("edge/bytes/returned-state-kept-by-an-aggregate", spark -> {
                    COUNTER[0] = 0;
                    UDF1<Long, byte[]> latest = x -> {
                        if (x == 2500) COUNTER[0]++;
                        return COUNTER;
                    };
                    return rows(spark)
                            .agg(collect_list(udf(latest, DataTypes.BinaryType).apply(col("id"))));
                }));
    }

    private static Column bytes(UDF1<byte[], byte[]> function, Column argument) {
        return udf(function, DataTypes.BinaryType).apply(argument);
    }

    /** Values of every length around a word's, stored, so that generated code reads each once. */
    private static Dataset<Row> rows(SparkSession spark) {
        return spark.range(0, 3000, 1, 1)
                .selectExpr("id", "binary(concat('v', id, repeat('x', int(id % 17)))) as raw")
                .localCheckpoint();
    }
}
