package io.warpfuse.bridge.policy;

import java.time.Duration;

/**
 * Every threshold that decides between the JVM and a kernel. It has no state and reads no clock. Times are one core's
 * nanoseconds, and the cost of a check is in field reads.
 */
public final class Policy {
    /** Data changes and GPUs come free, so what was learnt of a function is forgotten after this. */
    public static final Duration MEMORY = Duration.ofMinutes(10);

    public static final int REMEMBERED_FUNCTIONS = 4096;

    /** At least one row in this many is timed on the JVM. Prime, so that it does not fall in step with the data. */
    public static final int ROWS_FOR_A_SAMPLE = 127;

    /** A task's first rows can be slow for other reasons, and the next samples correct that. */
    public static final int FIRST_STRIDE = 31;

    /** The median of a few timings ignores a collector's pause, and soon forgets code that was not yet compiled. */
    public static final int RECENT_TIMINGS = 15;

    /** Sixteen tasks with this many rows at a time fill the largest GPU, since large kernels have few threads resident. */
    public static final int ENOUGH_ROWS = 4096;

    private static final long MILLISECOND = 1_000_000;

    /** Several times what reading a row takes. */
    private static final int SLOW_KERNEL_ROW = 1000;

    /** More rows than one in this many are too many to leave to the JVM without a look. */
    private static final int NOTABLE_SHARE = 30;

    /** Comparing a field of a large witness, which is seldom in the processor's cache. */
    private static final int READ = 4;

    private Policy() {}

    // Before a kernel.

    /** Some thousands of rows, which the JVM is done with before a kernel could start. */
    public static boolean isTiny(double inputBytes) {
        return inputBytes < 128 << 10;
    }

    /** How many rows one sample stands for. Slow ones are timed, and their tier looked at, every millisecond. */
    public static int stride(double jvmRow) {
        return (int) Math.max(1, Math.min(ROWS_FOR_A_SAMPLE, MILLISECOND / jvmRow));
    }

    /** The stride before a task has a sample of its own, given what other tasks have measured, or 0. */
    public static int firstStride(double jvmRow) {
        return jvmRow > 0 ? stride(jvmRow) : FIRST_STRIDE;
    }

    /** Whether a batch of such rows can take so long that a function should not wait for the next to change its tier. */
    public static boolean isSlow(double jvmRow) {
        return stride(jvmRow) < ROWS_FOR_A_SAMPLE;
    }

    /** Whether a slow function that is on the JVM should look for its kernel again. */
    public static boolean isTimeToRetry(long nanoseconds) {
        return nanoseconds >= 30 * MILLISECOND;
    }

    /** Whether samples, of rows that took so long in all, make a timing. A slow function's take fewer, and a task's last. */
    public static boolean makeATiming(int samples, double nanoseconds, boolean last) {
        return samples >= 8 && (last || samples >= 128 || nanoseconds >= 20 * MILLISECOND);
    }

    /** A build takes about a second and slows the tasks beside it, so a query that is over by then begins none. */
    public static boolean isWorthABuild(Timings timings) {
        return isCostly(timings) && timings.age() >= 1000 * MILLISECOND;
    }

    /** That is enough for a kernel that has been built before. */
    public static boolean isCostly(Timings timings) {
        return timings.count() >= 3 && timings.jvmTotal() >= 200 * MILLISECOND && !isCheap(timings);
    }

    public static boolean isCheapForGood(Timings timings) {
        return timings.count() >= RECENT_TIMINGS && isCheap(timings);
    }

    /** Such a row has nothing left to gain once it has been copied both ways. */
    private static boolean isCheap(Timings timings) {
        return timings.jvmRow() < 30 + timings.overhead();
    }

    /** Whether interpreted rows earn a first kernel. If effects stop most, the JVM may yet clear the way. */
    public static boolean isPromising(int tried, int finished, boolean metEffects) {
        return finished > 0 && !(metEffects && finished < tried / 4);
    }

    /** Every third sample that earns no kernel is a refusal. Other data may still do better. */
    public static boolean isOutOfSamples(int samplesInVain) {
        return samplesInVain % 3 == 0;
    }

    // With a kernel.

    /** Opening a stream, pinning memory and copying the image are paid once, and say little of the kernel. */
    public static long chargeForFirstBatch(long nanoseconds) {
        return Math.min(nanoseconds, 2 * MILLISECOND);
    }

    /** Those of the first tasks. What later ones pay to begin is not paid once. */
    public static int forgivenFirstBatches(int cores) {
        return 2 * cores;
    }

    /** What a batch saved, given the rows whose values were taken from the kernel. */
    public static double gain(Timings timings, long nanoseconds, int rows, long taken) {
        return taken * timings.jvmRow() - rows * timings.overhead() - nanoseconds;
    }

    /**
     * How far a kernel may fall behind the JVM, and how much it may save up against that. It is for each core, since
     * all tasks are slow together until the JVM has compiled our side of the work.
     */
    public static double allowance(int cores) {
        return 250.0 * MILLISECOND * cores;
    }

    /** A kernel that lost gets another try once rows cost twice as much. */
    public static boolean hasLost(Timings timings) {
        return timings.jvmRow() < 2 * timings.lostAgainst();
    }

    /**
     * Whether a task should run rows itself while its kernel works. That pays unless the kernel is much the faster.
     *
     * @param kernelRow how long the task would wait for a launch, for each row; 0 until that is known
     */
    public static boolean worksAlongside(double jvmRow, double kernelRow) {
        return isSlow(jvmRow) && (kernelRow == 0 || jvmRow < 4 * kernelRow);
    }

    /** The share of the rows that it then keeps, so that both end together. */
    public static double jvmShare(double jvmRow, double kernelRow) {
        return Math.min(0.8, kernelRow / (kernelRow + jvmRow));
    }

    /**
     * How many rows a batch should have, where the caller would read this many. A slow kernel takes about as long over few rows as
     * over many, so it gets a tenth of a second's worth at once, and no more than a second's if that fills the device.
     */
    public static int batchRows(int planned, double kernelRow) {
        if (kernelRow < SLOW_KERNEL_ROW) return planned;
        double least = 100 * MILLISECOND / kernelRow;
        return (int) Math.min(Math.max(planned, least), Math.max(ENOUGH_ROWS, 10 * least));
    }

    /** Several times what sorting the rows would have taken. */
    public static boolean isLongWait(long nanoseconds, int rows) {
        return nanoseconds > 50L * rows;
    }

    /** Each task's first batch is slow for other reasons. */
    public static boolean areEnoughLongWaits(int batches, int tasks) {
        return batches > tasks + 1;
    }

    public static boolean isPoorBatch(int bailed, int rows) {
        return bailed > rows / 4 * 3;
    }

    public static boolean endKernel(int poorBatchesRunning) {
        return poorBatchesRunning >= 4;
    }

    /**
     * Whether a kernel of several functions leaves so many rows that each should have its own, and lose only those that
     * it bails out on itself. The first few may be first uses.
     */
    public static boolean areBetterApart(long lostRows, long rows) {
        return lostRows >= 16 && areMany(lostRows, rows);
    }

    /** Whether so many rows lacked heap or stack that all should get more. */
    public static boolean isCommon(int some, int rows) {
        return some > rows / 100;
    }

    /** The rows that a filter keeps then cost an extra load for each column. */
    public static boolean areWorthDropping(int keptRows, int rows) {
        return keptRows <= rows / 2;
    }

    /** How many batches go by rows, when a dictionary's results have been of no use so many times running. */
    public static int batchesByRows(int setbacks) {
        return (1 << Math.min(setbacks - 1, 20)) - 1;
    }

    // After bail-outs.

    public static boolean mayRebuild(int generation) {
        return generation < 16;
    }

    public static boolean areMany(long some, long all) {
        return some > all / NOTABLE_SHARE;
    }

    /** What has been in vain is tried again at the 1st, 2nd, 4th and so on of its chances. */
    public static boolean isWorthAnotherTry(int chance) {
        return Integer.bitCount(chance) == 1;
    }

    /** Rare cold rows are interpreted once there have been some, and again when there have been four times as many. */
    public static boolean areWorthALook(long coldRows, long atLastLook) {
        return coldRows >= Math.max(256, 4 * atLastLook);
    }

    /** About a second. No task waits longer for the sake of rare rows, which the JVM would be done with sooner. */
    public static boolean isQuickToBuild(int sourceCharacters) {
        return sourceCharacters < 64 << 10;
    }

    /**
     * @param weight how many light rows one of them is as costly as
     * @param checkCost what follows each
     */
    public static boolean areWorthABackgroundBuild(long rareColdRows, long weight, long checkCost) {
        return rareColdRows * (weight + checkCost / 256) >= 16_000;
    }

    // Checking what a kernel read.

    /** Some tens of microseconds. */
    public static boolean canCheckEachRow(long cost) {
        return cost <= 10_000;
    }

    /** Before a row adds to a memo: about a microsecond. */
    public static boolean canCheckEachEntry(long cost) {
        return cost <= 256;
    }

    /** For other threads' writes. Any batch can afford a small check, and beyond that each row earns one read. */
    public static boolean canCheckBatch(long cost, long rowsSinceLastCheck) {
        return cost <= 4096 + rowsSinceLastCheck;
    }

    /** In the middle of a batch, whatever its rows gain. */
    public static long mostReads(int rows) {
        return 2000L * rows;
    }

    /**
     * What checks after user code may have cost by a row: about half of what the JVM would have taken so far, and a little on
     * credit. A batch that cannot pay is then given up early.
     */
    public static long reads(boolean eager, int row, int rows, double jvmRow) {
        long earned = (long) ((row + rows / 8.0) * jvmRow / (2 * READ));
        return eager ? mostReads(rows) : Math.min(mostReads(rows), earned);
    }

    /**
     * Whether lazy fields that have been filled are worth a new image in the middle of a batch. Each row that read one as blank
     * goes to the JVM, and costs a check.
     */
    public static boolean areFillsInTheWay(int checks, int rowsSinceImage, long spent, long allowed) {
        return (checks > 1 && areMany(checks, rowsSinceImage)) || 2 * spent > allowed;
    }

    /**
     * How often a batch may be computed again because the JVM changed what it read. The rows that were taken from it pay for that.
     *
     * @param lastTime what the last time cost
     */
    public static long recomputes(boolean eager, long taken, double jvmRow, long lastTime) {
        return eager ? Math.min(512, 32 + taken) : 8 + (long) (taken * jvmRow / Math.max(1, lastTime) / 2);
    }

    /**
     * How many rows are then computed. Where changes keep coming, most results would be lost to the next, so it is all only at
     * the 1st, 2nd, 4th time and so on.
     */
    public static int window(int time, int rowsSinceLastTime) {
        return isWorthAnotherTry(time) ? Integer.MAX_VALUE : Math.max(64, 2 * rowsSinceLastTime);
    }

    /** A small window has too few rows to tell what a kernel lacks. */
    public static boolean isFairSample(int window) {
        return window >= 1024;
    }

    /** Whether so many rows running had effects that could not be applied that the rest need not be computed. */
    public static boolean areEffectsInTheWay(int rowsRunning) {
        return rowsRunning >= 64;
    }

    /** Rows that only lacked room for their results get it as earlier ones are read. */
    public static boolean mayRefill(int timesInBatch) {
        return timesInBatch <= 512;
    }
}
