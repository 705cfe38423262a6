package io.warpfuse.it.bench;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.it.harness.Backend;
import io.warpfuse.it.harness.Sessions;
import io.warpfuse.it.harness.TemporaryFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Times each workload in plain Spark, with Warpfuse and without its UDF. The table goes to standard output and
 * progress to standard error. The exit status is 1 for a wrong answer and 2 for a bad option.
 */
public final class Bench {
    private static final long GPU_ROWS = 64_000_000;
    private static final long HOST_ROWS = 1_000_000;

    private Bench() {}

    public static void main(String[] arguments) throws IOException {
        System.exit(run(arguments));
    }

    private static int run(String[] arguments) throws IOException {
        if (List.of(arguments).contains("--help")) {
            System.out.print(Options.usage());
            return 0;
        }
        Options options;
        Backend backend;
        try {
            options = Options.parse(arguments);
            backend = switch (options.backend()) {
                case "cuda" -> Backend.cuda();
                case "host" -> Backend.HOST;
                default -> Backend.best();
            };
        } catch (IllegalArgumentException | DeviceException e) {
            System.err.println("warpfuse bench: " + e.getMessage() + " (--help lists the options)");
            return 2;
        }
        try (TemporaryFolder work = TemporaryFolder.create()) {
            return measure(options, backend, work.path()) ? 0 : 1;
        }
    }

    private static boolean measure(Options options, Backend backend, Path work) {
        int cores = Runtime.getRuntime().availableProcessors();
        long rows = options.rows().orElse(backend.isGpu() ? GPU_ROWS : HOST_ROWS);
        Map<String, String> settings = backend.settings(work.resolve("cache"));
        settings.putAll(options.settings());
        List<Measurement> measurements = new ArrayList<>();
        try (Sessions sessions = Sessions.open(cores, work, settings)) {
            for (Workload workload : options.workloads()) {
                Table table = Table.prepare(
                        sessions.plain(), workload, rows, cores, options.data().orElse(work));
                Measurement measurement = Measurement.take(sessions, workload, table, options.runs());
                System.err.println(measurement.tableRow());
                measurements.add(measurement);
            }
            System.out.printf(
                    Locale.ROOT,
                    "%nKernels on %s; Spark %s on %d cores; %,d rows of Snappy Parquet; medians of %d; offload=%s.%n%n",
                    backend.deviceName(),
                    sessions.plain().version(),
                    cores,
                    rows,
                    options.runs(),
                    settings.get("spark.warpfuse.offload"));
        }
        System.out.println(Measurement.HEADER);
        measurements.forEach(measurement -> System.out.println(measurement.tableRow()));
        return measurements.stream().allMatch(Measurement::agrees);
    }
}
