package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.oneOf;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static io.warpfuse.it.udfs.Tables.words;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.StringType;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.util.LRUMap;
import io.warpfuse.it.harness.Case;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;

/** Java UDFs whose objects come from a provider or a library's cache, which the JVM consults for the kernel. */
public class FactoryCases implements Case.Suite {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated("library/hmac", over(FactoryCases::text, FactoryCases::pseudonym)),
                Case.sameAnswer("library/hmac-refusals", over(FactoryCases::text, FactoryCases::refusal)),
                Case.accelerated("library/new-locale", over(FactoryCases::text, FactoryCases::inLocale)),
                Case.accelerated("library/jackson-map", over(FactoryCases::json, asMap(new ObjectMapper()))),
                Case.sameAnswer("library/jackson-lru-map", over(FactoryCases::text, new RecentLengths())),
                Case.accelerated("library/jackson-type-reference", over(FactoryCases::json, FactoryCases::asLists)));
    }

    private static Function<SparkSession, Dataset<Row>> over(
            Function<Random, String> input, UDF1<String, String> code) {
        return spark -> applyTo(
                udf((UDF1<String, String>) text -> text == null ? null : code.call(text), StringType),
                table(spark, "text string", random -> row(input.apply(random))));
    }

    private static String text(Random random) {
        return dirty(random, words(random, 1, 14), "İzmir ışık");
    }

    private static String json(Random random) {
        String end = random.nextInt(60) == 0 ? "" : oneOf(random, "]}", ", 2.5]}", "], \"none\": null}");
        return dirty(
                random,
                "{\"" + oneOf(random, "sizes", "prices") + "\": [" + random.nextInt(999) + end,
                "{\"thé\": []}");
    }

    /** Some keys are longer than a block. */
    private static String pseudonym(String text) throws GeneralSecurityException {
        String algorithm = List.of("HmacSHA256", "HmacSHA1", "HmacMD5").get(text.length() % 3);
        Mac mac = Mac.getInstance(algorithm);
        mac.init(new SecretKeySpec(("k" + text).getBytes(UTF_8), algorithm));
        mac.doFinal();
        return mac.getAlgorithm() + HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
    }

    private static String refusal(String text) {
        Key plain = new SecretKeySpec(new byte[] {1}, "HmacSHA256");
        try {
            Mac mac = Mac.getInstance(text.length() % 7 == 0 ? "HmacSHA0" : "HmacSHA256");
            switch (text.length() % 5) {
                case 0 -> mac.init(null);
                case 1 -> mac.init(new WrappedKey());
                case 2 -> mac.init(plain, new IvParameterSpec(new byte[1]));
                case 3 -> mac.init(plain);
                default -> {}
            }
            return HexFormat.of().formatHex(mac.doFinal());
        } catch (GeneralSecurityException | IllegalStateException e) {
            return e.toString();
        }
    }

    private static String inLocale(String text) {
        Locale locale = new Locale(List.of("TR", "de", "iw").get(text.length() % 3), "tr");
        return text.toUpperCase(locale) + locale + locale.equals(Locale.forLanguageTag("tr-TR"));
    }

    /** Each task has its own copy of the mapper. */
    private static UDF1<String, String> asMap(ObjectMapper mapper) {
        return json -> json.endsWith("}") ? String.valueOf(mapper.readValue(json, Map.class)) : "cut short";
    }

    private static String asLists(String json) {
        try {
            return String.valueOf(MAPPER.readValue(json, new TypeReference<Map<String, List<Double>>>() {}));
        } catch (JsonProcessingException e) {
            return "malformed";
        }
    }

    /** Its answers depend on what the cache evicts, which depends on its hits. */
    private static final class RecentLengths implements UDF1<String, String> {
        private final LRUMap<Integer, String> recent = new LRUMap<>(4, 4);

        @Override
        public String call(String text) {
            int key = text.hashCode() % 90 == 0 ? text.length() : text.length() % 3;
            String earlier = recent.get(key);
            if (earlier == null) recent.put(key, text);
            return earlier;
        }
    }

    /** No provider takes its format, though an HMAC could use its bytes. */
    private record WrappedKey() implements SecretKey {
        @Override
        public String getAlgorithm() {
            return "HmacSHA256";
        }

        @Override
        public String getFormat() {
            return "wrapped";
        }

        @Override
        public byte[] getEncoded() {
            return new byte[] {1};
        }
    }
}
