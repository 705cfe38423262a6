package io.warpfuse.it.parity;

import static io.warpfuse.spark.Warpfuse.cudaUdf;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;

import io.warpfuse.it.harness.Case;
import java.sql.Date;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.unsafe.types.UTF8String;
import scala.collection.Seq;

/** Hand-written CUDA against its twin, which is what plain Spark runs. */
final class CudaUdfCases implements Case.Suite {
    private static final String WORDS =
            "element_at(array('', 'Kettle', 'two Words', 'größe', 'NA', 'a b c d e f g h i', 'x'), int(id % 7) + 1)";

    @Override
    public List<Case> cases() {
        return List.of(
                over("escape-time", CudaUdfCases::escapeTime, "id / 1000d - 1.5d", "nullif(id % 50, 7) / 50d"),
                withFastMath(over("haversine", CudaUdfCases::haversine, "id / 25d", "id % 180d")),
                over(
                        "every-primitive",
                        CudaUdfCases::everyPrimitive,
                        "id % 3 = 0",
                        "tinyint(id % 256 - 128)",
                        "smallint(id * 30 - 30000)",
                        "hash(id)",
                        "xxhash64(id)",
                        "float(id / 7)",
                        "id / -3d"),
                over("nulls", CudaUdfCases::firstByte, "nullif(id % 4, 0)", "nullif(int(id % 3), 0)"),
                over("predicate", CudaUdfCases::hasDigit, "concat(" + WORDS + ", if(id % 2 = 0, '', string(id)))"),
                over(
                        "times",
                        CudaUdfCases::daysOn,
                        "date_add(date'2001-01-01', int(id))",
                        "timestamp_seconds(id * 40000)"),
                over(
                        "text",
                        CudaUdfCases::shout,
                        "if(id % 97 = 0, repeat('long ', 900), if(id % 30 = 3, 'größe', replace(" + WORDS
                                + ", 'größe', 'size')))"),
                over("edit-distance", CudaUdfCases::editDistance, "hex(xxhash64(id))", "repeat(string(id), 3)"),
                over("binary", CudaUdfCases::withoutEnds, "unhex(repeat(hex(xxhash64(id)), int(id % 3) + 1))"),
                over(
                        "arrays",
                        CudaUdfCases::differences,
                        "slice(array_repeat(if(id % 40 = 0, null, float(id / 9)), 70) || array(1f), int(id % 71) + 1, 99)"));
    }

    private static Case over(String name, Supplier<UserDefinedFunction> function, String... arguments) {
        Column[] columns = Arrays.stream(arguments).map(text -> expr(text)).toArray(Column[]::new);
        return Case.accelerated(
                "cuda-udf/" + name,
                spark -> spark.range(2000)
                        .select(col("id"), function.get().apply(columns).as("out")));
    }

    /** In a session of its own, since a query reads its settings when it runs. */
    private static Case withFastMath(Case exact) {
        return Case.accelerated(exact.name(), spark -> {
                    SparkSession fast = spark.newSession();
                    spark.conf().getAll().foreach(setting -> {
                        if (setting._1().startsWith("spark.warpfuse."))
                            fast.conf().set(setting._1(), setting._2());
                        return setting;
                    });
                    fast.conf().set("spark.warpfuse.math", "fast");
                    return exact.query().apply(fast);
                })
                .within(1e-12);
    }

    private static UserDefinedFunction escapeTime() {
        return cudaUdf(
                """
                #define m 200
                __device__ double compute(double a) { return a * a; }
                __device__ int udf(double x, double y) {
                  double re = 0, im = 0;
                  int steps = 0;
                  for (; steps < m && compute(re) + compute(im) <= 4; steps++) {
                    double next = compute(re) - compute(im) + x;
                    im = 2 * re * im + y;
                    re = next;
                  }
                  return steps;
                }
                """,
                (Double x, Double y) -> {
                    if (y == null) return -1;
                    double re = 0;
                    double im = 0;
                    int steps = 0;
                    for (; steps < 200 && re * re + im * im <= 4; steps++) {
                        double next = re * re - im * im + x;
                        im = 2 * re * im + y;
                        re = next;
                    }
                    return steps;
                },
                IntegerType);
    }

    private static UserDefinedFunction haversine() {
        return cudaUdf(
                """
                __device__ __forceinline__ double half_versine(double degrees) { return (1 - cos(degrees / 180 * M_PI)) / 2; }
                __device__ double udf(double latitude, double longitude) {
                  return max(0.0, half_versine(latitude) + cos(latitude / 180 * M_PI) * half_versine(longitude));
                }
                """,
                (Double latitude, Double longitude) -> {
                    double cosine = Math.cos(latitude / 180 * Math.PI);
                    return Math.max(0, (1 - cosine) / 2 + cosine * ((1 - Math.cos(longitude / 180 * Math.PI)) / 2));
                },
                DoubleType);
    }

    private static UserDefinedFunction everyPrimitive() {
        return cudaUdf(
                """
                __constant__ int WEIGHTS[] = {3, 5};
                __device__ long udf(bool z, int8_t b, short s, int i, int64_t l, float f, const double& d) {
                  return (l >> 1) + (long)i * WEIGHTS[z] + b * s + (long)(f * 1000) + (long)d + __popc(i);
                }
                """,
                (Boolean z, Byte b, Short s, Integer i, Long l, Float f, Double d) -> (l >> 1)
                        + (long) i * (z ? 5 : 3)
                        + (long) b * s
                        + (long) (f * 1000)
                        + d.longValue()
                        + Integer.bitCount(i),
                LongType);
    }

    private static UserDefinedFunction firstByte() {
        return cudaUdf(
                """
                __device__ wf::nullable<signed char> udf(wf::nullable<long long> a, wf::nullable<int> b) {
                  if (a.is_null() && b.is_null()) return wf::null;
                  return a.is_null() ? -b.value() : a.value() + b.value_or(100);
                }
                """,
                (Long a, Integer b) -> {
                    if (a == null && b == null) return null;
                    return (byte) (a == null ? -b : a + (b == null ? 100 : b));
                },
                ByteType);
    }

    private static UserDefinedFunction hasDigit() {
        return cudaUdf("""
                __device__ bool udf(wf::text text) {
                  for (unsigned char c : text) {
                    if (c >= '0' && c <= '9') return true;
                  }
                  return text == "größe";
                }
                """, (String text) -> text.matches(".*\\d.*|größe"), BooleanType);
    }

    private static UserDefinedFunction daysOn() {
        return cudaUdf(
                "__device__ int udf(int days, long long micros) { return days + micros / 86400000000; }",
                (Date day, Timestamp time) ->
                        Date.valueOf(day.toLocalDate().plusDays(time.toInstant().getEpochSecond() / 86400)),
                DateType);
    }

    private static UserDefinedFunction shout() {
        return cudaUdf(
                """
                __device__ wf::nullable<wf::text_buffer> udf(wf::text text) {
                  if (text == "NA") return wf::null;
                  wf::text_buffer loud;
                  for (unsigned char c : text) {
                    if (c >= 128) wf::use_twin();
                    loud.push(c >= 'a' && c <= 'z' ? c - 32 : c);
                  }
                  if (loud.size() > 0) loud.append(" ¡!");
                  return loud;
                }
                """,
                (String text) ->
                        text.equals("NA") ? null : text.toUpperCase(Locale.ROOT) + (text.isEmpty() ? "" : " ¡!"),
                StringType);
    }

    private static UserDefinedFunction editDistance() {
        return cudaUdf(
                """
                __device__ int udf(wf::text a, wf::text b) {
                  wf::buffer<int> above(b.size() + 1), row(b.size() + 1);
                  for (int j = 1; j <= b.size(); j++) above[j] = j;
                  for (int i = 0; i < a.size(); i++) {
                    row[0] = i + 1;
                    for (int j = 0; j < b.size(); j++) {
                      row[j + 1] = min(min(row[j], above[j + 1]) + 1, above[j] + (a[i] != b[j]));
                    }
                    above.swap(row);
                  }
                  return above[b.size()];
                }
                """,
                (String a, String b) -> UTF8String.fromString(a).levenshteinDistance(UTF8String.fromString(b)),
                IntegerType);
    }

    private static UserDefinedFunction withoutEnds() {
        return cudaUdf(
                "__device__ wf::text udf(wf::text bytes) { return bytes.slice(1, bytes.size() - 1); }",
                (byte[] bytes) -> Arrays.copyOfRange(bytes, 1, bytes.length - 1),
                BinaryType);
    }

    private static UserDefinedFunction differences() {
        return cudaUdf(
                """
                __device__ wf::buffer<float> udf(wf::span<float> values) {
                  wf::buffer<float> steps;
                  for (int i = 1; i < values.size(); i++) steps.push(values[i] * i - values[i - 1]);
                  return steps;
                }
                """,
                (Seq<Float> values) -> {
                    float[] steps = new float[values.size() - 1];
                    for (int i = 1; i < values.size(); i++) {
                        boolean known = values.apply(i) != null && values.apply(i - 1) != null;
                        steps[i - 1] = known ? values.apply(i) * i - values.apply(i - 1) : Float.NaN;
                    }
                    return steps;
                },
                createArrayType(FloatType));
    }
}
