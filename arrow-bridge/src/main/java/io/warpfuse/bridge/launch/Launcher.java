package io.warpfuse.bridge.launch;

import io.warpfuse.bridge.column.ArgumentBatch;
import io.warpfuse.bridge.column.ResultBatch;
import io.warpfuse.bridge.column.Scratch;
import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.Stream;
import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.bridge.state.KernelOptions;
import io.warpfuse.compiler.abi.ColumnType;
import io.warpfuse.compiler.abi.Limits;
import io.warpfuse.compiler.abi.RowStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kernel over a batch on one task's stream, and again over the rows that needed more heap, stack or output.
 *
 * <p>Fixed-width arguments and results are read and written by the kernel where they are, in pinned memory: each is
 * touched once, by whole warps, and a batch then costs one launch and one wait. Binary data is copied, and so
 * are the results of rows that are launched out of order.
 */
public final class Launcher implements AutoCloseable {
    /** Binary results held at a time. Sixteen tasks that need this much meet the pinned cap, and some go to the JVM. */
    private static final long MOST_OUTPUT_BYTES = 64L << 20;

    private final Scheduler scheduler;
    private final RowSizes sizes;
    private final KernelOptions options;
    private final Stream stream;
    private final Launch launch = new Launch();
    private final Waves waves;
    private final Scratch deviceResults;
    private final Scratch deviceOutput;
    private int endRow;

    /** If the last pass overflowed its output: how much it had asked for by then. Otherwise 0. */
    private long wantedOutput;

    /** How far the pass copies the output back without asking how much there is. */
    private long copiedOutput;

    /** The copy of the results, where it has to wait for slow rows. */
    private @Nullable Runnable copyBack;

    public Launcher(KernelLoader loader, RowSizes sizes, KernelOptions options) {
        Device device = loader.device();
        this.scheduler = loader.scheduler();
        this.sizes = sizes;
        this.options = options;
        deviceResults = new Scratch(device::allocateDevice);
        deviceOutput = new Scratch(device::allocateDevice);
        stream = device.openStream();
        waves = new Waves(device, scheduler, sizes, stream, launch, options.cancellation());
        scheduler.enter();
        sizes.taskBegan();
    }

    /** Queues the pending rows from {@code firstRow} to before {@code endRow}. The batches must be left alone until {@link #finish}. */
    public void start(BoundKernel kernel, ArgumentBatch arguments, ResultBatch results, int firstRow, int endRow) {
        this.endRow = endRow;
        boolean binary = arguments.types().contains(ColumnType.BINARY);
        if (kernel.loaded().stackBytes() <= sizes.insufficientStack())
            kernel.loaded().growStack(sizes.insufficientStack());
        launch.image = kernel.imageAddress(stream);
        launch.steps = kernel.program().costs().steps();
        launch.arguments = binary ? arguments.deviceAddress(stream) : arguments.address();
        launch.firstRow = firstRow;
        launch.heapBytes = kernel.program().allocates() ? sizes.heapBytes() : 0;
        int[] rows = null;
        if (kernel.program().costs().isHeavy() || (binary && sizes.keepsTasksWaiting())) {
            rows = results.pendingRows(firstRow, endRow);
            if (binary) rows = RowOrder.longestFirst(rows, arguments::binaryBytes);
        }
        int count = rows == null ? endRow - firstRow : rows.length;
        queue(kernel, results, rows, count, (long) count * sizes.outputBytes());
    }

    /** Whether what was started is done. */
    public boolean advance() {
        return waves.advance();
    }

    public void keepBusy() {
        waves.keepBusy();
    }

    /** Ends what was started as soon as it can, with no results. */
    public void abandon() {
        copyBack = null;
        waves.abandon();
    }

    /** Waits for what was started, and returns how many rows from {@code firstRow} on have bailed out. */
    public int finish(BoundKernel kernel, ResultBatch results, int firstRow) {
        long start = System.nanoTime();
        collect(results);
        sizes.sawWait(System.nanoTime() - start, endRow - firstRow);
        int bailed = results.countBailed(firstRow);
        while (bailed > 0 && retry(kernel, results, firstRow)) bailed = results.countBailed(firstRow);
        int finished = endRow - firstRow - bailed;
        if (results.type() == ColumnType.BINARY && finished > 0) sizes.sawOutput(results.outputUsed(), finished);
        return bailed;
    }

    /** Whether rows may have been left that only lacked room for their results. */
    public static boolean isOutputFull(ResultBatch results) {
        return results.type() == ColumnType.BINARY && results.outputUsed() >= MOST_OUTPUT_BYTES;
    }

    private boolean retry(BoundKernel kernel, ResultBatch results, int firstRow) {
        List<Integer> rows = isOutputFull(results) ? List.of() : results.rowsWith(RowStatus.OUT_OF_OUTPUT, firstRow);
        if (rows.isEmpty()) rows = withMoreHeap(kernel, results, firstRow);
        if (rows.isEmpty()) rows = withMoreStack(kernel, results, firstRow);
        if (rows.isEmpty()) return false;
        rows.forEach(row -> results.setStatus(row, RowStatus.PENDING));
        queue(
                kernel,
                results,
                rows.stream().mapToInt(row -> row).toArray(),
                rows.size(),
                Math.max(wantedOutput, (long) rows.size() * sizes.outputBytes()));
        collect(results);
        return true;
    }

    private List<Integer> withMoreHeap(BoundKernel kernel, ResultBatch results, int firstRow) {
        List<Integer> rows = results.rowsWith(RowStatus.OUT_OF_HEAP, firstRow);
        // A larger heap means fewer rows at a time, so a few large rows do not get it for all.
        boolean common = Policy.isCommon(rows.size(), results.rowCount() - firstRow);
        // And the JVM is done with a few slow rows long before another launch would be.
        boolean worthwhile =
                common || options.waits() || !kernel.program().costs().isHeavy();
        if (rows.isEmpty() || launch.heapBytes >= Limits.ROW_HEAP_BYTES || !worthwhile) return List.of();
        launch.heapBytes = Math.min(Limits.ROW_HEAP_BYTES, launch.heapBytes * (common ? 2 : 8));
        if (common) sizes.needsHeap(launch.heapBytes);
        return rows;
    }

    /** Stacks are for every thread that the device has, so only many rows are worth larger ones. */
    private List<Integer> withMoreStack(BoundKernel kernel, ResultBatch results, int firstRow) {
        List<Integer> rows = results.rowsWith(RowStatus.OUT_OF_STACK, firstRow);
        boolean common = Policy.isCommon(rows.size(), results.rowCount() - firstRow);
        if (!common || !kernel.loaded().growStack(launch.stackBytes)) return List.of();
        sizes.needsMoreStack(launch.stackBytes);
        return rows;
    }

    private void queue(BoundKernel kernel, ResultBatch results, int @Nullable [] rows, int count, long expectedOutput) {
        boolean binary = results.type() == ColumnType.BINARY;
        boolean copied = binary || rows != null;
        long block = copied ? deviceResults.reserve(results.usedBytes()) : results.address();
        launch.status = block + (results.statusAddress() - results.address());
        launch.values = block + (results.valuesAddress() - results.address());
        launch.outputUsed = block + (results.outputUsedAddress() - results.address());
        launch.width = results.type().width();
        launch.stackBytes = kernel.loaded().stackBytes();
        if (!copied) {
            waves.start(kernel, null, count, count);
        } else if (binary) {
            queueWithOutput(kernel, results, block, rows, count, expectedOutput);
        } else {
            stream.copyToDevice(block, results.address(), results.usedBytes());
            copyBack = () -> stream.copyToHost(results.address(), block, results.usedBytes());
            if (waves.start(kernel, rows, count, count)) copyBack();
        }
    }

    private void queueWithOutput(
            BoundKernel kernel,
            ResultBatch results,
            long block,
            int @Nullable [] rows,
            int count,
            long expectedOutput) {
        // Earlier results stay on the host; the device's buffer stands for the part of the output after them.
        long start = results.outputUsed();
        copiedOutput = Math.min(MOST_OUTPUT_BYTES, start + wholeWords(expectedOutput + expectedOutput / 8 + 1024));
        long end = Math.min(MOST_OUTPUT_BYTES, start + 4 * (copiedOutput - start));
        long output = deviceOutput.reserve(end - start);
        results.ensureOutput(copiedOutput);
        launch.output = output - start;
        launch.outputBytes = (int) end;
        // With no output, there are no values to keep.
        long sent = start == 0 && rows == null ? results.valuesAddress() - results.address() : results.usedBytes();
        stream.copyToDevice(block, results.address(), sent);
        copyBack = () -> {
            stream.copyToHost(results.address(), block, results.usedBytes());
            // Copying what is likely to be needed saves waiting to learn how much is.
            stream.copyToHost(results.outputAddress() + start, output, copiedOutput - start);
        };
        // Rows that begin once the output is full stop at once, but those under way would be computed in vain.
        if (waves.start(kernel, rows, count, (int) Math.max(1, MOST_OUTPUT_BYTES / sizes.outputBytes()))) copyBack();
    }

    private void copyBack() {
        Runnable copy = copyBack;
        copyBack = null;
        if (copy != null) copy.run();
    }

    private void collect(ResultBatch results) {
        waves.finish();
        copyBack();
        stream.await();
        if (results.type() != ColumnType.BINARY) return;
        long used = Math.min(results.outputUsed(), launch.outputBytes);
        wantedOutput = results.outputUsed() > used ? results.outputUsed() : 0;
        results.setOutputUsed(used);
        if (used > copiedOutput) {
            results.ensureOutput(used);
            stream.copyToHost(
                    results.outputAddress() + copiedOutput, launch.output + copiedOutput, used - copiedOutput);
            stream.await();
        }
    }

    private static long wholeWords(long bytes) {
        return (bytes + 7) & -8;
    }

    @Override
    public void close() {
        try (deviceResults;
                deviceOutput) {
            waves.close();
        } finally {
            sizes.taskEnded();
            scheduler.leave();
        }
    }
}
