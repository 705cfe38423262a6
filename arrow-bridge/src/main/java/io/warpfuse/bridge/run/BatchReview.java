package io.warpfuse.bridge.run;

import io.warpfuse.bridge.run.BatchEvaluator.Verdict;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of one batch's results each time that the JVM has run user code, within a budget. */
final class BatchReview {
    private static final int MOST_RECOMPUTES = 8;
    private static final int MOST_REFILLS = 512;

    /** Field reads that checking for late writes may cost, for each row. */
    private static final long CHECK_BUDGET_FOR_A_ROW = 2000;

    private long checkBudget;
    private int recomputes;
    private int refills;
    private int reviews;
    private Optional<String> discarded = Optional.empty();

    BatchReview(int rowCount) {
        checkBudget = CHECK_BUDGET_FOR_A_ROW * rowCount;
    }

    /**
     * @param outputFull whether rows were left for lack of room; those that have been read make room for more
     * @param unblocked whether the JVM has cleared what stopped many rows; asked after 1, 2, 4 and so on of its rows
     */
    Verdict review(@Nullable BoundKernel kernel, boolean outputFull, BooleanSupplier unblocked) {
        boolean stale = false;
        if (kernel != null) {
            if (checkBudget < 0) {
                return discard(kernel, "checking what it reads after each row that bails out costs too much");
            }
            checkBudget -= kernel.checkCost();
            stale = kernel.dropImageIfStale();
        }
        if (!stale && outputFull && ++refills <= MOST_REFILLS) return Verdict.RECOMPUTE;
        if (!stale && !(Integer.bitCount(++reviews) == 1 && unblocked.getAsBoolean())) return Verdict.KEEP;
        return ++recomputes > MOST_RECOMPUTES
                ? discard(kernel, "it keeps changing the state that it reads")
                : Verdict.RECOMPUTE;
    }

    /** Why the results were discarded, if they were. */
    Optional<String> discarded() {
        return discarded;
    }

    private Verdict discard(@Nullable BoundKernel kernel, String reason) {
        if (kernel != null) kernel.dropImage();
        discarded = Optional.of(reason);
        return Verdict.DISCARD;
    }
}
