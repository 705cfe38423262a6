package io.warpfuse.it.faults;

import static org.apache.spark.sql.functions.bit_xor;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.LongType;

import com.sun.jna.NativeLibrary;
import io.warpfuse.it.harness.Backend;
import io.warpfuse.it.harness.ChildJvm;
import io.warpfuse.it.harness.ChildProcess;
import io.warpfuse.it.harness.Sessions;
import io.warpfuse.spark.Warpfuse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;

/** Stops JVMs in each way, in the middle of each kind of native work. Each must end with its own status, uncrashed. */
public final class Stops {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final String STOPPING = "Stopping at ";
    private static final int SIGTERM = 15;

    /** Each has the place that some thread is then in. */
    enum Moment {
        COMPILE("Nvrtc.compile"),
        LINK("NvJitLink.complete"),
        LAUNCH("GpuStream.launch"),
        WAIT("Waves.finish");

        private final String place;

        Moment(String place) {
            this.place = place;
        }
    }

    enum Way {
        SIGTERM(143),
        SYSTEM_EXIT(7),
        CONTEXT_STOP(0);

        private final int status;

        Way(int status) {
            this.status = status;
        }
    }

    private Stops() {}

    /** Throws if any fails. */
    static void checkAll(Path work) throws IOException, InterruptedException {
        boolean passed = true;
        for (Way way : Way.values()) {
            Map<Moment, ChildProcess> programs = new EnumMap<>(Moment.class);
            for (Moment moment : Moment.values()) {
                Path folder = Files.createDirectory(work.resolve(way + "-" + moment));
                ChildProcess program = ChildJvm.start(Stops.class, folder, Map.of(), moment.name(), way.name());
                programs.put(moment, program);
            }
            for (Map.Entry<Moment, ChildProcess> entry : programs.entrySet()) {
                passed &= endsCleanly(entry.getValue(), way, entry.getKey());
            }
        }
        if (!passed) {
            throw new IllegalStateException("a JVM did not stop cleanly; its log is above");
        }
    }

    private static boolean endsCleanly(ChildProcess program, Way way, Moment moment)
            throws IOException, InterruptedException {
        boolean ended = program.process().waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        String printed = Files.readString(program.output()).strip();
        // The JVM reports a crash on standard output.
        boolean clean = ended && program.process().exitValue() == way.status && printed.equals(STOPPING + moment);
        System.out.println(way + " in a " + moment + ": "
                + (ended ? "status " + program.process().exitValue() : "no end")
                + (clean ? "" : ", FAILED\n" + printed));
        if (!clean) {
            program.close();
        }
        return clean;
    }

    /** One JVM's part. Its arguments are a folder, the moment and the way. */
    public static void main(String[] arguments) throws InterruptedException {
        Path work = Path.of(arguments[0]);
        Moment moment = Moment.valueOf(arguments[1]);
        Way way = Way.valueOf(arguments[2]);
        Map<String, String> settings =
                new HashMap<>(new Backend(true, "the first GPU").settings(work.resolve("cache")));
        settings.put("spark.sql.extensions", Backend.EXTENSION);
        SparkSession session = Sessions.single(ProbeQuery.TASKS, work, settings);
        Thread query = new Thread(() -> session.range(0, Long.MAX_VALUE, 1, ProbeQuery.TASKS)
                .agg(bit_xor(function(moment).apply(col("id"))))
                .first());
        query.setDaemon(true);
        query.start();
        while (!Cancellation.isIn(moment.place)) {
            query.join(2);
            if (!query.isAlive()) {
                throw new IllegalStateException("the query ended before a " + moment);
            }
        }
        if (moment == Moment.COMPILE || moment == Moment.LINK) {
            // Well into the library's own work.
            Thread.sleep(200);
        }
        System.out.println(STOPPING + moment);
        switch (way) {
            case SIGTERM -> {
                NativeLibrary.getProcess().getFunction("raise").invokeInt(new Object[] {SIGTERM});
                Thread.sleep(PATIENCE.toMillis());
            }
            case SYSTEM_EXIT -> System.exit(way.status);
            case CONTEXT_STOP -> session.stop();
        }
    }

    private static UserDefinedFunction function(Moment moment) {
        return switch (moment) {
            case COMPILE -> slowToBuild(30_000);
            case LINK -> slowToBuild(2_000);
            case LAUNCH -> udf((UDF1<Long, Long>) x -> x * x + 1, LongType);
            case WAIT -> udf((UDF1<Long, Long>) Cancellation::endless, LongType);
        };
    }

    private static UserDefinedFunction slowToBuild(int steps) {
        String source = IntStream.range(0, steps)
                .mapToObj(step -> "if (x > " + step + ") x += 1000003 % x;\n")
                .collect(Collectors.joining("", "__device__ long long udf(long long x) {\n", "return x; }"));
        UDF1<Long, Long> twin = first -> {
            long x = first;
            for (int step = 0; step < steps; step++) {
                x += x > step ? 1000003 % x : 0;
            }
            return x;
        };
        return Warpfuse.cudaUdf(source, twin, LongType);
    }
}
