package io.warpfuse.bridge.run;

import io.warpfuse.bridge.batch.ArgumentBatch;
import io.warpfuse.bridge.batch.ResultBatch;
import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.Stream;
import io.warpfuse.compiler.abi.ColumnType;
import io.warpfuse.compiler.abi.Limits;
import io.warpfuse.compiler.abi.RowStatus;
import java.nio.IntBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kernel over a batch on one task's stream, and again over the rows that needed more heap or output.
 *
 * <p>Fixed-width arguments and results are read and written by the kernel where they are, in pinned memory: each is
 * touched once, by whole warps, and a batch then costs one launch and one wait. Binary data is copied.
 */
final class Launcher implements AutoCloseable {
    private static final int WARP = 32;
    private static final long HEAP_BYTES_FOR_A_TASK = 64L << 20;

    /** Binary results held at a time. Sixteen tasks that need this much meet the pinned cap, and some go to the JVM. */
    private static final long MOST_OUTPUT_BYTES = 64L << 20;

    private final Experience experience;
    private final Stream stream;
    private final Launch launch = new Launch();
    private final Scratch heap;
    private final Scratch deviceArguments;
    private final Scratch deviceResults;
    private final Scratch deviceOutput;
    private final Scratch selection;

    /** If the last pass overflowed its output: how much it had asked for by then. Otherwise 0. */
    private long wantedOutput;

    Launcher(Device device, Experience experience) {
        this.experience = experience;
        heap = new Scratch(device::allocateDevice);
        deviceArguments = new Scratch(device::allocateDevice);
        deviceResults = new Scratch(device::allocateDevice);
        deviceOutput = new Scratch(device::allocateDevice);
        selection = new Scratch(device::allocateHost);
        stream = device.openStream();
    }

    /** Computes the pending rows from {@code firstRow} on, and returns how many rows there have bailed out. */
    int run(BoundKernel kernel, ArgumentBatch arguments, ResultBatch results, int firstRow) {
        int rowCount = results.rowCount() - firstRow;
        launch.image = kernel.imageAddress(stream);
        launch.stackBytes = kernel.loaded().stackBytes();
        launch.arguments = arguments.address();
        if (arguments.types().contains(ColumnType.BINARY)) {
            launch.arguments = deviceArguments.reserve(arguments.usedBytes());
            stream.copyToDevice(launch.arguments, arguments.address(), arguments.usedBytes());
        }
        launch.firstRow = firstRow;
        launch.heapBytes = kernel.program().allocates() ? experience.heapBytes() : 0;
        pass(kernel, results, null, rowCount, (long) rowCount * experience.outputBytesPerRow());
        int bailed = results.countBailed(firstRow);
        if (bailed > 0) {
            retry(kernel, results, firstRow);
            bailed = results.countBailed(firstRow);
        }
        if (results.type() == ColumnType.BINARY && firstRow == 0 && bailed < rowCount / 2) {
            experience.sawOutput(results.outputUsed(), rowCount);
        }
        return bailed;
    }

    /** Whether the last run left rows that only lacked room for their results. */
    boolean isOutputFull(ResultBatch results) {
        return results.type() == ColumnType.BINARY && results.outputUsed() >= MOST_OUTPUT_BYTES;
    }

    private void retry(BoundKernel kernel, ResultBatch results, int firstRow) {
        while (true) {
            List<Integer> rows = Statuses.rowsWith(RowStatus.OUT_OF_OUTPUT, results, firstRow);
            if (rows.isEmpty() || results.outputUsed() >= MOST_OUTPUT_BYTES) {
                rows = Statuses.rowsWith(RowStatus.OUT_OF_HEAP, results, firstRow);
                if (rows.isEmpty() || launch.heapBytes >= Limits.ROW_HEAP_BYTES) return;
                // A larger heap means fewer rows at a time, so a few large rows do not get it for all.
                boolean common = rows.size() > (results.rowCount() - firstRow) / 100;
                launch.heapBytes = Math.min(Limits.ROW_HEAP_BYTES, launch.heapBytes * (common ? 2 : 8));
                if (common) experience.needsHeap(launch.heapBytes);
            }
            Statuses.setPending(rows, results);
            long expected = (long) rows.size() * experience.outputBytesPerRow();
            pass(kernel, results, rows, rows.size(), Math.max(wantedOutput, expected));
        }
    }

    private void pass(
            BoundKernel kernel, ResultBatch results, @Nullable List<Integer> rows, int count, long expectedOutput) {
        boolean binary = results.type() == ColumnType.BINARY;
        long block = binary ? deviceResults.reserve(results.usedBytes()) : results.address();
        launch.status = block + (results.statusAddress() - results.address());
        launch.values = block + (results.valuesAddress() - results.address());
        launch.outputUsed = block + (results.outputUsedAddress() - results.address());
        launch.width = results.type().width();
        if (!binary) {
            launchAll(kernel, rows, count);
            stream.await();
            return;
        }
        // Earlier results stay on the host; the device's buffer stands for the part of the output after them.
        long start = results.outputUsed();
        long likely = Math.min(MOST_OUTPUT_BYTES, start + wholeWords(expectedOutput + expectedOutput / 8 + 1024));
        long end = Math.min(MOST_OUTPUT_BYTES, start + 4 * (likely - start));
        long output = deviceOutput.reserve(end - start);
        results.ensureOutput(likely);
        launch.output = output - start;
        launch.outputBytes = (int) end;
        stream.copyToDevice(block, results.address(), results.usedBytes());
        launchAll(kernel, rows, count);
        stream.copyToHost(results.address(), block, results.usedBytes());
        // Copying what is likely to be needed saves waiting to learn how much is.
        if (likely > start) stream.copyToHost(results.outputAddress() + start, output, likely - start);
        stream.await();
        long used = Math.min(results.outputUsed(), end);
        wantedOutput = results.outputUsed() > end ? results.outputUsed() : 0;
        results.setOutputUsed(used);
        if (used > likely) {
            results.ensureOutput(used);
            stream.copyToHost(results.outputAddress() + likely, output + (likely - start), used - likely);
            stream.await();
        }
    }

    /** As many rows at a time as the heap has room for. Launches on a stream run in turn, so they can share it. */
    private void launchAll(BoundKernel kernel, @Nullable List<Integer> rows, int count) {
        long selected = rows == null ? 0 : select(rows);
        int firstRow = launch.firstRow;
        int atOnce = launch.heapBytes == 0 ? count : (int) Math.min(count, HEAP_BYTES_FOR_A_TASK / launch.heapBytes);
        if (launch.heapBytes > 0)
            launch.heap = heap.reserve((long) ((atOnce + WARP - 1) / WARP) * WARP * launch.heapBytes);
        for (int done = 0; done < count; done += atOnce) {
            launch.rows = rows == null ? 0 : selected + (long) done * Integer.BYTES;
            launch.firstRow = firstRow + done;
            launch.count = Math.min(atOnce, count - done);
            stream.launch(kernel.loaded(), launch.count, launch.pack());
        }
    }

    private long select(List<Integer> rows) {
        long address = selection.reserve((long) rows.size() * Integer.BYTES);
        IntBuffer buffer = Scratch.over(address, rows.size() * Integer.BYTES).asIntBuffer();
        rows.forEach(buffer::put);
        return address;
    }

    private static long wholeWords(long bytes) {
        return (bytes + 7) & -8;
    }

    @Override
    public void close() {
        // The stream closes first, so nothing is still using the memory.
        try (heap;
                deviceArguments;
                deviceResults;
                deviceOutput;
                selection) {
            stream.close();
        }
    }
}
