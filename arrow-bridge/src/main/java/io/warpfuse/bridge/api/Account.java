package io.warpfuse.bridge.api;

import io.warpfuse.bridge.tier.FunctionState;
import io.warpfuse.compiler.reason.Reason;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** One function's rows and times in one task, on their way to the host and to the function's state. */
final class Account {
    private final FunctionState state;
    private final Host host;
    private boolean hasComputed;
    private long taskKernelRows;
    private long taskJvmRows;
    private OptionalLong taskSaved = OptionalLong.empty();
    private int computedRows;
    private long nanoseconds;
    private long jvmRows;

    Account(FunctionState state, Host host) {
        this.state = state;
        this.host = host;
    }

    void countJvmRow() {
        jvmRows++;
    }

    /** A kernel has had a try at this many rows of the live batch. */
    void computed(int rows) {
        computedRows = rows;
    }

    /** Time that the live batch would not have taken on the JVM. */
    void charge(long more) {
        nanoseconds += more;
    }

    long charged() {
        return nanoseconds;
    }

    /** @param improving whether a better kernel may be on its way, so that a loss says little */
    void endBatch(long kernelRows, boolean improving) {
        host.count(Measure.KERNEL_ROWS, kernelRows);
        host.count(Measure.JVM_ROWS, jvmRows);
        if (computedRows > 0) {
            // In full: only the decision forgives a first batch.
            if (state.jvmRow() > 0)
                taskSaved =
                        OptionalLong.of(taskSaved.orElse(0) + (long) state.gain(nanoseconds, computedRows, kernelRows));
            long charge = hasComputed ? nanoseconds : state.chargeForFirstBatch(nanoseconds);
            if (!improving || state.gain(charge, computedRows, kernelRows) > 0)
                state.timedKernel(charge, computedRows, kernelRows);
            if (kernelRows > 0 && taskKernelRows == 0 && taskJvmRows > 0 && state.noteMove()) host.rowsMoved();
            hasComputed = true;
        }
        taskKernelRows += kernelRows;
        taskJvmRows += jvmRows;
        computedRows = 0;
        nanoseconds = 0;
        jvmRows = 0;
    }

    Summary summarize(Optional<Reason> reason, Map<Reason, Long> bailOuts) {
        Optional<Reason> refusal = state.refusal();
        return new Summary(
                taskKernelRows, taskJvmRows, taskSaved, reason.or(() -> refusal), refusal.isPresent(), bailOuts);
    }
}
