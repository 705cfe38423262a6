package io.warpfuse.bridge.api;

import io.warpfuse.bridge.column.ResultBatch;
import io.warpfuse.bridge.column.Statuses;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.policy.Allowance;
import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.bridge.reason.EngineReason;
import io.warpfuse.bridge.state.Guard;
import io.warpfuse.bridge.state.Verdict;
import io.warpfuse.bridge.tier.BatchKernel;
import io.warpfuse.bridge.tier.FunctionState;
import io.warpfuse.compiler.abi.ColumnType;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.api.Snapshot;
import io.warpfuse.compiler.reason.Reason;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One function's results for the live batch, and the rule that keeps them true: where user code may have run, no status
 * is given out before what the kernel read has been checked. Nothing is thrown but the task's own cancellation.
 */
public final class Results {

    private final Guard guard;
    private final FunctionState state;
    private final TaskTier tier;
    private final Account account;
    private final boolean amongUnknownCode;

    /** Those of the functions whose results this one takes. */
    private final Results[] inputs;

    private @Nullable Columns columns;

    /** Null unless it has the live batch. */
    private @Nullable Workspace workspace;

    private final LiveLaunch launch;

    /** Whether its inputs left it no row of the live batch, as when one of them waits for a first use. */
    private boolean starved;

    /** Null while no row of the live batch may be read from a kernel. */
    private @Nullable ResultBatch values;

    private final LentOutput lent = new LentOutput();
    private long reviewedAt;

    /** Whether the results rest on state, this function's or an input's. */
    private boolean readsState;

    private final SampledTimer checkTimer;

    private final Revision revision;
    private final PlainColumn plain;
    private int withheldRow = -1;

    private final RowEffects effects;

    /** The guard knows it by its identity. */
    private final Supplier<@Nullable Snapshot> image;

    private long lastRecomputeTime;

    Results(
            Guard guard,
            FunctionState state,
            TaskTier tier,
            Account account,
            boolean amongUnknownCode,
            Results[] inputs) {
        this.guard = guard;
        this.tier = tier;
        this.account = account;
        this.amongUnknownCode = amongUnknownCode;
        this.inputs = inputs;
        this.state = state;
        launch = new LiveLaunch(state);
        plain = new PlainColumn(guard);
        revision =
                new Revision(Arrays.stream(inputs).map(input -> input.revision).toArray(Revision[]::new));
        checkTimer = new SampledTimer(account);
        effects = new RowEffects(
                guard,
                tier,
                account,
                Arrays.stream(inputs).map(input -> input.effects).toArray(RowEffects[]::new));
        image = tier::snapshot;
        guard.addReader(image);
        if (inputs.length > 0) launch.neverOverlap();
        for (Results input : inputs) input.launch.neverOverlap();
    }

    /** Says that a row's value may be taken when the function would not have been called. Rows with effects are then the JVM's. */
    public void forbidEffects() {
        tier.forbidEffects();
    }

    /** Says that the caller takes an input's row before this one's, as otherwise it does only for a row on the JVM. */
    public void takeInputsFirst() {
        effects.takeInputsFirst();
    }

    void close() {
        guard.removeReader(image);
    }

    /** Tells it the live batch, which it need not start at once. */
    void offer(Columns batch) {
        columns = batch;
    }

    LiveLaunch launch() {
        return launch;
    }

    /** A function with inputs has to wait for them, and does all its work in {@link #await}. */
    void start(int from, long copyTime) {
        guarded(() -> {
            for (Results input : inputs) {
                if (input.tier.hasEnded()) tier.giveUp(Reason.of(EngineReason.INPUT_ON_JVM));
            }
            starved = false;
            workspace = tier.workspace();
            if (workspace == null) return;
            // Nothing is left to take back, but the kernel must see the change.
            if (reviewedAt != guard.epoch()) workspace.kernel().review(0, Allowance.UNLIMITED);
            reviewedAt = guard.epoch();
            guard.tookKernel();
            account.charge(copyTime);
            launch.beginAt(from);
            if (inputs.length == 0 && !share(workspace)) launchRows(workspace);
        });
    }

    private boolean share(Workspace used) {
        ResultBatch shared = used.share(Objects.requireNonNull(columns));
        if (shared == null) return false;
        keep(used.kernel(), shared);
        account.computed(shared.rowCount() - launch.firstRow());
        return true;
    }

    private void launchRows(Workspace used) {
        starved = !launch.start(used, Objects.requireNonNull(columns)) && inputs.length > 0;
    }

    /** Whether a kernel is at work, so that the caller has time for something else. */
    public boolean isRunning() {
        return launch.isRunning();
    }

    /** Comes now and then while the caller reads ahead, since a slow kernel takes its rows in several launches. */
    public void keepBusy() {
        Workspace started = workspace;
        if (started != null && launch.isRunning()) guarded(started.kernel()::keepBusy);
    }

    /**
     * Comes once, after that of each input and before any row is read. No user code may have run since the start. It may
     * leave a slow kernel running: rows are then unfinished until {@link Evaluator#checkpoint} finds it done.
     */
    public void await() {
        Workspace started = workspace;
        if (started == null) return;
        guarded(() -> {
            revision.useInputs();
            for (Results input : inputs) account.charge(input.account.charged());
            if (inputs.length > 0) launchRows(started);
            launch.noteIdle();
            if (launch.isWorthWaitingFor(started.kernel())) finish(started);
        });
    }

    private void finish(Workspace started) {
        ResultBatch evaluated = started.evaluate(launch.firstRow());
        // A batch that only gave the builder a sample stays the JVM's, so HotSpot keeps its compiled loop.
        // One that was launched is kept, since its first row on the JVM may clear the way for the rest.
        boolean wasSample = started.kernel().isWaiting() && evaluated.countBailed(launch.firstRow()) == 0;
        if (!wasSample) launch.noteTime();
        launch.end();
        if (wasSample) return;
        keep(started.kernel(), evaluated);
        account.computed(evaluated.rowCount() - launch.firstRow());
    }

    /** Between rows on the JVM: takes up a kernel that has ended, or has become available, for the rows from the next on. */
    void catchUp(int nextRow) {
        if (values != null || columns == null || guard.objection().isPresent()) return;
        if (launch.isRunning()) {
            guarded(() -> {
                Workspace started = Objects.requireNonNull(workspace);
                if (!started.kernel().isDone()) return;
                launch.noteTime();
                // The caller may ask again for the row in hand, and must get the same answer.
                withhold(nextRow - 1);
                if (launch.isReachedSoon(nextRow)) finish(started);
            });
        } else if (launch.isTimeToRetry() && !revision.hasAdvancedInBatch() && tier.wantsKernel()) {
            startLate(nextRow);
        }
    }

    private void startLate(int nextRow) {
        launch.noteTry();
        if (nextRow >= Objects.requireNonNull(columns).rowCount()) return;
        for (Results input : inputs) {
            input.review(nextRow - 1);
            if (input.values == null && input.columns != null && !input.revision.hasAdvancedInBatch())
                input.startLate(nextRow);
        }
        start(nextRow, 0);
        await();
    }

    private void keep(BatchKernel kernel, ResultBatch evaluated) {
        values = evaluated;
        effects.use(kernel.journals());
        readsState = kernel.readsState();
        for (Results input : inputs) readsState |= input.readsState;
        if (kernel.takeRefreshed()) {
            guard.sawNewerState();
            reviewedAt++;
        }
    }

    /**
     * The status of a row whose turn has come; rows go in order. Unless it is {@link Statuses#finished}, the caller runs
     * the function itself, and tells the guard. The row is counted, once however often it is taken.
     */
    public byte take(int row) {
        if (starved && guard.isOwnThread()) review(row);
        byte status = values == null || row < launch.firstRow() || row == withheldRow || !guard.isOwnThread()
                ? Statuses.SKIPPED
                : check(row);
        if (effects.mayConcern() && Statuses.finished(status) && !applyEffects(row)) status = Statuses.SKIPPED;
        if (Statuses.finished(status)) {
            countKernelRow(row);
        } else if (plain.moveTo(row)) {
            account.countJvmRow();
        }
        return status;
    }

    /** The same object for every batch. */
    public PlainColumn plain() {
        return plain;
    }

    /**
     * Comes right after a finished row was taken. Unless rows must be checked one by one, it opens the {@link #plain} column.
     *
     * @param labelOfRowZero the caller's name for that row, which no row of another batch has; later rows count up from it
     */
    public boolean openPlain(long labelOfRowZero) {
        if (values == null || reviewedAt != guard.epoch() || effects.mayConcern() || !last()) return false;
        if (values.type() == ColumnType.BINARY && !lend()) return false;
        plain.open(values, labelOfRowZero, Math.max(launch.firstRow(), withheldRow + 1));
        return true;
    }

    /**
     * Before any row of a boolean function is taken: takes those whose result is null or this value, and returns the others. It is
     * empty if few would go, or if a result might yet be taken back, as when user code changes what the kernel read.
     *
     * @param userCode whether the function is that, when the caller runs it
     * @param otherUserCode whether the caller may run any other during the batch
     */
    public Optional<int[]> drop(boolean value, boolean userCode, boolean otherUserCode) {
        if (values == null
                || reviewedAt != guard.epoch()
                || effects.mayConcern()
                || guard.objection().isPresent()) return Optional.empty();
        if (readsState && (isWatched() || otherUserCode || (userCode && !values.areAllFinished())))
            return Optional.empty();
        int[] kept = values.rowsWithout(value);
        if (!Policy.areWorthDropping(kept.length, values.rowCount())) return Optional.empty();
        plain.countMany(values.rowCount() - kept.length, -1);
        return Optional.of(kept);
    }

    private boolean applyEffects(int row) {
        try {
            if (effects.apply(Objects.requireNonNull(workspace).kernel(), values(), row, isWatched())) return true;
            if (!effects.areInTheWay()) return false;
            drop();
            tier.standAside(Reason.of(EngineReason.EFFECTS_COULD_SHOW));
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            fail(e);
        }
        return false;
    }

    private boolean isWatched() {
        return amongUnknownCode || guard.hasUnknownConsumer();
    }

    /** Has these results reviewed as after user code, and those of no other function. */
    public void reviewAgain() {
        reviewedAt = -1;
        plain.close();
    }

    /** Counts, in place of {@link #take}, a row whose value came from a kernel that this function is part of. */
    public void countElsewhere(int row) {
        countKernelRow(row);
    }

    /** The same for several rows, none of which has been counted. */
    public void countElsewhere(long rows, int lastRow) {
        plain.countMany(rows, lastRow);
    }

    /** Whether a kernel has had its try at the row, or at its batch, and no better one is on its way. */
    public boolean hasTried(int row) {
        if (values == null) return revision.hasAdvancedInBatch();
        RowStatus status = values.status(row);
        return status != RowStatus.SKIPPED
                && !(status == RowStatus.COLD
                        && Objects.requireNonNull(workspace).kernel().mayImprove());
    }

    /** Grows whenever results are taken back. */
    public long revision() {
        return revision.number();
    }

    /** Leaves a row to the JVM, whatever the kernel made of it. */
    public void withhold(int row) {
        withheldRow = row;
        plain.close();
    }

    /** A row's status with no check, for making the arguments of a function that has this one as an input. */
    public byte peek(int row) {
        return values == null ? Statuses.SKIPPED : values.statusCode(row);
    }

    /** Where a finished row's value is, until the next row is taken. */
    public ResultBatch values() {
        return Objects.requireNonNull(values);
    }

    /** Whether a binary value may be used in place until the batch ends. If not, it must be copied. */
    public boolean lend() {
        return lent.lend();
    }

    /** Whether a result stays right until the guard hears of user code. */
    public boolean last() {
        return !(readsState && isWatched());
    }

    boolean isEmpty() {
        return values == null;
    }

    private byte check(int row) {
        if (reviewedAt == guard.epoch() && !last() && !isUndisturbedTimed()) guard.ranUserCode();
        if (reviewedAt != guard.epoch()) review(row);
        return peek(row);
    }

    private boolean isUndisturbedTimed() {
        checkTimer.begin();
        boolean undisturbed = isUndisturbed();
        checkTimer.end();
        return undisturbed;
    }

    private boolean isUndisturbed() {
        for (Results input : inputs) {
            if (!input.isUndisturbed()) return false;
        }
        // Nobody watches the state of an input that has stood aside.
        if (values != null && revision.haveInputsAdvanced()) return false;
        try {
            return values == null || Objects.requireNonNull(workspace).kernel().isUndisturbed();
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            fail(e);
            return false;
        }
    }

    /** The caller never takes an input's row that a kernel used. */
    private void countKernelRow(int row) {
        if (!plain.count(row)) return;
        for (Results input : inputs) {
            if (Statuses.finished(input.peek(row))) input.countKernelRow(row);
        }
    }

    private void review(int row) {
        if ((values == null && !starved) || reviewedAt == guard.epoch()) return;
        Optional<Reason> objection = guard.objection();
        if (objection.isPresent()) {
            drop();
            tier.standAside(objection.get());
            return;
        }
        reviewedAt = guard.epoch();
        for (Results input : inputs) input.review(row);
        guarded(() -> {
            Workspace used = Objects.requireNonNull(workspace);
            if (starved && !revision.haveInputsAdvanced()) return;
            long start = System.nanoTime();
            Verdict verdict = used.kernel().review(row, allowanceAt(row));
            if (verdict == Verdict.KEEP && !revision.haveInputsAdvanced()) return;
            boolean wasStarved = starved;
            takeBack();
            revision.useInputs();
            if (verdict == Verdict.DISCARD) {
                return;
            } else if (inputs.length == 0 && !used.isSharing()) {
                keep(used.kernel(), used.evaluateAgain(row));
            } else if (wasStarved) {
                launch.beginAt(Math.max(launch.firstRow(), row + 1));
                launchRows(used);
                if (launch.isRunning()) finish(used);
            } else if (used.fill(Objects.requireNonNull(columns), row + 1)) {
                // The caller may already hold this row's input value, and it need not be the one computed now.
                keep(used.kernel(), used.evaluate(row + 1));
            } else {
                starved = true;
            }
            lastRecomputeTime = System.nanoTime() - start;
        });
    }

    private Allowance allowanceAt(int row) {
        double jvmRow = state.jvmRow();
        return new Allowance(
                Policy.recomputes(state.isEager(), plain.taken(), jvmRow, lastRecomputeTime),
                Policy.reads(
                        state.isEager(), row, Objects.requireNonNull(columns).rowCount(), jvmRow));
    }

    private void takeBack() {
        plain.close();
        settle();
        lent.keep(values);
        values = null;
        starved = false;
        revision.advance();
    }

    private void guarded(Runnable work) {
        long start = System.nanoTime();
        try {
            // Any of this work may read the live objects, or use the batch's memory again.
            guard.beforeUserCode();
            work.run();
        } catch (Exception | LinkageError | AssertionError | VirtualMachineError e) {
            fail(e);
        }
        account.charge(System.nanoTime() - start);
    }

    private void fail(Throwable cause) {
        drop();
        tier.fail(cause);
    }

    /** Comes before the workspace is released in the middle of a batch. */
    void drop() {
        takeBack();
        readsState = false;
        workspace = null;
        launch.end();
    }

    /** The caller got to the end before the kernel did. */
    void abandon() {
        if (!launch.isRunning()) return;
        launch.noteTime();
        try {
            Objects.requireNonNull(workspace).kernel().abandon();
        } catch (DeviceException e) {
            tier.release();
        }
    }

    /** Applies the effects that are still owed. */
    void settle() {
        guard.beforeUserCode();
        effects.use(null);
    }

    void clear() {
        plain.endBatch();
        revision.beginBatch();
        launch.beginAt(0);
        lent.endBatch();
        withheldRow = -1;
        columns = null;
        workspace = null;
        launch.end();
        starved = false;
        values = null;
    }
}
