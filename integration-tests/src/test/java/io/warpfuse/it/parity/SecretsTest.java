package io.warpfuse.it.parity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.it.harness.Backend;
import io.warpfuse.it.harness.RowCounts;
import io.warpfuse.it.harness.Sessions;
import io.warpfuse.spark.Warpfuse;
import io.warpfuse.spark.explain.Explanation;
import io.warpfuse.spark.explain.Listing;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsTest {
    private static final String LOGGER = "io.warpfuse";

    /** Without their last letters, in which Kryo sets a bit. */
    private static final List<String> PARTS = List.of("sesam", "swordfis", "rowtex", "918273645");

    @Test
    void whatAUdfCapturedOrReadIsInNoLogNoExplanationAndNoCacheFile(@TempDir Path work) throws IOException {
        String pattern = String.valueOf("sesame+".toCharArray());
        Map<String, String> table = Map.of("swordfish", pattern);
        long key = Long.parseLong("918273645");
        UDF1<String, String> function = text -> {
            try {
                if (text.endsWith("7")) return "" + Integer.parseInt(pattern + text);
            } catch (NumberFormatException e) {
                return e.getMessage() + System.nanoTime();
            }
            return text.replaceAll(pattern, "") + table.get("swordfish") + key + pattern.matches(text.substring(0, 7));
        };
        Path cache = work.resolve("cache");
        StringWriter log = new StringWriter();
        String explanation;
        try (Sessions sessions = Sessions.open(1, work, Backend.HOST.settings(cache))) {
            LoggerContext context = logEverythingTo(log);
            try {
                Dataset<Row> query = sessions.extended()
                        .range(300)
                        .select(functions
                                .udf(function, DataTypes.StringType)
                                .apply(functions.expr("concat(chr(114), 'owtext', id)")));
                assertThat(query.collectAsList()).hasSize(300);
                assertThat(RowCounts.of(query.queryExecution().executedPlan()).kernelShare())
                        .isBetween(0.5, 0.95);
                Explanation explained = Warpfuse.explain(query, Listing.values());
                explanation = explained + explained.toJson();
            } finally {
                context.reconfigure();
            }
        }
        assertThat(log.toString()).contains("WF_ROW_FUNCTION").doesNotContain(PARTS);
        assertThat(explanation).contains("WF_ROW_FUNCTION").doesNotContain(PARTS);
        try (Stream<Path> files = Files.list(cache)) {
            List<String> entries = new ArrayList<>();
            for (Path file : files.toList()) entries.add(Files.readString(file, ISO_8859_1));
            assertThat(entries).anyMatch(entry -> entry.contains(SecretsTest.class.getSimpleName()));
            entries.forEach(entry -> assertThat(entry).doesNotContain(PARTS));
        }
    }

    private static LoggerContext logEverythingTo(StringWriter log) {
        LoggerContext context = LoggerContext.getContext(false);
        WriterAppender appender =
                WriterAppender.newBuilder().setName("everything").setTarget(log).build();
        appender.start();
        LoggerConfig logger = new LoggerConfig(LOGGER, Level.TRACE, false);
        logger.addAppender(appender, null, null);
        context.getConfiguration().removeLogger(LOGGER);
        context.getConfiguration().addLogger(LOGGER, logger);
        context.updateLoggers();
        return context;
    }
}
