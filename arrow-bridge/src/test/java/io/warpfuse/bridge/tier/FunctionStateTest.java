package io.warpfuse.bridge.tier;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.bridge.reason.EngineReason;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.compiler.reason.RowReason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A function's way through the tiers, on made-up times. */
class FunctionStateTest {
    private static final int ROWS = 100_000;

    private static final long SECOND = 1_000_000_000;

    private long now = -7 * SECOND;
    private final FunctionState state = new FunctionState(false, 5, 2, () -> now);

    private void jvmTakes(double nanoseconds, int timings) {
        for (int timing = 0; timing < timings; timing++) state.timedJvm(nanoseconds, ROWS);
        now += SECOND;
    }

    private void kernelTakes(long nanoseconds, int batches, int finished) {
        for (int batch = 0; batch < batches; batch++) state.timedKernel(nanoseconds * ROWS, ROWS, finished);
    }

    @Test
    void theSamplesOfBriefTasksAddUp() {
        for (int task = 0; task < 23; task++) state.sampledJvm(1, 127e6, 127);
        now += SECOND;
        assertThat(state.tier()).isEqualTo(Tier.ON_JVM);
        state.sampledJvm(1, 127e6, 127);
        assertThat(state.tier()).isEqualTo(Tier.BUILDING);
    }

    @Test
    void aKernelIsWantedOnlyOnceTheJvmHasSpentAWhile() {
        jvmTakes(200, 5);
        assertThat(state.tier()).isEqualTo(Tier.ON_JVM);
        assertThat(state.refusal()).isEmpty();
        jvmTakes(200, 5);
        assertThat(state.tier()).isEqualTo(Tier.BUILDING);
    }

    @Test
    void manyTasksDoNotBeginABuildInTheFirstSecond() {
        for (int task = 0; task < 16; task++) state.timedJvm(2000, ROWS);
        now += SECOND - 1;
        state.timedJvm(2000, ROWS);
        assertThat(state.tier()).isEqualTo(Tier.ON_JVM);
        assertThat(state.refusal()).isEmpty();
        now++;
        assertThat(state.tier()).isEqualTo(Tier.BUILDING);
    }

    @Test
    @Timeout(60)
    void aKernelThatWasBuiltBeforeIsWantedWithNoWait() {
        for (int task = 0; task < 16; task++) state.timedJvm(2000, ROWS);
        assertThat(state.tier()).isEqualTo(Tier.ON_JVM);
        state.recall(() -> true);
        while (state.tier() == Tier.ON_JVM) Thread.onSpinWait();
        assertThat(state.tier()).isEqualTo(Tier.BUILDING);
    }

    @Test
    void aCheapUdfStaysOnTheJvmDespiteWarmUpAndPauses() {
        jvmTakes(2000, 2);
        jvmTakes(8, 1000);
        jvmTakes(90_000, 1);
        assertThat(state.tier()).isEqualTo(Tier.REFUSED);
        assertThat(state.refusal()).contains(Reason.of(EngineReason.TOO_CHEAP));
    }

    @Test
    void aSlowerKernelLosesUntilRowsGetDearer() {
        jvmTakes(200, 15);
        kernelTakes(400, 10, ROWS);
        assertThat(state.tier()).as("while it may be warming up").isEqualTo(Tier.IN_KERNEL);
        kernelTakes(400, 20, ROWS);
        assertThat(state.tier()).isEqualTo(Tier.REFUSED);
        assertThat(state.refusal()).contains(Reason.of(EngineReason.NO_FASTER));
        jvmTakes(500, 15);
        assertThat(state.tier()).isEqualTo(Tier.IN_KERNEL);
    }

    @Test
    void rowsThatBailOutGainNothingAndPastGainsRunOut() {
        jvmTakes(200, 15);
        kernelTakes(50, 10_000, ROWS);
        assertThat(state.tier()).isEqualTo(Tier.IN_KERNEL);
        kernelTakes(50, 300, ROWS / 20);
        assertThat(state.tier()).isEqualTo(Tier.REFUSED);
    }

    @Test
    void aTaskThatDeclinesSpeaksForAllUnlessTheKernelHasHelped() {
        jvmTakes(200, 15);
        state.decline(Reason.of(RowReason.NATIVE_METHOD, "log"));
        assertThat(state.refusal()).contains(Reason.of(RowReason.NATIVE_METHOD, "log"));

        FunctionState helped = new FunctionState(false, 5, 2, () -> now);
        helped.timedJvm(200, ROWS);
        helped.timedKernel(ROWS, ROWS, ROWS);
        helped.decline(Reason.of(EngineReason.DEVICE_REFUSED, "the memory cap"));
        assertThat(helped.refusal()).isEmpty();
    }

    @Test
    void aGainThatHasBeenLostAgainDoesNotSpeakForAKernel() {
        jvmTakes(200, 10);
        kernelTakes(100, 1, ROWS);
        kernelTakes(100, 1, 0);
        state.decline(Reason.of(EngineReason.CHANGES_ITS_STATE));
        assertThat(state.tier()).isEqualTo(Tier.REFUSED);
    }

    @Test
    void onlyTheFirstTasksAreForgivenWhatTheyPayToBegin() {
        for (int task = 0; task < 4; task++)
            assertThat(state.chargeForFirstBatch(SECOND)).isLessThan(SECOND / 100);
        assertThat(state.chargeForFirstBatch(SECOND)).isEqualTo(SECOND);
    }

    @Test
    void batchesOfASlowKernelAreSizedByTime() {
        assertThat(Policy.batchRows(0, 50)).isZero();
        assertThat(Policy.batchRows(0, 10_000)).isEqualTo(10_000);
        assertThat(Policy.batchRows(16_384, 10_000)).isEqualTo(16_384);
        assertThat(Policy.batchRows(16_384, 100_000)).isEqualTo(10_000);
        assertThat(Policy.batchRows(16_384, 1e7)).isEqualTo(Policy.ENOUGH_ROWS);
    }

    @Test
    void anEagerFunctionWantsItsKernelWhateverHappens() {
        FunctionState eager = new FunctionState(true, 5, 2, () -> now);
        assertThat(eager.tier()).isEqualTo(Tier.BUILDING);
        eager.decline(Reason.of(RowReason.NATIVE_METHOD, "log"));
        eager.timedKernel(1000 * SECOND, ROWS, 1);
        assertThat(eager.tier()).isEqualTo(Tier.IN_KERNEL);
        assertThat(eager.noteMove()).isFalse();
    }

    @Test
    void aKeyHasOneStateForEachMode() {
        FunctionStates states = new FunctionStates();
        assertThat(states.of(1, false, 5))
                .isSameAs(states.of(1, false, 5))
                .isNotSameAs(states.of(1, true, 5))
                .isNotSameAs(states.of(2, false, 5));
    }
}
