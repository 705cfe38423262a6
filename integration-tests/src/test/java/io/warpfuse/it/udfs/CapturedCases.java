package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.oneOf;
import static io.warpfuse.it.udfs.Tables.orNull;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static io.warpfuse.it.udfs.Tables.words;
import static org.apache.spark.sql.functions.udf;

import io.warpfuse.it.harness.Case;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/** Java UDFs that carry lookup data with them. */
// Written as users write.
@SuppressWarnings({"StringCaseLocaleUsage", "StringSplitter"})
public class CapturedCases implements Case.Suite {
    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated(
                        "captured/stop-word-set",
                        spark -> applyTo(
                                udf(
                                        new DropStopWords(Arrays.asList("the", "a", "and", "but", "for", "it", "was")),
                                        DataTypes.StringType),
                                table(
                                        spark,
                                        "review string",
                                        random -> row(dirty(random, words(random, 3, 14), "the piñata was süß"))))),
                Case.accelerated("captured/broadcast-rates", spark -> {
                    HashMap<String, Double> rates = new HashMap<>();
                    rates.put("EUR", 1.0842);
                    rates.put("GBP", 1.2710);
                    rates.put("JPY", 0.00667);
                    rates.put("INR", 0.01203);
                    rates.put("USD", 1.0);
                    Broadcast<HashMap<String, Double>> shared = JavaSparkContext.fromSparkContext(spark.sparkContext())
                            .broadcast(rates);
                    UDF2<Double, String, Double> toDollars = (amount, currency) -> {
                        Double rate = shared.value().get(currency);
                        return amount == null || rate == null ? null : amount * rate;
                    };
                    return applyTo(
                            udf(toDollars, DataTypes.DoubleType),
                            table(
                                    spark,
                                    "amount double, currency string",
                                    random -> row(
                                            orNull(random, random.nextInt(1000000) / 100.0),
                                            dirty(random, oneOf(random, "EUR", "GBP", "JPY", "INR", "USD"), "円"))));
                }),
                Case.accelerated("captured/tree-map-range", spark -> {
                    TreeMap<Long, String> zones = new TreeMap<>();
                    for (long i = 1; i <= 300; i++) zones.put(i * i * 11, "zone-" + i * 7 % 40);
                    UDF1<Long, String> zoneOf = postcode -> {
                        if (postcode == null) return null;
                        Map.Entry<Long, String> entry = zones.floorEntry(postcode);
                        return entry == null ? "unassigned" : entry.getValue();
                    };
                    return applyTo(
                            udf(zoneOf, DataTypes.StringType),
                            spark.range(2000)
                                    .selectExpr(
                                            "id", "if(id % 51 = 0, null, pmod(xxhash64(id), 1000000)) as postcode"));
                }));
    }

    static class DropStopWords implements UDF1<String, String> {
        private final Set<String> stopWords;

        DropStopWords(List<String> stopWords) {
            this.stopWords = new HashSet<>(stopWords);
        }

        @Override
        public String call(String text) {
            if (text == null) return null;
            List<String> kept = new ArrayList<>();
            for (String word : text.split(" ")) {
                if (!stopWords.contains(word.toLowerCase())) kept.add(word);
            }
            return String.join(" ", kept);
        }
    }
}
