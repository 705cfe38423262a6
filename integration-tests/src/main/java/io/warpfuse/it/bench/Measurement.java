package io.warpfuse.it.bench;

import static org.apache.spark.sql.functions.expr;

import io.warpfuse.it.harness.RowCounts;
import io.warpfuse.it.harness.Sessions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * One workload's runs.
 *
 * @param sparkFirst the first query without the extension
 * @param warpfuseFirst the first with it, whose caches are empty
 */
record Measurement(
        String name, Run sparkFirst, Run warpfuseFirst, List<Run> spark, List<Run> warpfuse, List<Run> floor) {
    static final String HEADER = """
            | Workload | Spark, s | Warpfuse, s | Floor, s | Speed-up | Times the floor | From a kernel \
            | First query: Spark, s | First query: Warpfuse, s | Answers |
            | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | --- |""";

    /** The three take turns, so that a drift in the machine's speed touches them alike. */
    static Measurement take(Sessions sessions, Workload workload, Table table, int runs) {
        Dataset<Row> plain = table.read(sessions.plain());
        Dataset<Row> extended = table.read(sessions.extended());
        Column call = workload.function()
                .apply(Arrays.stream(plain.columns()).map(functions::col).toArray(Column[]::new));
        Column builtIn = expr(workload.floor());

        Run.of(plain, builtIn);
        // Warpfuse goes first, so that it is Spark which gains from the JVM having compiled the UDF.
        Run warpfuseFirst = Run.of(extended, call);
        Measurement result = new Measurement(
                workload.name(),
                Run.of(plain, call),
                warpfuseFirst,
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>());
        result.show("first query", result.sparkFirst, result.warpfuseFirst);
        for (int run = 0; run < runs; run++) {
            result.spark.add(Run.of(plain, call));
            result.warpfuse.add(Run.of(extended, call));
            result.floor.add(Run.of(plain, builtIn));
            result.show("run " + (run + 1) + " of " + runs, result.spark.get(run), result.warpfuse.get(run));
        }
        return result;
    }

    private void show(String stage, Run theirs, Run ours) {
        System.err.printf(
                Locale.ROOT,
                "%s: %s: Spark %.2f s, Warpfuse %.2f s, %s from a kernel%s%n",
                name,
                stage,
                theirs.seconds(),
                ours.seconds(),
                percent(ours.counts()),
                ours.agreesWith(theirs) ? "" : "; WRONG: " + ours.answer() + " for " + theirs.answer());
    }

    boolean agrees() {
        return Stream.of(List.of(warpfuseFirst), warpfuse, spark)
                .flatMap(List::stream)
                .allMatch(run -> run.agreesWith(sparkFirst));
    }

    String tableRow() {
        return String.format(
                Locale.ROOT,
                "| %s | %.3f | %.3f | %.3f | %.2f | %.2f | %s | %.3f | %.3f | %s |",
                name,
                median(spark),
                median(warpfuse),
                median(floor),
                median(spark) / median(warpfuse),
                median(warpfuse) / median(floor),
                percent(warpfuse.stream().map(Run::counts).reduce(RowCounts.NONE, RowCounts::plus)),
                sparkFirst.seconds(),
                warpfuseFirst.seconds(),
                agrees() ? "agree" : "WRONG");
    }

    Chart.Bars bars() {
        return new Chart.Bars(name, median(spark), median(warpfuse), median(floor));
    }

    /** Rounded down, so that 100% means every row. */
    private static String percent(RowCounts counts) {
        return String.format(Locale.ROOT, "%.1f%%", Math.floor(counts.kernelShare() * 1000) / 10);
    }

    private static double median(List<Run> runs) {
        double[] seconds = runs.stream().mapToDouble(Run::seconds).sorted().toArray();
        return (seconds[(seconds.length - 1) / 2] + seconds[seconds.length / 2]) / 2;
    }
}
