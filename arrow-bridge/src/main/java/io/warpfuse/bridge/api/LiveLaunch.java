package io.warpfuse.bridge.api;

import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.bridge.tier.BatchKernel;
import io.warpfuse.bridge.tier.FunctionState;

/** Which rows of the live batch a kernel has, whether it is still at work, and whether the caller works beside it. */
final class LiveLaunch {
    private final FunctionState state;
    private boolean mayOverlap = true;
    /** See {@link Evaluator#lag}. */
    private int lag;

    private int firstRow;
    private int rowCount;
    private boolean running;
    /** When the caller had read ahead, and had nothing left to do but wait or run rows; 0 if that is not being timed. */
    private long idleSince;

    private long triedAt;

    LiveLaunch(FunctionState state) {
        this.state = state;
    }

    /** For a function that takes or gives another's results, which could not wait that long. */
    void neverOverlap() {
        mayOverlap = false;
    }

    int lag() {
        return lag;
    }

    void lag(int rows) {
        lag = rows;
    }

    /** The rows before it were left to the JVM. */
    int firstRow() {
        return firstRow;
    }

    void beginAt(int row) {
        firstRow = row;
    }

    /** Returns false if no row is left for the kernel. */
    boolean start(Workspace workspace, Columns batch) {
        rowCount = batch.rowCount();
        if (isAlongside()) firstRow += ownRows(rowCount - firstRow);
        running = firstRow < rowCount && workspace.fill(batch, firstRow);
        if (running) workspace.start(firstRow);
        return running;
    }

    private boolean isAlongside() {
        return mayOverlap
                && (lag > 0 || (!state.isEager() && Policy.worksAlongside(state.jvmRow(), state.kernelRow())));
    }

    private int ownRows(int rows) {
        return lag > 0 ? lag / 2 : (int) (rows * Policy.jvmShare(state.jvmRow(), state.kernelRow()));
    }

    boolean isRunning() {
        return running;
    }

    void noteIdle() {
        if (running) idleSince = System.nanoTime();
    }

    /** Whether to take the results before any row is read, and not to run rows until they come. */
    boolean isWorthWaitingFor(BatchKernel kernel) {
        return running && (!isAlongside() || (lag == 0 && kernel.isDone()));
    }

    /** Whether the caller will be at the kernel's rows before its next checkpoint. */
    boolean isReachedSoon(int nextRow) {
        return nextRow + Policy.stride(state.jvmRow()) > firstRow;
    }

    /** Comes when the kernel is first seen to be done, or is given up. */
    void noteTime() {
        if (idleSince != 0) state.timedLaunch(System.nanoTime() - idleSince, rowCount - firstRow);
        idleSince = 0;
    }

    void end() {
        running = false;
        idleSince = 0;
    }

    /** Whether to look again for a kernel for a batch that has none. */
    boolean isTimeToRetry() {
        return lag > 0 || Policy.isTimeToRetry(System.nanoTime() - triedAt);
    }

    void noteTry() {
        triedAt = System.nanoTime();
    }
}
