package io.warpfuse.bridge.tier;

import static io.warpfuse.bridge.tier.RunLog.LOG;

import io.warpfuse.bridge.launch.RowSizes;
import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.compiler.api.CompiledProgram;
import io.warpfuse.compiler.api.Observation;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.compiler.reason.RowReason;
import io.warpfuse.compiler.reason.UnsupportedCodeException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What earlier batches of any task have taught about one code's kernels, so that a new task need not relearn it. */
final class Experience {

    private final RowSizes sizes = new RowSizes();
    private final RunLog log = new RunLog();
    private volatile Map<Reason, Double> coldShares = Map.of(Reason.of(RowReason.BAILS_OUT), 1.0);
    private volatile @Nullable Reason distrust;
    private volatile int blockedGeneration;
    private long coldRows;
    private long coldRowsAtLastLook;
    private int looksInVain;

    RowSizes sizes() {
        return sizes;
    }

    /** Counts cold rows, and says when enough have passed to look at some. Each look makes the next wait longer. */
    synchronized boolean isTimeToLook(int moreColdRows) {
        coldRows += moreColdRows;
        if (!Policy.areWorthALook(coldRows, coldRowsAtLastLook)) return false;
        coldRowsAtLastLook = coldRows;
        return true;
    }

    synchronized long coldRows() {
        return coldRows;
    }

    /** Counts a sample that was not worth a kernel. */
    synchronized boolean hasLookedInVainEnough() {
        return Policy.isOutOfSamples(++looksInVain);
    }

    void saw(Observation seen) {
        if (seen.obstacles().isEmpty()) return;
        Map<Reason, Double> shares = new LinkedHashMap<>();
        for (Reason obstacle : seen.obstacles()) {
            shares.merge(obstacle, 1.0 / seen.obstacles().size(), Double::sum);
        }
        coldShares = shares;
    }

    /** Hears that a look at a program's cold rows found most of them blocked, and nothing to add to it. */
    void noteOnlyBlocked(CompiledProgram program) {
        blockedGeneration = program.generation();
    }

    /** Each task's copy of the function then probably has a first use to get past, and no task need wait for another look. */
    boolean wasOnlyBlocked(CompiledProgram program) {
        return blockedGeneration == program.generation();
    }

    /** Why cold rows stop, by the last sample that had any that did. A kernel itself does not say. */
    Map<Reason, Double> coldShares() {
        return coldShares;
    }

    /** The commonest of those reasons. */
    Reason obstacle() {
        return Collections.max(coldShares.entrySet(), Map.Entry.comparingByValue())
                .getKey();
    }

    void logObstacle(String udfName, Reason reason) {
        if (log.isNews(reason)) LOG.info("Some rows of UDF {} go to the JVM because {}", udfName, reason);
    }

    /** Ends the use of this function's kernels in every task, for good. */
    void distrust(Reason reason) {
        distrust = reason;
    }

    void requireTrust() {
        Reason reason = distrust;
        if (reason != null) throw new UnsupportedCodeException(reason);
    }
}
