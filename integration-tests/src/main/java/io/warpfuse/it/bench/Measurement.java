package io.warpfuse.it.bench;

import static org.apache.spark.sql.functions.expr;

import io.warpfuse.it.harness.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * One workload's runs.
 *
 * @param sparkFirst the first query without the extension
 * @param warpfuseFirst the first with it, whose caches are empty
 */
record Measurement(
        String name,
        Run sparkFirst,
        Run warpfuseFirst,
        List<Run> warmUps,
        List<Run> spark,
        List<Run> warpfuse,
        List<Run> floor) {
    static final String HEADER = """
            | Workload | Spark, s | Warpfuse, s | Floor, s | Speed-up | Times the floor | From a kernel \
            | First query: Spark, s | First query: Warpfuse, s | Answers |
            | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | --- |""";

    /** A first query may end before its kernel comes, and HotSpot then has yet to compile the loops that read results. */
    private static final int WARM_UPS = 2;

    /** The three take turns, so that a drift in the machine's speed touches them alike. */
    static Measurement take(Sessions sessions, Workload workload, Table table, int runs) {
        Dataset<Row> plain = table.read(sessions.plain());
        Dataset<Row> extended = table.read(sessions.extended());
        Column call = workload.callOn(plain);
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
                new ArrayList<>(),
                new ArrayList<>());
        result.show("first query", result.sparkFirst, result.warpfuseFirst);
        for (int run = 0; run < WARM_UPS; run++) result.warmUps.add(Run.of(extended, call));
        for (int run = 0; run < runs; run++) {
            result.spark.add(Run.of(plain, call));
            result.warpfuse.add(Run.of(extended, call));
            result.floor.add(Run.of(plain, builtIn));
            result.show("run " + (run + 1) + " of " + runs, result.spark.get(run), result.warpfuse.get(run));
        }
        return result;
    }

    private void show(String stage, Run theirs, Run ours) {
        System.err.println(name + ": " + stage + ": " + ours.beside(theirs));
    }

    boolean agrees() {
        return Stream.of(List.of(warpfuseFirst), warmUps, warpfuse, spark)
                .flatMap(List::stream)
                .allMatch(run -> run.agreesWith(sparkFirst));
    }

    String tableRow() {
        return String.format(
                Locale.ROOT,
                "| %s | %.3f | %.3f | %.3f | %.2f | %.2f | %s | %.3f | %.3f | %s |",
                name,
                Run.median(spark),
                Run.median(warpfuse),
                Run.median(floor),
                Run.median(spark) / Run.median(warpfuse),
                Run.median(warpfuse) / Run.median(floor),
                Run.fromKernels(warpfuse),
                sparkFirst.seconds(),
                warpfuseFirst.seconds(),
                agrees() ? "agree" : "WRONG");
    }

    Chart.Bars bars() {
        return new Chart.Bars(name, Run.median(spark), Run.median(warpfuse), Run.median(floor));
    }
}
