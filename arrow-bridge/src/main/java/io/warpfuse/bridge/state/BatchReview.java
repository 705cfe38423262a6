package io.warpfuse.bridge.state;

import io.warpfuse.bridge.policy.Allowance;
import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.bridge.reason.EngineReason;
import io.warpfuse.compiler.reason.Reason;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of one batch's results each time that the JVM has run user code, within a budget. */
public final class BatchReview {
    private static final int WINDOW_GROWTH = 4;

    private long spent;
    private int recomputes;
    private int refills;
    private int reviews;
    private int reviewsOfPass;
    private int lastRow;
    private long window = Integer.MAX_VALUE;
    private Optional<Reason> discarded = Optional.empty();

    /**
     * @param reading null if there is no kernel yet
     * @param row the next whose result is wanted
     * @param outputFull whether rows were left for lack of room; those that have been read make room for more
     * @param unblocked whether the JVM has cleared what stopped many rows
     */
    public Verdict review(
            @Nullable Reading reading, int row, Allowance allowed, boolean outputFull, BooleanSupplier unblocked) {
        long mostRecomputes = allowed.recomputes();
        if (reading != null) {
            if (spent > allowed.reads()) return discard(reading, EngineReason.COSTLY_CHECKS);
            if (reading.dropIfStale()) return recompute(reading, row, mostRecomputes);
            boolean costly = Policy.areFillsInTheWay(++reviewsOfPass, row - lastRow, spent, allowed.reads());
            if (recomputes < mostRecomputes && (reading.isWorthRenewing() || (costly && reading.hasFilledBlanks()))) {
                reading.drop();
                return recompute(reading, row, mostRecomputes);
            }
            spent += reading.checkCost();
        }
        if (row >= lastRow + window) {
            window *= WINDOW_GROWTH;
            lastRow = row;
            return Verdict.RECOMPUTE;
        }
        if (outputFull && Policy.mayRefill(++refills)) return Verdict.RECOMPUTE;
        if (!Policy.isWorthAnotherTry(++reviews) || !unblocked.getAsBoolean()) return Verdict.KEEP;
        return recompute(reading, row, mostRecomputes);
    }

    private Verdict recompute(@Nullable Reading reading, int row, long mostRecomputes) {
        if (++recomputes > mostRecomputes) return discard(reading, EngineReason.CHANGES_ITS_STATE);
        reviewsOfPass = 0;
        window = reading == null ? Integer.MAX_VALUE : Policy.window(recomputes, row - lastRow);
        lastRow = row;
        return Verdict.RECOMPUTE;
    }

    /** The rows from here on are left pending for now. The first of them is then the JVM's, which brings another review. */
    public int endRow(int rows) {
        return (int) Math.min(rows, lastRow + window);
    }

    /** Whether the rows that are to be computed can stand for the batch. */
    public boolean isFairSample() {
        return Policy.isFairSample((int) Math.min(window, Integer.MAX_VALUE));
    }

    /** Why the results were discarded, if they were. */
    public Optional<Reason> discarded() {
        return discarded;
    }

    private Verdict discard(@Nullable Reading reading, EngineReason code) {
        if (reading != null) reading.drop();
        discarded = Optional.of(Reason.of(code));
        return Verdict.DISCARD;
    }
}
