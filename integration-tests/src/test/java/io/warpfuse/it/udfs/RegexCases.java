package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.oneOf;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static io.warpfuse.it.udfs.Tables.words;
import static org.apache.spark.sql.functions.udf;

import io.warpfuse.it.harness.Case;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Java UDFs built on regular expressions. */
// Written as users write.
@SuppressWarnings("StringCaseLocaleUsage")
public class RegexCases implements Case.Suite {
    private static final Pattern EMAIL =
            Pattern.compile("^[\\w.+-]+@((?:[a-z0-9-]+\\.)+[a-z]{2,})$", Pattern.CASE_INSENSITIVE);

    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated(
                        "regex/email-domain",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) email -> {
                                            if (email == null) return null;
                                            Matcher matcher = EMAIL.matcher(email.trim());
                                            return matcher.matches()
                                                    ? matcher.group(1).toLowerCase(Locale.ROOT)
                                                    : null;
                                        },
                                        DataTypes.StringType),
                                table(
                                        spark,
                                        "email string",
                                        random -> row(dirty(
                                                random,
                                                words(random, 1, 2).replace(' ', '.')
                                                        + (random.nextInt(12) == 0 ? " at " : "@")
                                                        + oneOf(random, "", "mail.", "Shop-" + random.nextInt(90) + ".")
                                                        + oneOf(random, "example.com", "EXAMPLE.org ", "example.net"),
                                                "bücher@example.com"))))),
                Case.accelerated(
                        "regex/replace-all-chain",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) text -> text == null
                                                ? ""
                                                : text.replaceAll("<[^>]*>", " ")
                                                        .replaceAll("https?://\\S+", "")
                                                        .replaceAll("[^a-zA-Z0-9\\s]", "")
                                                        .replaceAll("\\s+", " ")
                                                        .trim()
                                                        .toLowerCase(),
                                        DataTypes.StringType),
                                table(
                                        spark,
                                        "html string",
                                        random -> row(dirty(
                                                random,
                                                "<p>" + words(random, 2, 8)
                                                        + oneOf(
                                                                random,
                                                                "!!",
                                                                ",\t",
                                                                "<br/>",
                                                                " https://example.com/a?b=1 ")
                                                        + " <b>" + words(random, 1, 4) + "</b> " + random.nextInt(6)
                                                        + "/5</p>",
                                                "<i>très bien</i> 👍"))))));
    }
}
