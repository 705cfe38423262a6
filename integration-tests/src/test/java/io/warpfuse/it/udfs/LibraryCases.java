package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.orNull;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static io.warpfuse.it.udfs.Tables.words;
import static org.apache.spark.sql.functions.udf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.warpfuse.it.harness.Case;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/** Java UDFs that hand the work to a library. */
public class LibraryCases implements Case.Suite {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated(
                        "library/message-digest-sha256",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) value -> {
                                            if (value == null) return null;
                                            MessageDigest digest = MessageDigest.getInstance("SHA-256");
                                            StringBuilder hex = new StringBuilder();
                                            for (byte b :
                                                    digest.digest(("v1:" + value).getBytes(StandardCharsets.UTF_8))) {
                                                hex.append(String.format("%02x", b));
                                            }
                                            return hex.toString();
                                        },
                                        DataTypes.StringType),
                                table(
                                        spark,
                                        "value string",
                                        random -> row(dirty(
                                                random, words(random, 1, 14), "données " + random.nextInt(99)))))),
                Case.accelerated(
                        "library/lang3-fixed-width",
                        spark -> applyTo(
                                udf(
                                        (UDF2<String, String, String>) (sku, title) -> {
                                            if (StringUtils.isBlank(title) || !StringUtils.isNumeric(sku)) return null;
                                            return StringUtils.leftPad(sku, 9, '0')
                                                    + StringUtils.rightPad(
                                                            StringUtils.abbreviate(StringUtils.capitalize(title), 20),
                                                            20);
                                        },
                                        DataTypes.StringType),
                                table(
                                        spark,
                                        "sku string, title string",
                                        random -> row(
                                                orNull(
                                                        random,
                                                        random.nextInt(40) == 0
                                                                ? "tbc"
                                                                : String.valueOf(random.nextInt(5000000))),
                                                dirty(
                                                        random,
                                                        words(random, 1, 7),
                                                        "échelle télescopique en aluminium"))))),
                Case.accelerated(
                        "library/jackson-field",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) json -> {
                                            if (json == null) return null;
                                            try {
                                                JsonNode event = MAPPER.readTree(json);
                                                return event.path("item")
                                                                .path("name")
                                                                .asText("none") + "#"
                                                        + event.path("qty").asInt();
                                            } catch (IOException e) {
                                                return null;
                                            }
                                        },
                                        DataTypes.StringType),
                                table(
                                        spark,
                                        "json string",
                                        random -> row(dirty(
                                                random,
                                                "{\"qty\": " + random.nextInt(50) + ", \"item\": {\"name\": \""
                                                        + words(random, 1, 3)
                                                        + (random.nextInt(60) == 0 ? "" : "\", \"tags\": [1, 2]}}"),
                                                "{\"qty\": 2, \"item\": {\"name\": \"thé vert\"}}"))))));
    }
}
