package io.warpfuse.bridge.tier;

import io.warpfuse.bridge.column.ArgumentBatch;
import io.warpfuse.bridge.column.ResultBatch;
import io.warpfuse.bridge.policy.Allowance;
import io.warpfuse.bridge.state.Effects;
import io.warpfuse.bridge.state.Journals;
import io.warpfuse.bridge.state.Verdict;
import io.warpfuse.compiler.api.Snapshot;
import io.warpfuse.compiler.reason.Reason;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One task's use of one function's kernels. It checks its results only when it is asked to, and after any exception it
 * can only be closed: an {@code UnsupportedCodeException} says why the task should go on on the JVM.
 */
public interface BatchKernel extends AutoCloseable {
    /** Computes the rows from {@code firstRow} on that are pending. One that is not finished then is the JVM's. */
    void evaluate(ArgumentBatch arguments, ResultBatch results, int firstRow);

    /**
     * Begins a batch, and launches it if there is a kernel. The batches must be left alone until {@code evaluate} with the
     * same arguments, {@code abandon} or {@code close}. The results are those of the objects as they are now.
     */
    void start(ArgumentBatch arguments, ResultBatch results, int firstRow);

    /** Whether what was started has ended, or there was no kernel to start. */
    boolean isDone();

    /** Launches more of what was started, if the device is ready for it. It does not wait. */
    default void keepBusy() {}

    /** Ends what was started, with no results. */
    void abandon();

    /** Whether it is of no use until a build in the background ends, so that arguments would be wasted. */
    boolean isWaiting();

    /** Whether there is a kernel that finishes most rows. Only then may one batch's results serve others. */
    default boolean isReady() {
        return false;
    }

    /** Begins a batch whose rows take the results that were evaluated last, and returns whether those still stand. */
    default boolean resume(int rows) {
        return false;
    }

    /**
     * Hears of the rows of such a batch that bailed out, and returns whether a newer kernel might finish them.
     *
     * @param entryOf for one of the rows, its place among the arguments
     */
    default boolean learnFrom(ResultBatch rows, ArgumentBatch arguments, IntUnaryOperator entryOf) {
        return false;
    }

    /** Whether rows are being profiled or built in the background right now. */
    default boolean isBuilding() {
        return false;
    }

    /** Whether a build in the background may yet take in rows that are cold now. */
    default boolean mayImprove() {
        return false;
    }

    /**
     * Asked when user code has run since the last {@code evaluate} or {@code review}.
     *
     * @param row the next whose result is wanted
     */
    Verdict review(int row, Allowance allowed);

    /** What it has read of the JVM's objects, if anything. */
    default @Nullable Snapshot snapshot() {
        return null;
    }

    /** Those of the rows that were evaluated last, or null if none can have effects. */
    default @Nullable Journals journals() {
        return null;
    }

    /** Applies the effects of a finished row that has some, at its turn. */
    default Effects.Turn applyEffects(Effects effects, ResultBatch results, int row, boolean watched) {
        return Effects.Turn.REFUSED;
    }

    /** Whether its results rest on anything that other code could change. */
    boolean readsState();

    /** Whether what it read is as it was. If not, {@link #review} must follow. It is cheap enough for each row. */
    boolean isUndisturbed();

    /** Whether it has read the JVM's objects anew since this was last asked. */
    boolean takeRefreshed();

    /** What building has cost since this was last asked. */
    BuildCosts takeBuildCosts();

    /** Why rows have bailed out, and how many. Those put down to a call path are estimates. */
    Map<Reason, Long> bailOuts();

    @Override
    void close();
}
