package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.oneOf;
import static io.warpfuse.it.udfs.Tables.orNull;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static io.warpfuse.it.udfs.Tables.words;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;

import com.google.common.base.CaseFormat;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableRangeMap;
import com.google.common.collect.Range;
import com.google.common.hash.Hashing;
import io.warpfuse.it.harness.Case;
import java.util.List;
import org.apache.commons.codec.binary.Base32;
import org.apache.commons.codec.language.DoubleMetaphone;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.commons.text.WordUtils;
import org.apache.commons.text.similarity.JaroWinklerSimilarity;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;

/** Java UDFs over the libraries that are on Spark's class path. */
public class ThirdPartyCases implements Case.Suite {
    private static final Splitter TAGS =
            Splitter.on(CharMatcher.anyOf(",;")).trimResults().omitEmptyStrings();
    private static final JaroWinklerSimilarity SIMILARITY = new JaroWinklerSimilarity();
    private static final ImmutableRangeMap<Integer, String> AGE_BANDS = ImmutableRangeMap.<Integer, String>builder()
            .put(Range.closedOpen(0, 18), "minor")
            .put(Range.closedOpen(18, 65), "adult")
            .put(Range.closed(65, 120), "senior")
            .build();

    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated(
                        "third-party/guava-splitter",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, List<String>>)
                                                tags -> TAGS.splitToList(Strings.nullToEmpty(tags)),
                                        createArrayType(StringType)),
                                table(
                                        spark,
                                        "tags string",
                                        random -> row(dirty(
                                                random,
                                                words(random, 1, 6).replace(" ", oneOf(random, ", ", ";", " ,, ")),
                                                "thé;\u3000緑茶 ,"))))),
                Case.accelerated(
                        "third-party/guava-case-format",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) name -> name == null
                                                ? null
                                                : CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name),
                                        StringType),
                                table(
                                        spark,
                                        "name string",
                                        random -> row(dirty(
                                                random, words(random, 1, 4).replace(' ', '_'), "prix_élevé"))))),
                Case.accelerated(
                        "third-party/guava-consistent-hash",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, Integer>) key -> key == null
                                                ? null
                                                : Hashing.consistentHash(
                                                        Hashing.murmur3_128().hashString(key, UTF_8), 100),
                                        IntegerType),
                                table(
                                        spark,
                                        "device string",
                                        random -> row(dirty(
                                                random, "device-" + Long.toHexString(random.nextLong()), "gerät-ü"))))),
                Case.accelerated(
                        "third-party/guava-range-map",
                        spark -> applyTo(
                                udf((UDF1<Integer, String>) age -> age == null ? null : AGE_BANDS.get(age), StringType),
                                table(spark, "age int", random -> row(orNull(random, random.nextInt(-3, 130)))))),
                Case.accelerated(
                        "third-party/lang3-number-between",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, Double>) text -> {
                                            String inside = StringUtils.deleteWhitespace(
                                                    StringUtils.substringBetween(text, "(", ")"));
                                            return NumberUtils.toDouble(StringUtils.stripEnd(inside, "kg"), -1);
                                        },
                                        DoubleType),
                                table(
                                        spark,
                                        "item string",
                                        random -> row(dirty(
                                                random,
                                                words(random, 1, 3) + " (" + random.nextInt(900) / 10.0
                                                        + oneOf(random, " kg", "kg", "") + ")",
                                                "café (½ kg)"))))),
                Case.accelerated(
                        "third-party/text-escape-html",
                        spark -> applyTo(
                                udf((UDF1<String, String>) StringEscapeUtils::escapeHtml4, StringType),
                                table(
                                        spark,
                                        "comment string",
                                        random -> row(dirty(
                                                random,
                                                words(random, 1, 4)
                                                        + oneOf(random, " <b>", " & ", " \"", " ")
                                                        + words(random, 1, 3),
                                                "crème brûlée → 5 €"))))),
                Case.accelerated(
                        "third-party/text-jaro-winkler",
                        spark -> applyTo(
                                udf(
                                        (UDF2<String, String, Double>) (left, right) ->
                                                left == null || right == null ? null : SIMILARITY.apply(left, right),
                                        DoubleType),
                                table(
                                        spark,
                                        "billed string, shipped string",
                                        random -> row(
                                                dirty(random, words(random, 1, 3), "Müller"),
                                                dirty(random, words(random, 1, 3), "Мюллер"))))),
                Case.accelerated(
                        "third-party/text-capitalize-fully",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) name -> WordUtils.capitalizeFully(name, ' ', '-', '\''),
                                        StringType),
                                table(
                                        spark,
                                        "name string",
                                        random -> row(dirty(
                                                random,
                                                words(random, 1, 2)
                                                        + oneOf(random, "-", " o'", " ")
                                                        + words(random, 1, 1),
                                                "éLODIE d'ÅNGSTRÖM"))))),
                Case.accelerated(
                        "third-party/codec-double-metaphone",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) name -> new DoubleMetaphone().doubleMetaphone(name),
                                        StringType),
                                table(
                                        spark,
                                        "surname string",
                                        random -> row(dirty(
                                                random,
                                                oneOf(
                                                        random,
                                                        "Schmidt",
                                                        "Smith",
                                                        "Wright",
                                                        "Czerny",
                                                        "Gallagher",
                                                        words(random, 1, 1)),
                                                "Muñoz"))))),
                Case.accelerated(
                        "third-party/codec-base32",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) secret -> secret == null
                                                ? null
                                                : new Base32().encodeAsString(secret.getBytes(UTF_8)),
                                        StringType),
                                table(
                                        spark,
                                        "secret string",
                                        random -> row(dirty(
                                                random, words(random, 1, 2) + random.nextInt(1000), "пароль"))))));
    }
}
