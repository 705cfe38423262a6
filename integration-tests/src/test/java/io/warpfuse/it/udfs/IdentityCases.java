package io.warpfuse.it.udfs;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udf;

import io.warpfuse.it.harness.Case;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Object identity, where it decides the answer for a few rows. */
@SuppressWarnings("ReferenceEquality")
public class IdentityCases implements Case.Suite {
    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated(
                        "edge/identity/empty-concatenation",
                        spark -> overIds(spark, x -> {
                            String first = x == 777 ? "" : "a";
                            String last = x % 7 == 0 ? "" : "b";
                            return first + last == "";
                        })),
                Case.accelerated(
                        "edge/identity/patterns-in-a-list",
                        spark -> overIds(spark, x -> {
                            List<Pattern> rules = new ArrayList<>();
                            for (String text : List.of("a+", x == 777 ? "a+" : "b+")) {
                                Pattern rule = Pattern.compile(text);
                                if (!rules.contains(rule)) rules.add(rule);
                            }
                            return rules.size() == 2;
                        })),
                Case.accelerated(
                        "edge/identity/zones-and-formatters",
                        spark -> overIds(
                                spark,
                                x -> zone("Europe/Paris") == zone(x == 777 ? "Europe/Paris" : "Asia/Tokyo")
                                        || formatter("yyyy").equals(formatter(x == 778 ? "yyyy" : "MM")))),
                // Whether Spark's zero is the JDK's constant depends on the expression that made it.
                Case.accelerated("edge/identity/decimal-argument", spark -> {
                    UDF1<BigDecimal, Boolean> isZero = number -> number == BigDecimal.ZERO;
                    return spark.range(0, 5000, 1, 1)
                            .select(
                                    udf(isZero, DataTypes.BooleanType)
                                            .apply(
                                                    expr(
                                                            "if(id % 2 = 0, cast(string(id % 500) as decimal(30, 0)), 0bd + id % 501)")));
                }));
    }

    private static ZoneId zone(String name) {
        return ZoneId.of(name);
    }

    private static DateTimeFormatter formatter(String pattern) {
        return DateTimeFormatter.ofPattern(pattern);
    }

    private static Dataset<Row> overIds(SparkSession spark, UDF1<Long, Boolean> function) {
        return spark.range(0, 5000, 1, 1)
                .select(col("id"), udf(function, DataTypes.BooleanType).apply(col("id")));
    }
}
