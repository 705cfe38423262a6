package io.warpfuse.spark.executor;

/** Times some of the rows that Spark's own expression computes in one task. */
final class JvmTimer {
    /** Prime, so that it does not fall in step with the data. */
    static final int ROWS_FOR_A_SAMPLE = 127;

    private static final int SAMPLES_FOR_A_TIMING = 128;

    /** A slow UDF is judged by fewer. */
    private static final long NANOSECONDS_FOR_A_TIMING = 20_000_000;

    private static final int FEWEST_SAMPLES = 8;

    private final Payoff payoff;
    private int samples;
    private long nanoseconds;

    JvmTimer(Payoff payoff) {
        this.payoff = payoff;
    }

    void endSample(long start) {
        long end = System.nanoTime();
        // Reading the clock takes as long as a cheap UDF does.
        nanoseconds += end - start - (System.nanoTime() - end);
        if (++samples >= SAMPLES_FOR_A_TIMING || nanoseconds * ROWS_FOR_A_SAMPLE >= NANOSECONDS_FOR_A_TIMING) flush();
    }

    void flush() {
        if (samples < FEWEST_SAMPLES) return;
        payoff.timedJvm(Math.max(0, (double) nanoseconds / samples), (long) samples * ROWS_FOR_A_SAMPLE);
        samples = 0;
        nanoseconds = 0;
    }
}
