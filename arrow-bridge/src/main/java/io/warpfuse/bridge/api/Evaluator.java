package io.warpfuse.bridge.api;

import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.bridge.state.Guard;
import io.warpfuse.bridge.tier.FunctionState;
import io.warpfuse.bridge.tier.JvmTimer;
import io.warpfuse.compiler.reason.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes one function ahead of the JVM, for one task: columns in, and results out for the rows that a kernel finished.
 * The others are the caller's to run. A batch goes like this:
 *
 * <pre>{@code
 * if (evaluator.wantsKernel()) evaluator.start(columns, 0).await();
 * for (int row = 0; row < rows; row++) {
 *     if (Statuses.finished(evaluator.results().take(row))) use(evaluator.results().values(), row);
 *     else runOnJvm(row); // between guard.beforeUserCode() and guard.ranUserCode()
 * }
 * evaluator.endBatch();
 * }</pre>
 */
public final class Evaluator implements AutoCloseable {
    private final FunctionState state;
    private final TaskTier tier;
    private final Account account;
    private final Results results;
    private final @Nullable JvmTimer timer;

    /** @param inputs those whose results are among its columns. They start before it, whether they want to or not. */
    public Evaluator(FunctionSpec function, FunctionState state, List<Evaluator> inputs, Guard guard, Host host) {
        Results[] earlier = inputs.stream().map(Evaluator::results).toArray(Results[]::new);
        this.state = state;
        tier = new TaskTier(function, state, host);
        account = new Account(state, host);
        results = new Results(guard, state, tier, account, function.amongUnknownCode(), earlier);
        timer = state.isEager() ? null : new JvmTimer(state, function.briefTasks());
    }

    /** Whether the next batch should be started. */
    public boolean wantsKernel() {
        return tier.wantsKernel();
    }

    /** Whether a batch that is started would probably be launched: its kernel is ready, and no dictionary's results serve. */
    public boolean launches() {
        return !tier.isWaiting() && !tier.isSharing();
    }

    /** The recent wait for its launches, for a row; 0 if that is not known, or may include a wait for a build. */
    public double kernelRow() {
        return state.isEager() ? 0 : state.kernelRow();
    }

    /**
     * Launches the live batch, if there is a kernel for it.
     *
     * @param copyTime the nanoseconds that making the batch took, which count against the kernel
     */
    public Results start(Columns columns, long copyTime) {
        offer(columns);
        if (columns.rowCount() > 0) results.start(0, copyTime);
        return results;
    }

    /** Names the live batch without starting it. A slow function may then move to its kernel in the middle of it. */
    public void offer(Columns columns) {
        results.offer(columns);
    }

    /**
     * Comes before some of the rows that the caller runs, and returns after how many more it should come again. The caller
     * then times this row, if there is a {@link #timer}.
     */
    public int checkpoint(int row) {
        int lag = results.launch().lag();
        if (timer == null && lag == 0) return Policy.ROWS_FOR_A_SAMPLE;
        int stride = timer == null ? lag : timer.next();
        if (stride < Policy.ROWS_FOR_A_SAMPLE || results.isRunning()) results.catchUp(row + 1);
        return stride;
    }

    /**
     * For tests, in place of the clock: an eager function acts as a slow one whose checkpoints are this few rows apart. Its
     * kernel seems to run until the next, and a batch that was only offered starts there.
     */
    public void lag(int rows) {
        results.launch().lag(rows);
    }

    /** The same object for every batch. One that was not started has no finished row. */
    public Results results() {
        return results;
    }

    /** Null if the live batch's rows on the JVM need not be timed. Those that a kernel leaves over are not typical. */
    public @Nullable JvmTimer timer() {
        return results.isEmpty() ? timer : null;
    }

    /** Counts against the kernel the nanoseconds that copying its results out took. */
    public void charge(long copyTime) {
        account.charge(copyTime);
    }

    /** Its columns may now change, and its results are gone. */
    public void endBatch() {
        if (timer != null) timer.next();
        results.settle();
        results.abandon();
        account.endBatch(results.plain().taken(), tier.isBuilding());
        results.clear();
    }

    /** Leaves the rest of the task to the JVM. Other tasks are not put off. */
    public void standAside(Reason reason) {
        results.drop();
        tier.standAside(reason);
    }

    /** Of the batches that have ended. Bail-outs are known once it is closed. */
    public Summary summary() {
        return account.summarize(tier.reason(), tier.bailOuts());
    }

    @Override
    public void close() {
        endBatch();
        tier.release();
        results.close();
        if (timer != null) timer.endTask();
    }
}
