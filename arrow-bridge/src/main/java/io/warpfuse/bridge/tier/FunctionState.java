package io.warpfuse.bridge.tier;

import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.bridge.policy.Timings;
import io.warpfuse.bridge.reason.EngineReason;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.compiler.toolchain.CompileThread;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The tier of one function, and the evidence for it. All tasks share it, and it holds none of their objects. Times are
 * one core's nanoseconds.
 */
public final class FunctionState {
    private static final Reason TOO_CHEAP = Reason.of(EngineReason.TOO_CHEAP);
    private static final Reason NO_FASTER = Reason.of(EngineReason.NO_FASTER);

    private final boolean eager;
    private final double overhead;
    private final double allowance;
    private final LongSupplier clock;
    private final RunLog log = new RunLog();
    private final double[] recent = new double[Policy.RECENT_TIMINGS];
    private int looseSamples;
    private double looseNanoseconds;
    private long looseRows;
    private double kernelRow;
    private long timingCount;
    private long firstTimedAt;
    private double jvmRow;
    private double jvmTotal;
    private double balance;
    private double lostAgainst;
    private int firstBatchesToForgive;
    private boolean hasServed;
    private boolean hasMoved;
    private boolean hasRecalled;
    private volatile boolean builtBefore;
    private @Nullable CompletableFuture<Void> preparation;
    private Optional<Reason> declined = Optional.empty();

    /**
     * @param eager whether every task wants a kernel and waits for it, whatever that costs
     * @param overhead what the caller's way of batching adds to a row, even where no kernel runs
     */
    public FunctionState(boolean eager, double overhead, int cores, LongSupplier clock) {
        this.eager = eager;
        this.overhead = overhead;
        this.allowance = Policy.allowance(cores);
        this.clock = clock;
        firstBatchesToForgive = Policy.forgivenFirstBatches(cores);
    }

    public boolean isEager() {
        return eager;
    }

    public RunLog log() {
        return log;
    }

    public synchronized Tier tier() {
        if (refusal().isPresent()) return Tier.REFUSED;
        if (!eager && !(builtBefore ? Policy.isCostly(timings()) : Policy.isWorthABuild(timings()))) return Tier.ON_JVM;
        return hasServed ? Tier.IN_KERNEL : Tier.BUILDING;
    }

    /** Why it is {@link Tier#REFUSED}, while it is. */
    public synchronized Optional<Reason> refusal() {
        if (eager || declined.isPresent()) return declined;
        Timings timings = timings();
        if (Policy.isCheapForGood(timings)) return Optional.of(TOO_CHEAP);
        return Policy.hasLost(timings) ? Optional.of(NO_FASTER) : Optional.empty();
    }

    private synchronized Timings timings() {
        return new Timings(timingCount, clock.getAsLong() - firstTimedAt, jvmRow, jvmTotal, overhead, lostAgainst);
    }

    public synchronized void timedJvm(double forARow, long rows) {
        if (timingCount == 0) firstTimedAt = clock.getAsLong();
        recent[(int) (timingCount++ % recent.length)] = forARow;
        double[] sorted = Arrays.copyOf(recent, (int) Math.min(timingCount, recent.length));
        Arrays.sort(sorted);
        jvmRow = sorted[sorted.length / 2];
        jvmTotal += jvmRow * rows;
    }

    /** For a function that the JVM never runs whole: its rows cost there what those of its parts do together. */
    public void timedInParts(List<FunctionState> parts) {
        List<Timings> all = parts.stream().map(FunctionState::timings).toList();
        synchronized (this) {
            timingCount = all.stream().mapToLong(Timings::count).max().orElse(0);
            firstTimedAt = clock.getAsLong()
                    - all.stream()
                            .filter(part -> part.count() > 0)
                            .mapToLong(Timings::age)
                            .max()
                            .orElse(0);
            jvmRow = all.stream().mapToDouble(Timings::jvmRow).sum();
            jvmTotal = all.stream().mapToDouble(Timings::jvmTotal).sum();
        }
    }

    /** Takes a brief task's samples, which may be too few for a timing until others have added theirs. */
    synchronized void sampledJvm(int samples, double nanoseconds, long rows) {
        looseRows += rows;
        looseSamples += samples;
        looseNanoseconds += nanoseconds;
        if (!Policy.makeATiming(looseSamples, looseNanoseconds, true)) return;
        timedJvm(looseNanoseconds / looseRows, looseRows);
        looseRows = 0;
        looseSamples = 0;
        looseNanoseconds = 0;
    }

    /** @param taken the rows of the batch whose values came from the kernel */
    public synchronized void timedKernel(long nanoseconds, int rows, long taken) {
        double gain = gain(nanoseconds, rows, taken);
        hasServed |= taken > 0;
        balance = Math.min(allowance, balance + gain);
        if (balance < -allowance) {
            lostAgainst = jvmRow;
            balance = 0;
        }
    }

    /** How much of the time of a task's first batch counts against the kernel. */
    public synchronized long chargeForFirstBatch(long nanoseconds) {
        if (firstBatchesToForgive == 0) return nanoseconds;
        firstBatchesToForgive--;
        return Policy.chargeForFirstBatch(nanoseconds);
    }

    /** What such a batch saves. It means something only once a {@link #jvmRow} is known. */
    public double gain(long nanoseconds, int rows, long taken) {
        return Policy.gain(timings(), nanoseconds, rows, taken);
    }

    /** What a row has lately cost on the JVM, or 0. */
    public synchronized double jvmRow() {
        return jvmRow;
    }

    /** By the clock, what a launch takes beyond the time for reading ahead, for each row. It is 0 until one has been timed. */
    public synchronized double kernelRow() {
        return kernelRow;
    }

    public synchronized void timedLaunch(long nanoseconds, int rows) {
        double latest = (double) nanoseconds / rows;
        kernelRow = kernelRow == 0 ? latest : 0.75 * kernelRow + 0.25 * latest;
    }

    /** A task has given up. Unless the kernel is ahead of the JVM in others, the rest need not try. */
    public synchronized void decline(Reason reason) {
        if (!eager && balance <= 0) declined = Optional.of(reason);
    }

    /** Asks once, in the background, whether its kernel is in a cache, when that would end its wait. */
    public synchronized void recall(BooleanSupplier wasBuilt) {
        if (hasRecalled || !Policy.isCostly(timings())) return;
        hasRecalled = true;
        var unused = CompletableFuture.runAsync(
                () -> builtBefore = wasBuilt.getAsBoolean(), CompileThread::executeWithCallersLoader);
    }

    /** A task that began on the JVM has read results from the kernel. Returns whether it is the first. */
    public synchronized boolean noteMove() {
        boolean first = !eager && !hasMoved;
        hasMoved = true;
        return first;
    }

    /**
     * Whether the work is over, which the first caller starts in the background. If it fails, so will the task that
     * does it again, and that one reports it.
     */
    public synchronized boolean isPrepared(Runnable work) {
        if (preparation == null) {
            // A failure is dropped, since its stack trace would hold the user's classes.
            preparation = CompletableFuture.runAsync(work, CompileThread::executeWithCallersLoader)
                    .exceptionally(failure -> null);
        }
        return preparation.isDone();
    }
}
