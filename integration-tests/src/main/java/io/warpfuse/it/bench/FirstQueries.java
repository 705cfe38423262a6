package io.warpfuse.it.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** One workload's {@link FirstQuery first queries}, without and with Warpfuse by turns. */
record FirstQueries(String name, List<Run> spark, List<Run> warpfuse) {
    static final String HEADER = """
            | Workload | Spark, s | Warpfuse, s | Times Spark's | From a kernel | Answers |
            | --- | ---: | ---: | ---: | ---: | --- |""";

    static FirstQueries take(Workload workload, Table table, Function<Path, Map<String, String>> settings, int runs)
            throws IOException, InterruptedException {
        FirstQueries result = new FirstQueries(workload.name(), new ArrayList<>(), new ArrayList<>());
        for (int run = 1; run <= runs; run++) {
            Run theirs = FirstQuery.inSpark(workload, table, settings);
            Run ours = FirstQuery.inWarpfuse(workload, table, settings);
            System.err.println(workload.name() + ": run " + run + " of " + runs + ": " + ours.beside(theirs));
            result.spark.add(theirs);
            result.warpfuse.add(ours);
        }
        return result;
    }

    boolean agrees() {
        return Stream.concat(spark.stream(), warpfuse.stream()).allMatch(run -> run.agreesWith(spark.get(0)));
    }

    String tableRow() {
        return String.format(
                Locale.ROOT,
                "| %s | %.3f | %.3f | %.2f | %s | %s |",
                name,
                Run.median(spark),
                Run.median(warpfuse),
                Run.median(warpfuse) / Run.median(spark),
                Run.fromKernels(warpfuse),
                agrees() ? "agree" : "WRONG");
    }
}
