package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.listOf;
import static io.warpfuse.it.udfs.Tables.oneOf;
import static io.warpfuse.it.udfs.Tables.orNull;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static io.warpfuse.it.udfs.Tables.words;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;
import static org.apache.spark.sql.types.DataTypes.createMapType;

import io.warpfuse.it.harness.Case;
import java.math.BigInteger;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.IsoFields;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.Deque;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import scala.collection.JavaConverters;
import scala.collection.Seq;

/** Java UDFs over the less travelled parts of the JDK. */
// Written as users write.
@SuppressWarnings("CharacterGetNumericValue")
public class JdkCases implements Case.Suite {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(?<key>\\w+)}");
    private static final Map<String, String> SHOP = Map.of("shop", "Kettle & Co", "city", "Malmö", "days", "14");

    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated(
                        "jdk/base64-basic-auth-user",
                        spark -> applyTo(
                                udf((UDF1<String, String>) JdkCases::userOf, StringType),
                                table(
                                        spark,
                                        "header string",
                                        random -> row(dirty(
                                                random,
                                                "Basic "
                                                        + base64(words(random, 1, 1) + random.nextInt(999) + ":"
                                                                + words(random, 1, 2)),
                                                random.nextBoolean()
                                                        ? "Basic " + base64("zoë:päss")
                                                        : "Basic ***é"))))),
                Case.accelerated(
                        "jdk/md5-avatar",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) email -> email == null
                                                ? null
                                                : HexFormat.of()
                                                        .formatHex(MessageDigest.getInstance("MD5")
                                                                .digest(email.strip()
                                                                        .toLowerCase(Locale.ROOT)
                                                                        .getBytes(UTF_8))),
                                        StringType),
                                table(
                                        spark,
                                        "email string",
                                        random -> row(dirty(
                                                random,
                                                " " + words(random, 1, 1) + random.nextInt(9999) + "@Example.com",
                                                "Søren@eksempel.dk"))))),
                Case.accelerated(
                        "jdk/iban-check",
                        spark -> applyTo(
                                udf((UDF1<String, Boolean>) JdkCases::isIban, BooleanType),
                                table(
                                        spark,
                                        "iban string",
                                        random -> row(dirty(
                                                random,
                                                random.nextInt(4) == 0
                                                        ? "GB82 WEST 1234 5698 7654 32"
                                                        : oneOf(random, "DE", "FR", "NL") + (10 + random.nextInt(89))
                                                                + " 3704 " + (random.nextLong() >>> 12),
                                                "DE89 ３７０４ 0044 é"))))),
                Case.accelerated(
                        "jdk/enum-with-behaviour",
                        spark -> applyTo(
                                udf(
                                        (UDF2<String, Double, Double>) (unit, amount) -> {
                                            if (unit == null || amount == null) return null;
                                            try {
                                                return Unit.valueOf(unit.trim().toUpperCase(Locale.ROOT))
                                                        .toKilograms(amount);
                                            } catch (IllegalArgumentException unknownUnit) {
                                                return null;
                                            }
                                        },
                                        DoubleType),
                                table(
                                        spark,
                                        "unit string, amount double",
                                        random -> row(
                                                dirty(random, oneOf(random, "gram", "Pound", "OUNCE ", "tonne"), "公斤"),
                                                orNull(random, random.nextInt(90000) / 10.0))))),
                Case.accelerated(
                        "jdk/records-latest-version",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) versions -> versions == null
                                                ? null
                                                : Arrays.stream(versions.split(",\\s*"))
                                                        .filter(version -> version.matches("\\d+\\.\\d+"))
                                                        .map(Version::parse)
                                                        .distinct()
                                                        .max(Comparator.comparingInt(Version::major)
                                                                .thenComparingInt(Version::minor))
                                                        .map(Version::toString)
                                                        .orElse("none"),
                                        StringType),
                                table(
                                        spark,
                                        "versions string",
                                        random -> row(dirty(
                                                random,
                                                String.join(
                                                        ", ",
                                                        listOf(
                                                                random,
                                                                1,
                                                                5,
                                                                () -> random.nextInt(4) + "." + random.nextInt(12))),
                                                "β, 1.2"))))),
                Case.accelerated(
                        "jdk/stream-word-counts",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, Map<String, Long>>) text -> text == null
                                                ? null
                                                : Arrays.stream(text.split("\\W+"))
                                                        .filter(word -> word.length() > 2)
                                                        .collect(Collectors.groupingBy(
                                                                word -> word.toLowerCase(Locale.ROOT),
                                                                TreeMap::new,
                                                                Collectors.counting())),
                                        createMapType(StringType, LongType)),
                                table(
                                        spark,
                                        "review string",
                                        random ->
                                                row(dirty(random, words(random, 2, 12), "très bon café, très bon"))))),
                Case.accelerated(
                        "jdk/summary-statistics",
                        spark -> applyTo(
                                udf(
                                        (UDF1<Seq<Double>, Double>) readings -> {
                                            if (readings == null) return null;
                                            DoubleSummaryStatistics summary =
                                                    JavaConverters.seqAsJavaList(readings).stream()
                                                            .filter(Objects::nonNull)
                                                            .mapToDouble(Double::doubleValue)
                                                            .summaryStatistics();
                                            return summary.getCount() < 2
                                                    ? 0
                                                    : (summary.getMax() - summary.getMin()) / summary.getAverage();
                                        },
                                        DoubleType),
                                table(
                                        spark,
                                        "readings array<double>",
                                        random -> row(orNull(
                                                random,
                                                listOf(
                                                        random,
                                                        0,
                                                        10,
                                                        () -> orNull(random, 1 + random.nextInt(5000) / 100.0))))))),
                Case.accelerated(
                        "jdk/zone-local-time",
                        spark -> applyTo(
                                udf(
                                        (UDF2<Long, String, String>) (millis, zone) -> millis == null
                                                ? null
                                                : Instant.ofEpochMilli(millis)
                                                        .atZone(zone == null ? ZoneOffset.UTC : ZoneId.of(zone))
                                                        .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME),
                                        StringType),
                                table(
                                        spark,
                                        "millis long, zone string",
                                        random -> row(
                                                orNull(random, random.nextLong(1_500_000_000_000L, 1_750_000_000_000L)),
                                                orNull(
                                                        random,
                                                        oneOf(
                                                                random,
                                                                "Europe/Paris",
                                                                "America/New_York",
                                                                "Asia/Kolkata",
                                                                "Australia/Sydney")))))),
                Case.accelerated(
                        "jdk/iso-week-of-offset-time",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, Integer>) text -> {
                                            try {
                                                OffsetDateTime utc = OffsetDateTime.parse(text)
                                                        .withOffsetSameInstant(ZoneOffset.UTC);
                                                return utc.get(IsoFields.WEEK_BASED_YEAR) * 100
                                                        + utc.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
                                            } catch (DateTimeParseException | NullPointerException malformed) {
                                                return -1;
                                            }
                                        },
                                        IntegerType),
                                table(
                                        spark,
                                        "time string",
                                        random -> row(dirty(
                                                random,
                                                Instant.ofEpochSecond(random.nextLong(1_400_000_000, 1_800_000_000))
                                                        .atOffset(ZoneOffset.ofHours(random.nextInt(-8, 10)))
                                                        .toString(),
                                                "2024年3月1日"))))),
                Case.accelerated(
                        "jdk/duration-parse",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, Long>) text -> text == null || !text.startsWith("PT")
                                                ? null
                                                : Duration.parse(text).toSeconds(),
                                        LongType),
                                table(
                                        spark,
                                        "length string",
                                        random -> row(dirty(
                                                random,
                                                "PT" + oneOf(random, "", "1H", "2H") + random.nextInt(60) + "M"
                                                        + random.nextInt(60) + "S",
                                                "durée inconnue"))))),
                Case.accelerated(
                        "jdk/url-decode-search-term",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) url -> {
                                            if (url == null) return null;
                                            StringTokenizer parameters =
                                                    new StringTokenizer(url.substring(url.indexOf('?') + 1), "&");
                                            while (parameters.hasMoreTokens()) {
                                                String parameter = parameters.nextToken();
                                                if (parameter.startsWith("q="))
                                                    return URLDecoder.decode(parameter.substring(2), UTF_8);
                                            }
                                            return null;
                                        },
                                        StringType),
                                table(
                                        spark,
                                        "url string",
                                        random -> row(dirty(
                                                random,
                                                "/search?page=" + random.nextInt(9) + "&q="
                                                        + words(random, 1, 3).replace(" ", oneOf(random, "+", "%20")),
                                                "/search?q=th%C3%A9+vert&lang=français"))))),
                Case.accelerated(
                        "jdk/name-based-uuid",
                        spark -> applyTo(
                                udf(
                                        (UDF2<String, Long, String>) (source, key) -> UUID.nameUUIDFromBytes(
                                                        (source + "/" + key).getBytes(UTF_8))
                                                .toString(),
                                        StringType),
                                table(
                                        spark,
                                        "source string, key long",
                                        random -> row(
                                                dirty(random, oneOf(random, "crm", "shop", "billing"), "société"),
                                                orNull(random, random.nextLong(1_000_000_000)))))),
                Case.accelerated(
                        "jdk/crc32-shard",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, Integer>) key -> {
                                            CRC32 checksum = new CRC32();
                                            checksum.update(Objects.requireNonNullElse(key, "")
                                                    .getBytes(UTF_8));
                                            return (int) (checksum.getValue() % 64);
                                        },
                                        IntegerType),
                                table(
                                        spark,
                                        "key string",
                                        random -> row(dirty(random, "user:" + random.nextInt(1_000_000), "ユーザー:7"))))),
                Case.accelerated(
                        "jdk/decimal-format",
                        spark -> applyTo(
                                udf(
                                        (UDF1<Double, String>) amount -> amount == null
                                                ? "n/a"
                                                : new DecimalFormat(
                                                                "#,##0.00;(#,##0.00)",
                                                                DecimalFormatSymbols.getInstance(Locale.US))
                                                        .format(amount),
                                        StringType),
                                table(
                                        spark,
                                        "amount double",
                                        random -> row(
                                                orNull(random, random.nextInt(-2_000_000, 900_000_000) / 1000.0))))),
                Case.accelerated(
                        "jdk/balanced-brackets",
                        spark -> applyTo(
                                udf((UDF1<String, Boolean>) JdkCases::isBalanced, BooleanType),
                                table(
                                        spark,
                                        "formula string",
                                        random -> row(dirty(
                                                random,
                                                String.join(
                                                        "",
                                                        listOf(
                                                                random,
                                                                1,
                                                                6,
                                                                () -> oneOf(
                                                                        random, "(a+b)", "[1]", "*", "f({x})", "(",
                                                                        ")"))),
                                                "（α）+[β]"))))),
                Case.accelerated(
                        "jdk/longest-words-heap",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, List<String>>) text -> {
                                            PriorityQueue<String> longest =
                                                    new PriorityQueue<>(Comparator.comparingInt(String::length)
                                                            .thenComparing(String.CASE_INSENSITIVE_ORDER));
                                            for (String word :
                                                    Objects.toString(text, "").split(" ", -1)) {
                                                longest.add(word);
                                                if (longest.size() > 3) longest.poll();
                                            }
                                            return longest.stream().sorted().toList();
                                        },
                                        createArrayType(StringType)),
                                table(
                                        spark,
                                        "text string",
                                        random -> row(dirty(random, words(random, 1, 10), "Straße größer ÉTÉ été"))))),
                Case.accelerated(
                        "jdk/template-with-named-group",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) template -> {
                                            if (template == null) return null;
                                            var placeholders = PLACEHOLDER.matcher(template);
                                            StringBuilder filled = new StringBuilder();
                                            while (placeholders.find()) {
                                                placeholders.appendReplacement(
                                                        filled, SHOP.getOrDefault(placeholders.group("key"), "?"));
                                            }
                                            return placeholders
                                                    .appendTail(filled)
                                                    .toString();
                                        },
                                        StringType),
                                table(
                                        spark,
                                        "template string",
                                        random -> row(dirty(
                                                random,
                                                words(random, 1, 3) + " {" + oneOf(random, "shop", "city", "days", "x")
                                                        + "} " + words(random, 0, 3),
                                                "Grüße aus {city} 👋"))))),
                Case.accelerated("jdk/broadcast-million-entries", spark -> {
                    HashMap<String, Integer> segments = new HashMap<>();
                    for (int customer = 0; customer < 1_000_000; customer++) {
                        segments.put("C" + customer, customer * 31 % 97);
                    }
                    Broadcast<HashMap<String, Integer>> shared = JavaSparkContext.fromSparkContext(spark.sparkContext())
                            .broadcast(segments);
                    return applyTo(
                            udf(
                                    (UDF1<String, Integer>)
                                            customer -> shared.value().getOrDefault(customer, -1),
                                    IntegerType),
                            table(
                                    spark,
                                    "customer string",
                                    random -> row(dirty(random, "C" + random.nextInt(1_200_000), "Ç12"))));
                }));
    }

    enum Unit {
        GRAM(0.001),
        OUNCE(0.028349523125),
        POUND(0.45359237),
        TONNE(1000);

        private final double kilograms;

        Unit(double kilograms) {
            this.kilograms = kilograms;
        }

        double toKilograms(double amount) {
            return switch (this) {
                case GRAM, OUNCE -> Math.rint(amount * kilograms * 1000) / 1000;
                case POUND, TONNE -> amount * kilograms;
            };
        }
    }

    record Version(int major, int minor) {
        static Version parse(String text) {
            int dot = text.indexOf('.');
            return new Version(Integer.parseInt(text, 0, dot, 10), Integer.parseInt(text.substring(dot + 1)));
        }
    }

    static String userOf(String header) {
        if (header == null || !header.regionMatches(true, 0, "basic ", 0, 6)) return null;
        try {
            String pair = new String(Base64.getDecoder().decode(header.substring(6)), UTF_8);
            return pair.substring(0, pair.indexOf(':'));
        } catch (IllegalArgumentException notBase64) {
            return "invalid";
        }
    }

    static boolean isIban(String text) {
        String iban = text == null ? "" : text.replace(" ", "");
        if (iban.length() < 15 || !iban.chars().allMatch(c -> c < 128 && Character.isLetterOrDigit(c))) return false;
        StringBuilder digits = new StringBuilder();
        (iban.substring(4) + iban.substring(0, 4)).chars().forEach(c -> digits.append(Character.getNumericValue(c)));
        return new BigInteger(digits.toString()).mod(BigInteger.valueOf(97)).equals(BigInteger.ONE);
    }

    static boolean isBalanced(String formula) {
        Deque<Character> expected = new ArrayDeque<>();
        for (char c : String.valueOf(formula).toCharArray()) {
            int kind = "([{".indexOf(c);
            if (kind >= 0) {
                expected.push(")]}".charAt(kind));
            } else if (")]}".indexOf(c) >= 0 && (expected.isEmpty() || expected.pop() != c)) {
                return false;
            }
        }
        return expected.isEmpty();
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
