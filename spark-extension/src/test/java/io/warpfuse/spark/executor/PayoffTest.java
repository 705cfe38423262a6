package io.warpfuse.spark.executor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The policy's arithmetic, on made-up times. */
class PayoffTest {
    private static final int ROWS = 100_000;

    private static final long SECOND = 1_000_000_000;

    private long now = -7 * SECOND;
    private final Payoff payoff = new Payoff(5, 2, () -> now);

    private void jvmTakes(double nanoseconds, int timings) {
        for (int timing = 0; timing < timings; timing++) payoff.timedJvm(nanoseconds, ROWS);
        now += SECOND;
    }

    private void kernelTakes(long nanoseconds, int batches, int finished) {
        for (int batch = 0; batch < batches; batch++) payoff.timedKernel(nanoseconds * ROWS, ROWS, finished);
    }

    @Test
    void aKernelIsWantedOnlyOnceTheJvmHasSpentAWhile() {
        jvmTakes(200, 5);
        assertThat(payoff.wantsKernel()).isFalse();
        assertThat(payoff.verdict()).isEmpty();
        jvmTakes(200, 5);
        assertThat(payoff.wantsKernel()).isTrue();
    }

    @Test
    void manyTasksDoNotBeginABuildInTheFirstSecond() {
        for (int task = 0; task < 16; task++) payoff.timedJvm(2000, ROWS);
        now += SECOND - 1;
        payoff.timedJvm(2000, ROWS);
        assertThat(payoff.wantsKernel()).isFalse();
        assertThat(payoff.verdict()).isEmpty();
        now++;
        assertThat(payoff.wantsKernel()).isTrue();
    }

    @Test
    void aCheapUdfStaysOnTheJvmDespiteWarmUpAndPauses() {
        jvmTakes(2000, 2);
        jvmTakes(8, 1000);
        jvmTakes(90_000, 1);
        assertThat(payoff.wantsKernel()).isFalse();
        assertThat(payoff.verdict()).get().asString().contains("too cheap");
    }

    @Test
    void aSlowerKernelLosesUntilRowsGetDearer() {
        jvmTakes(200, 15);
        kernelTakes(400, 10, ROWS);
        assertThat(payoff.wantsKernel()).as("while it may be warming up").isTrue();
        kernelTakes(400, 20, ROWS);
        assertThat(payoff.wantsKernel()).isFalse();
        assertThat(payoff.verdict()).get().asString().contains("no faster");
        jvmTakes(500, 15);
        assertThat(payoff.wantsKernel()).isTrue();
    }

    @Test
    void rowsThatBailOutGainNothingAndPastGainsRunOut() {
        jvmTakes(200, 15);
        kernelTakes(50, 10_000, ROWS);
        assertThat(payoff.wantsKernel()).isTrue();
        kernelTakes(50, 300, ROWS / 20);
        assertThat(payoff.wantsKernel()).isFalse();
    }

    @Test
    void aTaskThatDeclinesSpeaksForAllUnlessTheKernelHasHelped() {
        jvmTakes(200, 15);
        payoff.declined("it logs");
        assertThat(payoff.verdict()).contains("it logs");

        Payoff helped = new Payoff(5, 2, () -> now);
        helped.timedJvm(200, ROWS);
        helped.timedKernel(ROWS, ROWS, ROWS);
        helped.declined("the memory cap");
        assertThat(helped.verdict()).isEmpty();
    }
}
