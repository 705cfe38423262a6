package io.warpfuse.bridge.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.bridge.column.ArgumentBatch;
import io.warpfuse.bridge.column.BatchRow;
import io.warpfuse.bridge.column.ResultBatch;
import io.warpfuse.bridge.column.ResultWriter;
import io.warpfuse.bridge.column.Selection;
import io.warpfuse.bridge.column.Statuses;
import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.Devices;
import io.warpfuse.bridge.policy.Allowance;
import io.warpfuse.bridge.reason.EngineReason;
import io.warpfuse.bridge.state.Guard;
import io.warpfuse.bridge.state.KernelOptions;
import io.warpfuse.bridge.state.Verdict;
import io.warpfuse.bridge.tier.BatchKernel;
import io.warpfuse.bridge.tier.BuildCosts;
import io.warpfuse.bridge.tier.FunctionState;
import io.warpfuse.bridge.tier.Tier;
import io.warpfuse.compiler.abi.ColumnType;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.reason.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sun.misc.Unsafe;

/** The guard and the handling of faults, over a kernel that adds {@link #state} to its argument. */
class EvaluatorTest implements Host, Engine {
    private static final int ROWS = 8;
    private static final long LABEL = 7L << 40;

    private final Device device = Devices.openHost(DeviceOptions.defaults());
    private final Guard guard = new Guard(Thread.currentThread());
    private final List<Evaluator> opened = new ArrayList<>();
    private FunctionState tier = new FunctionState(true, 0, 1, () -> 0);
    private long state;
    private Runnable afterLaunch = () -> {};
    private boolean killed;
    private boolean slowLaunch;
    private boolean building;
    private boolean coldAtZero;
    private int abandoned;
    private int openKernels;

    @AfterEach
    void everythingIsReleased() {
        opened.forEach(Evaluator::close);
        assertThat(openKernels).isZero();
        device.close();
    }

    private Evaluator evaluator(boolean amongUnknownCode, Evaluator... inputs) {
        FunctionSpec function = new FunctionSpec(
                "test",
                () -> row -> {},
                List.of(ColumnType.BITS64),
                ColumnType.BITS64,
                false,
                true,
                amongUnknownCode,
                true,
                false,
                1 << 20);
        opened.add(new Evaluator(function, tier, List.of(inputs), guard, this));
        return opened.get(opened.size() - 1);
    }

    /** A negative value is left out of the selection. */
    private static Columns columns(IntToLongFunction values) {
        return new Columns() {
            @Override
            public int rowCount() {
                return ROWS;
            }

            @Override
            public Optional<ArgumentBatch> fill(ArgumentBatch batch, Selection selection) {
                long[] column = IntStream.range(0, ROWS).mapToLong(values).toArray();
                IntStream.range(0, ROWS).filter(row -> column[row] < 0).forEach(selection::skip);
                batch.reset(ROWS);
                batch.putValues(0, column, Unsafe.ARRAY_LONG_BASE_OFFSET);
                return selection.isEmpty() ? Optional.empty() : Optional.of(batch);
            }
        };
    }

    private static Results run(Evaluator evaluator, IntToLongFunction values) {
        evaluator.endBatch();
        Results results = evaluator.start(columns(values), 0);
        results.await();
        return results;
    }

    private static Long take(Results results, int row) {
        return Statuses.finished(results.take(row)) ? results.values().getLong(row) : null;
    }

    @Test
    void rowsOutsideTheSelectionAreUnfinishedAndEachRowCountsOnce() {
        Evaluator evaluator = evaluator(false);
        Results results = run(evaluator, row -> row == 1 ? -1 : row);
        assertThat(Stream.of(0, 0, 1, 1, 2).map(row -> take(results, row))).containsExactly(0L, 0L, null, null, 2L);
        evaluator.endBatch();
        assertThat(evaluator.summary().kernelRows()).isEqualTo(2);
        assertThat(evaluator.summary().jvmRows()).isEqualTo(1);
        assertThat(take(results, 3)).as("after the batch").isNull();
    }

    private static PlainColumn openAtFirstRow(Results results) {
        assertThat(take(results, 0)).isNotNull();
        assertThat(results.openPlain(LABEL)).isTrue();
        return results.plain();
    }

    private static Long takePlain(PlainColumn column, int row) {
        return Statuses.finished(column.take(LABEL + row)) ? column.getLong(row) : null;
    }

    @Test
    void aPlainColumnHasTheFinishedRowsOfItsOwnBatchAndThread() {
        Evaluator evaluator = evaluator(false);
        PlainColumn column = openAtFirstRow(run(evaluator, row -> row == 1 ? -1 : row));

        assertThat(Stream.of(-1, 0, 1, 2, 2, ROWS).map(row -> takePlain(column, row)))
                .containsExactly(null, 0L, null, 2L, 2L, null);
        assertThat(CompletableFuture.supplyAsync(() -> takePlain(column, 3)).join())
                .isNull();
        evaluator.endBatch();
        assertThat(takePlain(column, 3)).as("after the batch").isNull();
        assertThat(evaluator.summary().kernelRows()).isEqualTo(2);
    }

    @Test
    void aPlainColumnClosesWheneverARowNeedsALook() {
        Evaluator evaluator = evaluator(false);
        Results results = evaluator.results();
        List<Runnable> causes = List.of(
                guard::ranUserCode,
                guard::sawNewerState,
                results::reviewAgain,
                () -> results.withhold(1),
                () -> evaluator.standAside(Reason.of(EngineReason.OTHER_THREAD)));

        for (Runnable cause : causes) {
            PlainColumn column = openAtFirstRow(run(evaluator, row -> row));
            cause.run();
            assertThat(takePlain(column, 1)).isNull();
        }
    }

    @Test
    void besideUnknownCodeThereIsNoPlainColumn() {
        Results results = run(evaluator(true), row -> row);

        assertThat(take(results, 0)).isZero();
        assertThat(results.openPlain(LABEL)).isFalse();
    }

    @Test
    void aWriteThatTheGuardHearsOfShowsInTheNextRow() {
        Results results = run(evaluator(false), row -> row);
        state = 100;
        guard.ranUserCode();
        assertThat(take(results, 1)).isEqualTo(101);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void besideUnknownCodeEveryRowIsChecked(boolean foreseen) {
        Results results = run(evaluator(foreseen), row -> row);
        if (!foreseen) guard.metUnknownConsumer();
        assertThat(take(results, 0)).isZero();
        assertThat(results.last()).isFalse();
        state = 100;
        assertThat(take(results, 1)).isEqualTo(101);
    }

    @Test
    void aChangeToAnInputIsComputedThrough() {
        Evaluator first = evaluator(false);
        Results inner = run(first, row -> row);
        Results outer = run(
                evaluator(false, first),
                row -> Statuses.finished(inner.peek(row)) ? inner.values().getLong(row) : -1);
        assertThat(take(outer, 1)).isEqualTo(1);
        state = 100;
        guard.ranUserCode();
        assertThat(take(outer, 2)).as("the caller may hold the old input").isNull();
        assertThat(take(outer, 3)).isEqualTo(203);
    }

    @Test
    void besideUnknownCodeResultsGoWithAnInputThatNobodyWatchesAnyMore() {
        Evaluator first = evaluator(true);
        Results inner = run(first, row -> row);
        Evaluator second = evaluator(true, first);
        Results outer = run(
                second,
                row -> Statuses.finished(inner.peek(row)) ? inner.values().getLong(row) : -1);
        assertThat(take(outer, 1)).isEqualTo(1);
        first.standAside(Reason.of(EngineReason.OTHER_THREAD));
        assertThat(take(outer, 2)).isNull();
    }

    @Test
    void aChangedArgumentEndsTheKernelForThisTaskAlone() {
        tier = costlyFunction();
        Evaluator evaluator = evaluator(false);
        Results results = run(evaluator, row -> row);
        assertThat(take(results, 0)).isZero();
        guard.noteArgumentsChanged();
        guard.ranUserCode();
        assertThat(take(results, 1)).isNull();
        assertThat(evaluator.wantsKernel()).isFalse();
        assertThat(evaluator(false).wantsKernel()).isTrue();
    }

    @Test
    void anotherThreadGetsNoResult() {
        Results results = run(evaluator(false), row -> row);
        assertThat(CompletableFuture.supplyAsync(() -> take(results, 0)).join()).isNull();
        assertThat(take(results, 1)).isEqualTo(1);
    }

    @Test
    void aFaultTakesBackTheWholeBatchAndNamesNoValue() {
        tier = costlyFunction();
        Evaluator evaluator = evaluator(false);
        afterLaunch = () -> {
            throw new IllegalStateException("a secret");
        };
        assertThat(take(run(evaluator, row -> row), 0)).isNull();
        assertThat(evaluator.summary().reason())
                .get()
                .asString()
                .contains("IllegalStateException")
                .doesNotContain("secret");
        assertThat(tier.tier()).isEqualTo(Tier.REFUSED);
    }

    @Test
    void aKillIsThrownAndPutsNobodyOff() {
        tier = costlyFunction();
        Evaluator evaluator = evaluator(false);
        afterLaunch = () -> {
            killed = true;
            throw new DeviceException("interrupted");
        };
        assertThatThrownBy(() -> run(evaluator, row -> row)).hasMessage("killed");
        assertThat(take(evaluator.results(), 0)).isNull();
        assertThat(evaluator.summary().reason()).isEmpty();
        assertThat(tier.tier()).isEqualTo(Tier.BUILDING);
    }

    @Test
    void aBatchWithNoMemoryIsTheOnlyOneLost() {
        Evaluator evaluator = evaluator(false);
        assertThat(take(
                        run(evaluator, row -> {
                            throw new DeviceException("the cap");
                        }),
                        0))
                .isNull();
        assertThat(take(run(evaluator, row -> row), 1)).isEqualTo(1);
    }

    @Test
    void aSlowFunctionMovesToItsKernelInTheMiddleOfABatch() {
        tier = costlyFunction();
        Evaluator first = evaluator(false);
        Evaluator second = evaluator(false, first);
        Results inner = first.results();
        first.offer(columns(row -> row));
        second.offer(columns(
                row -> Statuses.finished(inner.peek(row)) ? inner.values().getLong(row) : -1));
        assertThat(take(second.results(), 2)).isNull();
        second.checkpoint(2);
        state = 100;
        guard.ranUserCode();
        assertThat(take(second.results(), 2)).isNull();
        assertThat(Stream.of(3, 4).map(row -> take(second.results(), row))).containsExactly(null, 204L);
    }

    @Test
    void rowsGoOnWhileASlowKernelRunsAndWhatTheyWriteShows() {
        tier = costlyFunction();
        slowLaunch = true;
        Evaluator evaluator = evaluator(false);
        Results results = run(evaluator, row -> row);
        evaluator.checkpoint(0);
        assertThat(take(results, 1)).isNull();
        state = 100;
        guard.ranUserCode();
        slowLaunch = false;
        evaluator.checkpoint(2);
        assertThat(take(results, 3)).isEqualTo(103);
    }

    @Test
    void aRowThatWasLeftToTheJvmStaysThereWhenItsKernelEnds() {
        tier = costlyFunction();
        slowLaunch = true;
        Evaluator evaluator = evaluator(false);
        Results results = run(evaluator, row -> row);
        assertThat(take(results, 2)).isNull();
        slowLaunch = false;
        evaluator.checkpoint(2);
        assertThat(Stream.of(2, 3).map(row -> take(results, row))).containsExactly(null, 3L);
    }

    @Test
    void aLagStandsInForTheClock() {
        Evaluator evaluator = evaluator(false);
        evaluator.lag(2);
        Results results = evaluator.results();
        evaluator.offer(columns(row -> row));
        assertThat(evaluator.checkpoint(1)).isEqualTo(2);
        assertThat(results.isRunning()).isTrue();
        assertThat(take(results, 3)).isNull();
        evaluator.checkpoint(3);
        assertThat(take(results, 4)).isEqualTo(4);
    }

    @Test
    void aKernelThatIsOvertakenIsAbandoned() {
        tier = costlyFunction();
        slowLaunch = true;
        Evaluator evaluator = evaluator(false);
        run(evaluator, row -> row);
        evaluator.endBatch();
        assertThat(abandoned).isEqualTo(1);
        assertThat(evaluator.results().isRunning()).isFalse();
    }

    @Test
    void aFirstUseClearsTheWayEvenWhileABetterKernelIsBeingBuilt() {
        building = true;
        coldAtZero = true;
        Results results = run(evaluator(false), row -> row);
        assertThat(take(results, 0)).isNull();
        state = 10;
        guard.ranUserCode();
        assertThat(take(results, 1)).isEqualTo(11);
    }

    @Test
    void aKernelDoesNotLoseWhileABetterOneIsBeingBuilt() {
        tier = costlyFunction();
        for (boolean isBuilding : List.of(true, false)) {
            assertThat(tier.refusal()).isEmpty();
            building = isBuilding;
            Evaluator evaluator = evaluator(false);
            for (int batch = 0; batch < 2; batch++) {
                run(evaluator, row -> row);
                evaluator.charge(10_000_000_000L);
                evaluator.endBatch();
            }
        }
        assertThat(tier.refusal()).isPresent();
    }

    private static FunctionState costlyFunction() {
        AtomicLong clock = new AtomicLong();
        FunctionState costly = new FunctionState(false, 0, 1, () -> clock.addAndGet(1_000_000_000));
        for (int timing = 0; timing < 3; timing++) costly.timedJvm(1e6, 1000);
        while (!costly.isPrepared(() -> {})) Thread.onSpinWait();
        return costly;
    }

    @Override
    public boolean mayHaveEngine() {
        return true;
    }

    @Override
    public Optional<Engine> engine() {
        return Optional.of(this);
    }

    @Override
    public void stopIfCancelled() {
        if (killed) throw new CancellationException("killed");
    }

    @Override
    public Device device() {
        return device;
    }

    @Override
    public BatchKernel open(RowFunction function, ColumnType result, KernelOptions options) {
        openKernels++;
        return new Adding();
    }

    private final class Adding implements BatchKernel {
        private long read;
        private boolean launched;
        private boolean poor;

        @Override
        public void evaluate(ArgumentBatch arguments, ResultBatch results, int firstRow) {
            if (!launched) read = state;
            launched = false;
            for (int index : results.rowsWith(RowStatus.PENDING, firstRow)) {
                BatchRow row = new BatchRow(arguments, index);
                row.setBits(row.getLong(0) + read);
                ResultWriter.store(results, index, row);
                poor = coldAtZero && read == 0;
                if (poor) results.setStatus(index, RowStatus.COLD);
            }
            afterLaunch.run();
        }

        @Override
        public Verdict review(int row, Allowance allowed) {
            return isUndisturbed() ? Verdict.KEEP : Verdict.RECOMPUTE;
        }

        @Override
        public boolean isUndisturbed() {
            return read == state;
        }

        @Override
        public void start(ArgumentBatch arguments, ResultBatch results, int firstRow) {
            read = state;
            launched = true;
        }

        @Override
        public boolean isDone() {
            return !slowLaunch;
        }

        @Override
        public void abandon() {
            launched = false;
            abandoned++;
        }

        @Override
        public boolean isBuilding() {
            return building;
        }

        @Override
        public boolean isWaiting() {
            return building && poor;
        }

        @Override
        public boolean readsState() {
            return true;
        }

        @Override
        public boolean takeRefreshed() {
            return false;
        }

        @Override
        public BuildCosts takeBuildCosts() {
            return BuildCosts.NONE;
        }

        @Override
        public Map<Reason, Long> bailOuts() {
            return Map.of();
        }

        @Override
        public void close() {
            openKernels--;
        }
    }
}
