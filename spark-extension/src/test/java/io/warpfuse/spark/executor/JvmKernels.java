package io.warpfuse.spark.executor;

import io.warpfuse.bridge.api.Engine;
import io.warpfuse.bridge.column.ArgumentBatch;
import io.warpfuse.bridge.column.BatchRow;
import io.warpfuse.bridge.column.ResultBatch;
import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceOptions;
import io.warpfuse.bridge.device.Devices;
import io.warpfuse.bridge.policy.Allowance;
import io.warpfuse.bridge.reason.EngineReason;
import io.warpfuse.bridge.state.KernelOptions;
import io.warpfuse.bridge.state.Verdict;
import io.warpfuse.bridge.tier.BatchKernel;
import io.warpfuse.bridge.tier.BuildCosts;
import io.warpfuse.compiler.abi.ColumnType;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.compiler.reason.UnsupportedCodeException;
import io.warpfuse.spark.conf.DeviceSettings;
import io.warpfuse.spark.conf.Settings;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.TaskContext;
import org.apache.spark.unsafe.Platform;

/**
 * Evaluators that run a row function on the JVM and keep a kernel's contract, so that the extension is tested apart
 * from the compiler. A test's UDF calls {@link #bailOut} or {@link #write} where a compiler would find an effect.
 */
public final class JvmKernels implements Engine {
    /** Queries with these settings get these evaluators. */
    public static final Map<String, String> SETTINGS = Map.of(
            "spark.warpfuse.backend", "host",
            "spark.warpfuse.offload", "always",
            "spark.warpfuse.memory.host", "15m");

    /** What an evaluator does, chosen by the UDF's name. */
    public static final String DISCARDS = "discards";

    public static final String DECLINES_LATER = "declines_later";
    public static final String CRASHES_LATER = "crashes_later";
    public static final String CRASHES_IN_REVIEW = "crashes_in_review";
    public static final String KILLED_ONCE = "killed_once";

    private static final ThreadLocal<Boolean> IN_KERNEL = ThreadLocal.withInitial(() -> false);
    private static final AtomicLong WRITES = new AtomicLong();
    private static final AtomicLong ROWS_TRIED = new AtomicLong();
    private static final AtomicInteger OPEN = new AtomicInteger();
    private static final AtomicInteger LARGEST_BATCH = new AtomicInteger();

    private final Device device;

    private JvmKernels(DeviceSettings settings) {
        device = Devices.openHost(DeviceOptions.defaults().withCaps(settings.hostBytes(), settings.deviceBytes()));
    }

    public static Device install() {
        return ExecutorRuntime.get()
                .engine(Settings.of(SETTINGS).device(), JvmKernels::new)
                .orElseThrow()
                .device();
    }

    /** Leaves the row to Spark. */
    public static void bailOut() {
        if (IN_KERNEL.get()) {
            throw new UnsupportedOperationException("an effect");
        }
    }

    /** Comes before a write to state that a kernel reads. */
    public static void write() {
        bailOut();
        WRITES.incrementAndGet();
    }

    public static long rowsTried() {
        return ROWS_TRIED.get();
    }

    /** In rows, since this was last asked. */
    public static int takeLargestBatch() {
        return LARGEST_BATCH.getAndSet(0);
    }

    public static int openEvaluators() {
        return OPEN.get();
    }

    @Override
    public Device device() {
        return device;
    }

    @Override
    public BatchKernel open(RowFunction function, ColumnType result, KernelOptions options) {
        OPEN.incrementAndGet();
        return new Interpreted(function, options.udfName());
    }

    private static final class Interpreted implements BatchKernel {
        private final RowFunction function;
        private final String name;
        private long writesSeen = WRITES.get();
        private long writesAtEvaluation;
        private int evaluations;

        Interpreted(RowFunction function, String name) {
            this.function = function;
            this.name = name;
        }

        @Override
        public void evaluate(ArgumentBatch arguments, ResultBatch results, int firstRow) {
            if (evaluations++ == 1 && name.equals(CRASHES_LATER)) {
                for (int row = 0; row < results.rowCount(); row++) results.setStatus(row, RowStatus.NULL);
                throw new IllegalStateException("a bug in the evaluator");
            }
            if (evaluations > 1 && name.equals(DECLINES_LATER))
                throw new UnsupportedCodeException(EngineReason.CHANGES_ITS_STATE);
            if (name.equals(KILLED_ONCE) && TaskContext.get().attemptNumber() == 0) {
                TaskContext.get().markInterrupted("a test");
                throw new IllegalStateException("interrupted while waiting");
            }
            LARGEST_BATCH.accumulateAndGet(arguments.rowCount(), Math::max);
            writesAtEvaluation = WRITES.get();
            IN_KERNEL.set(true);
            for (int index = firstRow; index < arguments.rowCount(); index++) {
                if (results.status(index) == RowStatus.PENDING) {
                    ROWS_TRIED.incrementAndGet();
                    evaluate(new BatchRow(arguments, index), results, index);
                }
            }
            IN_KERNEL.set(false);
        }

        private void evaluate(BatchRow row, ResultBatch results, int index) {
            try {
                function.apply(row);
                store(row, results, index);
            } catch (Exception e) {
                results.setStatus(index, RowStatus.THROWN);
            }
        }

        /** As an operator would have. */
        private static void store(BatchRow row, ResultBatch results, int index) {
            if (row.status() == RowStatus.VALUE) {
                int width = results.type().width();
                long[] bits = {results.type() == ColumnType.BINARY ? append(row.bytes(), results) : row.bits()};
                Platform.copyMemory(
                        bits, Platform.LONG_ARRAY_OFFSET, null, results.valuesAddress() + (long) index * width, width);
            }
            results.setStatus(index, row.status());
        }

        private static long append(byte[] bytes, ResultBatch results) {
            long offset = results.outputUsed();
            long end = offset + ((bytes.length + 7L) & -8);
            long capacity = results.outputCapacity();
            if (end > capacity) results.ensureOutput(Math.max(end, capacity + capacity / 2));
            Platform.copyMemory(
                    bytes, Platform.BYTE_ARRAY_OFFSET, null, results.outputAddress() + offset, bytes.length);
            results.setOutputUsed(end);
            return offset | (long) bytes.length << 32;
        }

        @Override
        public Verdict review(int row, Allowance allowed) {
            if (name.equals(CRASHES_IN_REVIEW)) {
                throw new IllegalStateException("a bug in the review");
            }
            long before = writesSeen;
            writesSeen = WRITES.get();
            return before == writesSeen ? Verdict.KEEP : name.equals(DISCARDS) ? Verdict.DISCARD : Verdict.RECOMPUTE;
        }

        @Override
        public boolean isUndisturbed() {
            return writesSeen == WRITES.get();
        }

        @Override
        public void start(ArgumentBatch arguments, ResultBatch results, int firstRow) {}

        @Override
        public boolean isReady() {
            return evaluations > 0;
        }

        @Override
        public boolean resume(int rows) {
            return writesAtEvaluation == WRITES.get();
        }

        @Override
        public boolean isDone() {
            return true;
        }

        @Override
        public void abandon() {}

        @Override
        public boolean isWaiting() {
            return false;
        }

        @Override
        public boolean readsState() {
            return true;
        }

        @Override
        public boolean takeRefreshed() {
            return false;
        }

        @Override
        public BuildCosts takeBuildCosts() {
            return BuildCosts.NONE;
        }

        @Override
        public Map<Reason, Long> bailOuts() {
            return Map.of();
        }

        @Override
        public void close() {
            OPEN.decrementAndGet();
        }
    }
}
