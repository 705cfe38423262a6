package io.warpfuse.it.faults;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.LongType;

import io.warpfuse.it.harness.Warnings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;

/** Cancels a query at a chosen moment, and waits for its tasks to end. Each task has a full batch of rows. */
final class Cancellation {
    static final int ROWS_FOR_A_TASK = 32_768;

    /** Far above what is promised, and far below what finishing a batch of endless rows takes. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private static final Duration TIME_TO_GET_THERE = Duration.ofMinutes(2);
    private static final long TURNS_BETWEEN_CHECKS = 1 << 23;

    private final SparkSession session;
    private final Dataset<Row> table;

    Cancellation(SparkSession session, Path folder, int tasks) {
        String path = folder.resolve("ids" + tasks).toString();
        session.range(0, (long) ROWS_FOR_A_TASK * tasks, 1, tasks).write().parquet(path);
        this.session = session;
        this.table = session.read().parquet(path);
    }

    /** Odd numbers use up a kernel's steps, and never end on the JVM, where Spark can stop only a UDF that checks. */
    static long endless(long number) {
        long state = number;
        for (long turn = 1; turn < 4 || number % 2 == 1; turn++) {
            state = state * 6364136223846793005L + Long.rotateLeft(state, 7) % (turn | 1);
            if (turn % TURNS_BETWEEN_CHECKS == 0 && TaskContext.get().isInterrupted()) {
                throw new TaskKilledException("the UDF saw the cancellation");
            }
        }
        return state;
    }

    /** Whether any thread is now in a class of this simple name, or in such a {@code Class.method}. */
    static boolean isIn(String place) {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame ->
                        (frame.getClassName() + "." + frame.getMethodName() + ".").contains("." + place + "."));
    }

    /** Returns how long the tasks took to end. A cancellation is no fault, so a warning is one. */
    Duration when(BooleanSupplier moment, UDF1<Long, Long> function, boolean interrupt) {
        String group = UUID.randomUUID().toString();
        try (Warnings warnings = Warnings.collect()) {
            CompletableFuture<List<Row>> query = CompletableFuture.supplyAsync(
                    () -> {
                        session.sparkContext().setJobGroup(group, group, interrupt);
                        return table.select(udf(function, LongType).apply(col("id")))
                                .collectAsList();
                    },
                    work -> new Thread(work).start());
            try {
                await(() -> query.isDone() || moment.getAsBoolean(), TIME_TO_GET_THERE, "the moment to cancel");
                if (query.isDone()) {
                    throw new IllegalStateException(
                            "the query gave " + query.join().size() + " rows before it was cancelled");
                }
            } finally {
                session.sparkContext().cancelJobGroup(group);
            }
            Duration taken = await(() -> !isIn("Executor$TaskRunner"), PATIENCE, "the end of the cancelled tasks");
            List<String> logged = warnings.take();
            if (!logged.isEmpty()) {
                throw new IllegalStateException("a cancellation was logged as a fault: " + logged);
            }
            return taken;
        }
    }

    private static Duration await(BooleanSupplier condition, Duration limit, String what) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > limit.toNanos()) {
                throw new IllegalStateException(what + " did not come in " + limit.toSeconds() + " s");
            }
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
