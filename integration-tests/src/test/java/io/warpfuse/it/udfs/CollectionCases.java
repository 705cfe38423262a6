package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.listOf;
import static io.warpfuse.it.udfs.Tables.oneOf;
import static io.warpfuse.it.udfs.Tables.orNull;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static io.warpfuse.it.udfs.Tables.words;
import static org.apache.spark.sql.functions.udf;

import io.warpfuse.it.harness.Case;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.JavaConverters;
import scala.collection.Seq;

/** Java UDFs with arrays or maps going in or coming out. */
// Written as users write.
@SuppressWarnings("StringSplitter")
public class CollectionCases implements Case.Suite {
    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated(
                        "collection/cosine-similarity",
                        spark -> applyTo(
                                udf(
                                        (UDF2<Seq<Double>, Seq<Double>, Double>) (a, b) -> {
                                            if (a == null || b == null || a.size() != b.size()) return null;
                                            double dot = 0, normA = 0, normB = 0;
                                            for (int i = 0; i < a.size(); i++) {
                                                dot += a.apply(i) * b.apply(i);
                                                normA += a.apply(i) * a.apply(i);
                                                normB += b.apply(i) * b.apply(i);
                                            }
                                            return normA == 0 || normB == 0
                                                    ? 0.0
                                                    : dot / (Math.sqrt(normA) * Math.sqrt(normB));
                                        },
                                        DataTypes.DoubleType),
                                table(
                                        spark,
                                        "a array<double>, b array<double>",
                                        random -> row(
                                                orNull(random, listOf(random, 32, 32, random::nextGaussian)),
                                                listOf(random, 32, 32, random::nextGaussian))))),
                Case.accelerated(
                        "collection/stream-clean-tags",
                        spark -> applyTo(
                                udf(
                                        (UDF1<Seq<String>, List<String>>) tags -> tags == null
                                                ? Collections.emptyList()
                                                : JavaConverters.seqAsJavaList(tags).stream()
                                                        .filter(Objects::nonNull)
                                                        .map(String::toLowerCase)
                                                        .filter(tag -> tag.length() > 2)
                                                        .distinct()
                                                        .sorted()
                                                        .collect(Collectors.toList()),
                                        DataTypes.createArrayType(DataTypes.StringType)),
                                table(
                                        spark,
                                        "tags array<string>",
                                        random -> row(orNull(
                                                random,
                                                listOf(
                                                        random,
                                                        0,
                                                        9,
                                                        () -> random.nextInt(150) == 0
                                                                ? "Été"
                                                                : orNull(random, words(random, 1, 1)))))))),
                Case.accelerated(
                        "collection/last-n-padded",
                        spark -> applyTo(
                                udf(
                                        (UDF1<Seq<Integer>, int[]>) history -> {
                                            int[] window = new int[8];
                                            Arrays.fill(window, -1);
                                            if (history == null) return window;
                                            int kept = Math.min(window.length, history.length());
                                            scala.collection.Iterator<Integer> items =
                                                    history.iterator().drop(history.length() - kept);
                                            for (int i = window.length - kept; items.hasNext(); i++)
                                                window[i] = items.next();
                                            return window;
                                        },
                                        DataTypes.createArrayType(DataTypes.IntegerType)),
                                table(
                                        spark,
                                        "history array<int>",
                                        random -> row(
                                                orNull(random, listOf(random, 0, 14, () -> random.nextInt(50000))))))),
                Case.accelerated(
                        "collection/character-trigrams",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String[]>) text -> {
                                            if (text == null) return null;
                                            String padded = "^" + text.replace(' ', '_') + "$";
                                            List<String> grams = new ArrayList<>();
                                            for (int i = 0; i + 3 <= padded.length(); i++)
                                                grams.add(padded.substring(i, i + 3));
                                            return grams.toArray(new String[0]);
                                        },
                                        DataTypes.createArrayType(DataTypes.StringType)),
                                table(
                                        spark,
                                        "name string",
                                        random -> row(dirty(random, words(random, 1, 3), "smörgåsbord"))))),
                Case.accelerated(
                        "collection/query-string-to-map",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, Map<String, String>>) url -> {
                                            Map<String, String> params = new HashMap<>();
                                            if (url == null || !url.contains("?")) return params;
                                            for (String pair : url.substring(url.indexOf('?') + 1)
                                                    .split("&")) {
                                                String[] parts = pair.split("=", 2);
                                                params.put(parts[0], parts.length > 1 ? parts[1] : "");
                                            }
                                            return params;
                                        },
                                        DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType)),
                                table(
                                        spark,
                                        "url string",
                                        random -> row(dirty(
                                                random,
                                                "/search?q="
                                                        + words(random, 1, 2).replace(' ', '+') + "&page="
                                                        + random.nextInt(30)
                                                        + oneOf(
                                                                random,
                                                                "",
                                                                "&debug",
                                                                "&sort=price",
                                                                "&ref=a=b",
                                                                "&page=1"),
                                                "/search?q=чайник&page=2"))))));
    }
}
