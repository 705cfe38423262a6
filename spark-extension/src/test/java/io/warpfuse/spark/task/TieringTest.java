package io.warpfuse.spark.task;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.spark.Queries;
import io.warpfuse.spark.Queries.Outcome;
import io.warpfuse.spark.executor.JvmKernels;
import io.warpfuse.spark.node.WarpfuseEvalExec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.Test;

/** {@code offload=auto}, with the real compiler on the host back end. Nothing here depends on who is faster. */
class TieringTest {
    private static final int ROWS = 40_000;

    /** These differ from {@link JvmKernels#SETTINGS}, and so open a real device. */
    private static final Map<String, String> AUTO =
            Map.of("spark.warpfuse.offload", "auto", "spark.warpfuse.memory.host", "40m");

    private static final AtomicLong CALLS = new AtomicLong();

    private static long stir(long value) {
        long state = value;
        for (int turn = 0; turn < 3000; turn++) state = (state ^ state >>> 29) * 31 + turn;
        return state & 0xFFFF;
    }

    /** Each session has a class loader of its own, and so its own profiles. */
    private final SparkSession lasting = Queries.session(AUTO);

    private Outcome run(int rows, UDF1<Long, Long> function) {
        return Queries.compare(
                AUTO,
                session -> (session.conf().contains("spark.warpfuse.enabled") ? session : lasting)
                        .range(0, rows, 1, 2)
                        .select(sum(udf(function, LongType).apply(col("id")))));
    }

    private static Outcome repeatUntil(Supplier<Outcome> query, Predicate<Outcome> reached) {
        return Stream.generate(query).limit(100).filter(reached).findFirst().orElseThrow();
    }

    @Test
    void aUdfStartsOnTheJvmAndMovesToItsKernel() {
        UDF1<Long, Long> function = TieringTest::stir;
        Outcome first = run(ROWS, function);
        assertThat(first.jvmRows()).isPositive();
        assertThat(first.kernelRows() + first.jvmRows()).isEqualTo(ROWS);
        Outcome later = repeatUntil(() -> run(ROWS, function), outcome -> outcome.kernelRows() > 0);
        assertThat(later.sum("cacheHits") + later.sum("compilations")).isPositive();
    }

    private static long stirLong(long value) {
        long state = value;
        for (int turn = 0; turn < 40; turn++) state += stir(state);
        return state;
    }

    @Test
    void slowRowsMoveToAKernelWithinTheirBatch() {
        JvmKernels.install();
        Map<String, String> readyAtOnce = new HashMap<>(JvmKernels.SETTINGS);
        readyAtOnce.put("spark.warpfuse.offload", "auto");
        UDF1<Long, Long> function = value -> {
            if (value == 200) Thread.sleep(1200);
            if (value < 600) Thread.sleep(1);
            return stirLong(value);
        };
        Outcome outcome = Queries.compare(
                readyAtOnce,
                session -> session.range(0, ROWS, 1, 1)
                        .filter("id < 800")
                        .select(sum(udf(function, LongType).apply(col("id")))));
        assertThat(outcome.kernelRows()).isPositive();
        assertThat(outcome.kernelRows() + outcome.jvmRows()).isEqualTo(800);
    }

    @Test
    void generatedLoopsAreCompiledAgainOnceWhenRowsMove() {
        JvmKernels.install();
        Map<String, String> readyAtOnce = new HashMap<>(JvmKernels.SETTINGS);
        readyAtOnce.put("spark.warpfuse.offload", "auto");
        UDF1<Long, Long> function = value -> {
            // Long enough for the policy on any machine.
            if (value == ROWS) Thread.sleep(1200);
            return stir(value + 4);
        };
        Supplier<Outcome> oneTask = () -> Queries.compare(
                readyAtOnce,
                session -> session.range(0, 6 * ROWS, 1, 1)
                        .select(sum(udf(function, LongType).apply(col("id")))));

        Object before = RowLoops.enrol();
        Outcome moving = oneTask.get();
        assertThat(moving.jvmRows()).isPositive();
        assertThat(moving.kernelRows()).isPositive();
        Object after = RowLoops.enrol();
        assertThat(after).isNotSameAs(before);

        Outcome unused = oneTask.get();
        assertThat(RowLoops.enrol()).isSameAs(after);
    }

    @Test
    void theDriverStopsRewritingAUdfThatAlwaysBailsOut() {
        UDF1<Long, Long> function = value -> stir(value) + CALLS.incrementAndGet() * 0;
        AtomicLong queries = new AtomicLong();
        repeatUntil(
                () -> {
                    queries.incrementAndGet();
                    return run(ROWS, function);
                },
                outcome -> outcome.nodes().isEmpty());
        assertThat(queries).hasValueGreaterThan(1);
        assertThat(CALLS).as("each row once, with and without Warpfuse").hasValue(2 * ROWS * queries.get());
        assertThat(run(ROWS, value -> stir(value + 1)).nodes())
                .as("another UDF")
                .hasSize(1);
    }

    @Test
    void aCallIsKnownAgainAfterItsAccumulatorHasGrown() {
        LongAccumulator counted = lasting.sparkContext().longAccumulator();
        UDF1<Long, Long> function = value -> {
            counted.add(1);
            return stir(value);
        };
        Supplier<List<Long>> keys =
                () -> ((WarpfuseEvalExec) run(ROWS, function).nodes().get(0)).keys();
        assertThat(keys.get()).isEqualTo(keys.get());
        assertThat(counted.sum()).isEqualTo(4L * ROWS);
    }

    @Test
    void aTrivialUdfIsLeftAloneFromTheFirstQuery() {
        run(ROWS, value -> value * 2 + 1).assertUntouched();
    }

    @Test
    void aTrivialUdfIsRewrittenForAnotherThatTakesItsResult() {
        Outcome outcome = Queries.compare(
                AUTO,
                session -> session.range(0, ROWS, 1, 2)
                        .select(sum(udf((UDF1<Long, Long>) value -> stir(value + 3), LongType)
                                .apply(udf((UDF1<Long, Long>) value -> value * 2, LongType)
                                        .apply(col("id"))))));
        assertThat(outcome.kernelRows() + outcome.jvmRows()).isEqualTo(2 * ROWS);
    }

    private Outcome runChain(UDF1<Long, Long> inner, UDF1<Long, Long> outer) {
        return Queries.compare(
                AUTO,
                session -> (session.conf().contains("spark.warpfuse.enabled") ? session : lasting)
                        .range(0, ROWS, 1, 2)
                        .select(sum(
                                udf(outer, LongType).apply(udf(inner, LongType).apply(col("id"))))));
    }

    @Test
    void aTreeOfACheapCallAndACostlyOneMovesToOneKernel() {
        UDF1<Long, Long> costly = value -> stir(value + 5);
        UDF1<Long, Long> cheap = value -> value + 6;
        AtomicLong compilations = new AtomicLong();
        Outcome later = repeatUntil(() -> runChain(costly, cheap), outcome -> {
            compilations.addAndGet(outcome.sum("compilations"));
            return outcome.kernelRows() > 0;
        });
        assertThat(later.kernelRows() + later.jvmRows()).isEqualTo(2 * ROWS);
        assertThat(compilations).hasValueLessThan(2);
    }

    @Test
    void aRefusedCallDoesNotKeepItsInnerOneFromAKernel() {
        UDF1<Long, Long> costly = value -> stir(value + 7);
        UDF1<Long, Long> refused = value -> value + System.nanoTime() * 0;
        Outcome later = repeatUntil(() -> runChain(costly, refused), outcome -> outcome.kernelRows() > 0);
        assertThat(later.jvmRows()).isGreaterThanOrEqualTo(ROWS);
    }

    @Test
    void aTinyInputIsLeftAlone() {
        run(1000, value -> stir(value + 2)).assertUntouched();
    }
}
