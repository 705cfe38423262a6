package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.oneOf;
import static io.warpfuse.it.udfs.Tables.orNull;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static io.warpfuse.it.udfs.Tables.words;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import io.warpfuse.it.harness.Case;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.api.java.UDF3;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.types.DataTypes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Java UDFs that read or build text. */
// Written as users write.
@SuppressWarnings({"StatementSwitchToExpressionSwitch", "StringCaseLocaleUsage", "StringSplitter"})
public class StringCases implements Case.Suite {
    private static final Logger LOG = LoggerFactory.getLogger(StringCases.class);

    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated(
                        "string/mask-digits",
                        spark -> applyTo(
                                udf(MASK_DIGITS, DataTypes.StringType),
                                table(
                                        spark,
                                        "account string",
                                        random -> row(dirty(
                                                random,
                                                String.format(
                                                        "%04d-%04d %06d",
                                                        random.nextInt(10000),
                                                        random.nextInt(10000),
                                                        random.nextInt(1000000)),
                                                "№ ４２ " + random.nextInt(100000000)))))),
                Case.accelerated(
                        "string/composite-key",
                        spark -> applyTo(
                                udf(
                                        (UDF3<Long, String, Integer, String>) (store, product, week) ->
                                                "S" + store + "|" + product + "|" + (week < 10 ? "0" : "") + week,
                                        DataTypes.StringType),
                                table(
                                        spark,
                                        "store long, product string, week int",
                                        random -> row(
                                                orNull(random, (long) random.nextInt(90000)),
                                                dirty(random, words(random, 1, 2), "crème brûlée"),
                                                1 + random.nextInt(52))))),
                Case.accelerated(
                        "string/switch-on-code",
                        spark -> applyTo(
                                udf(ORDER_STATE, DataTypes.StringType),
                                table(
                                        spark,
                                        "code string",
                                        random -> row(dirty(
                                                random,
                                                oneOf(
                                                        random,
                                                        "new",
                                                        "NEW",
                                                        " pend",
                                                        "Ship",
                                                        "DLVD ",
                                                        "rtn",
                                                        "CXL",
                                                        "E" + random.nextInt(40)),
                                                "expédié"))))),
                Case.accelerated(
                        "string/nth-field",
                        spark -> applyTo(
                                udf(
                                        (UDF2<String, Integer, String>) (line, position) -> {
                                            try {
                                                return line.split(";", -1)[position].trim();
                                            } catch (ArrayIndexOutOfBoundsException | NullPointerException e) {
                                                return "n/a";
                                            }
                                        },
                                        DataTypes.StringType),
                                table(
                                        spark,
                                        "line string, position int",
                                        random -> row(
                                                dirty(
                                                        random,
                                                        random.nextInt(9999) + "; " + words(random, 1, 3) + " ;"
                                                                + words(random, 0, 2) + ";" + random.nextInt(500),
                                                        "7;Köln;größer;東京"),
                                                random.nextInt(60) == 0 ? 9 : random.nextInt(4))))),
                Case.accelerated(
                        "string/parse-price",
                        spark -> applyTo(
                                udf((UDF1<String, Double>) StringCases::parsePrice, DataTypes.DoubleType),
                                table(
                                        spark,
                                        "price string",
                                        random -> row(dirty(
                                                random,
                                                random.nextInt(60) == 0
                                                        ? "call us"
                                                        : String.format(
                                                                Locale.US,
                                                                oneOf(random, "$%,.2f", " %.2f ", "(%,.2f)", "%.0f"),
                                                                random.nextInt(5000000) / 100.0),
                                                "€" + random.nextInt(900) + ".50"))))),
                Case.accelerated(
                        "string/edit-distance",
                        spark -> applyTo(
                                udf((UDF2<String, String, Integer>) StringCases::editDistance, DataTypes.IntegerType),
                                table(
                                        spark,
                                        "a string, b string",
                                        random -> row(
                                                dirty(random, words(random, 1, 4), "naïve café"),
                                                orNull(random, words(random, 1, 4)))))),
                Case.accelerated("string/object-argument", spark -> {
                    UserDefinedFunction literal = udf(
                            (UDF1<Object, String>) value -> {
                                if (value == null) return "NULL";
                                if (value instanceof Number) return value.toString();
                                if (value instanceof String text) return "'" + text.replace("'", "''") + "'";
                                throw new IllegalArgumentException(
                                        "unsupported: " + value.getClass().getName());
                            },
                            DataTypes.StringType);
                    return table(
                                    spark,
                                    "label string, units long, ratio double",
                                    random -> row(
                                            dirty(random, words(random, 1, 2) + oneOf(random, "", "", "'s"), "l'été"),
                                            orNull(random, (long) random.nextInt()),
                                            random.nextDouble() * 50))
                            .select(
                                    col("id"),
                                    literal.apply(col("label")).as("label"),
                                    literal.apply(col("units")).as("units"),
                                    literal.apply(col("ratio")).as("ratio"));
                }),
                Case.accelerated(
                        "string/ipv4-to-long",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, Long>) ip -> {
                                            if (ip == null || ip.isEmpty()) return null;
                                            String[] octets = ip.split("\\.");
                                            if (octets.length != 4) return -1L;
                                            long value = 0;
                                            for (String octet : octets) value = value << 8 | Long.parseLong(octet);
                                            return value;
                                        },
                                        DataTypes.LongType),
                                table(
                                        spark,
                                        "ip string",
                                        random -> row(dirty(
                                                random,
                                                "10." + random.nextInt(256) + "." + random.nextInt(256) + "."
                                                        + random.nextInt(256),
                                                "未知"))))));
    }

    private static final UDF1<String, String> MASK_DIGITS = new UDF1<>() {
        @Override
        public String call(String account) throws Exception {
            if (account == null || account.length() <= 4) return account;
            StringBuilder masked = new StringBuilder();
            for (char c : account.substring(0, account.length() - 4).toCharArray()) {
                masked.append(Character.isDigit(c) ? '*' : c);
            }
            return masked.append(account.substring(account.length() - 4)).toString();
        }
    };

    private static final UDF1<String, String> ORDER_STATE = code -> {
        if (code == null) return "unknown";
        switch (code.trim().toUpperCase()) {
            case "NEW":
            case "PEND":
                return "open";
            case "SHIP":
                return "in transit";
            case "DLVD":
                return "delivered";
            case "RTN":
            case "CXL":
                return "closed";
            default:
                return code.startsWith("E") ? "error " + code.substring(1) : null;
        }
    };

    static Double parsePrice(String raw) {
        if (raw == null || raw.trim().equals("")) return null;
        String text = raw.trim().replace("$", "").replace("€", "").replace(",", "");
        boolean negative = text.startsWith("(") && text.endsWith(")");
        if (negative) text = text.substring(1, text.length() - 1);
        try {
            double amount = Double.parseDouble(text);
            return negative ? -amount : amount;
        } catch (NumberFormatException e) {
            LOG.debug("Not a price: {}", raw, e);
            return null;
        }
    }

    static Integer editDistance(String a, String b) {
        if (a == null || b == null) return null;
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) cost[i][0] = i;
        for (int j = 0; j <= b.length(); j++) cost[0][j] = j;
        for (int i = 1; i <= a.length(); i++) {
            for (int j = 1; j <= b.length(); j++) {
                int swap = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(swap, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
        }
        return cost[a.length()][b.length()];
    }
}
