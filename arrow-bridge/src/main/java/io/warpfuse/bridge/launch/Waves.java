package io.warpfuse.bridge.launch;

import io.warpfuse.bridge.column.Scratch;
import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.Kernel;
import io.warpfuse.bridge.device.Stream;
import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.compiler.abi.RowCosts;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Takes some of a batch's rows through a kernel, as many at a time as their share of the heaps has room for. Launches on a
 * stream run in turn, so they use the same heaps.
 */
final class Waves implements AutoCloseable {
    private static final int WARP = 32;

    /** What is queued cannot be taken back, so a cancelled task must not have much to wait for. */
    private static final int MOST_QUEUED_LAUNCHES = 8;

    /** For the same reason: the host back end runs a launch's rows in turn. */
    private static final int HOST_STEPS_AT_ONCE = 1 << 27;

    /** A heap that is larger than most rows need is seldom overflowed or collected. */
    private static final int MOST_SPARE_HEAP = 256 << 10;

    private static final long SHORTEST_POLL = 50_000;
    private static final long LONGEST_POLL = 2_000_000;

    private final Device device;
    private final Scheduler scheduler;
    private final RowSizes sizes;
    private final Stream stream;
    private final Launch launch;
    private final Runnable cancellation;
    private final Scratch selection;
    private final StopFlag stop;
    private Scheduler.@Nullable Heaps heaps;
    private @Nullable Kernel kernel;
    private boolean slow;
    private int atOnce;
    private int left;

    Waves(Device device, Scheduler scheduler, RowSizes sizes, Stream stream, Launch launch, Runnable cancellation) {
        this.device = device;
        this.scheduler = scheduler;
        this.sizes = sizes;
        this.stream = stream;
        this.launch = launch;
        this.cancellation = cancellation;
        selection = new Scratch(device::allocateHost);
        stop = new StopFlag(device);
    }

    /**
     * Launches rows: those listed, or else so many from the launch's first row. Returns whether all are queued and will
     * not take long. Otherwise nothing should be queued behind them before {@link #finish}, since streams share the
     * driver's queues, and other tasks' launches would wait too.
     */
    boolean start(BoundKernel bound, int @Nullable [] rows, int count, int mostAtOnce) {
        RowCosts costs = bound.program().costs();
        kernel = bound.loaded();
        slow = costs.isHeavy();
        left = count;
        if (count == 0) return true;
        atOnce = Math.min(count, mostAtOnce);
        if (!device.isGpu()) atOnce = Math.min(atOnce, Math.max(1, HOST_STEPS_AT_ONCE / costs.steps()));
        if (launch.heapBytes > 0) takeHeaps(costs);
        launch.rows = rows == null ? 0 : select(rows);
        launch.stop = costs.isLong() ? stop.lower(stream) : 0;
        if (slow) {
            next();
            return false;
        }
        for (int launches = 1; left > 0; launches++) {
            if (launches % MOST_QUEUED_LAUNCHES == 0) stream.await();
            next();
        }
        return true;
    }

    private void takeHeaps(RowCosts costs) {
        // An earlier kernel's recursion may have taken half of all memory.
        if (costs.isHeavy() && costs.bytes() * atOnce > scheduler.share(sizes.expectedTasks())) device.trimStacks();
        long share = scheduler.share(sizes.expectedTasks());
        long groups = (atOnce + WARP - 1) / WARP;
        if (costs.bytes() > RowCosts.LIGHT.bytes()) {
            long spare = Math.min(
                    Math.min(costs.bytes(), MOST_SPARE_HEAP), share / Math.min(groups * WARP, Policy.ENOUGH_ROWS));
            launch.heapBytes = (int) Math.max(launch.heapBytes, spare & -Long.BYTES);
        }
        long group = (long) WARP * launch.heapBytes;
        heaps = scheduler.lease(groups * group, sizes.expectedTasks(), group);
        launch.heap = heaps.memory().address();
        // Waves of one size, since a small last one would take as long as a full one.
        long fitting = heaps.memory().size() / group * WARP;
        long waves = (atOnce + fitting - 1) / fitting;
        atOnce = (int) ((atOnce + waves - 1) / waves);
    }

    private void next() {
        cancellation.run();
        launch.count = Math.min(atOnce, left);
        stream.launch(Objects.requireNonNull(kernel), launch.count, launch.pack());
        left -= launch.count;
        launch.firstRow += launch.count;
        if (launch.rows != 0) launch.rows += (long) launch.count * Integer.BYTES;
    }

    /** Whether {@link #finish} would not have to wait. It keeps the device at work, and so is worth asking often. */
    boolean advance() {
        if (!stream.isDone()) return false;
        if (left == 0) return true;
        next();
        return false;
    }

    /** The same, for a caller that does not need the answer. */
    void keepBusy() {
        if (left > 0) advance();
    }

    /** Waits for all the rows, and for whatever was queued behind them. */
    void finish() {
        for (long start = System.nanoTime(); slow && !advance(); ) {
            cancellation.run();
            LockSupport.parkNanos(Math.max(SHORTEST_POLL, Math.min(LONGEST_POLL, (System.nanoTime() - start) / 64)));
        }
        stream.await();
        releaseHeaps();
    }

    private long select(int[] rows) {
        long address = selection.reserve((long) rows.length * Integer.BYTES);
        Scratch.over(address, rows.length * Integer.BYTES).asIntBuffer().put(rows);
        return address;
    }

    /** Drops the rows that have not begun, and has the others stop soon. */
    void abandon() {
        left = 0;
        if (launch.stop != 0 && !stream.isDone()) stop.raise();
        stream.await();
        releaseHeaps();
    }

    private void releaseHeaps() {
        if (heaps != null) heaps.close();
        heaps = null;
    }

    /** Closes the stream too, and first, so that nothing is still using the memory. */
    @Override
    public void close() {
        try (selection;
                stop;
                stream) {
            abandon();
        } catch (DeviceException e) {
            // Work that nobody waits for has no one to fail.
        } finally {
            releaseHeaps();
        }
    }
}
