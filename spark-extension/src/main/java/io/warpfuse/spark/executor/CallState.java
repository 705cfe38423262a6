package io.warpfuse.spark.executor;

import io.warpfuse.bridge.batch.ResultBatch;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.run.BatchEvaluator.Verdict;
import io.warpfuse.spark.columnar.BatchColumns;
import io.warpfuse.spark.columnar.ResultValues;
import io.warpfuse.spark.columnar.Statuses;
import io.warpfuse.spark.columnar.ValueKind;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One call's results for the live batch, and the rule that keeps them true: once the JVM has run user code, no
 * status is looked at before the evaluator has reviewed what the kernel read. No fault below it reaches Spark.
 */
final class CallState implements AutoCloseable {
    private final CallSpec spec;
    private final NodeSpec node;
    private final List<CallState> earlierCalls;
    private final TaskScope task;
    private final ValueKind kind;
    private final CallState[] innerCalls;

    /** Null once the call is the JVM's for good. */
    private @Nullable Engine engine;

    /** Opened with the first batch, so that an empty partition costs nothing. */
    private @Nullable CallKernel kernel;

    private long batchNumber = NodeState.NO_BATCH;
    private @Nullable BatchColumns input;

    /** Null while no row of the live batch may be read from a kernel. */
    private @Nullable ResultBatch results;

    private long reviewedAtRuns;

    /** Grows when results are taken back, which takes back those of the calls that used them. */
    private long revision;

    private long innerRevisionsUsed;

    private int lastCountedRow = -1;
    private long kernelRows;
    private long jvmRows;

    CallState(CallSpec spec, NodeSpec node, List<CallState> earlierCalls, Optional<Engine> engine, TaskScope task) {
        this.spec = spec;
        this.node = node;
        this.earlierCalls = earlierCalls;
        this.engine = engine.orElse(null);
        this.task = task;
        this.kind = ValueKind.of(spec.resultType()).orElseThrow();
        this.innerCalls =
                InnerResult.callsIn(spec).stream().map(earlierCalls::get).toArray(CallState[]::new);
    }

    Object function() {
        return spec.function();
    }

    long batchNumber() {
        return batchNumber;
    }

    boolean usesKernel() {
        return engine != null;
    }

    void setLiveBatch(long number) {
        if (kernelRows + jvmRows > 0) {
            node.metrics().kernelRows().add(kernelRows);
            node.metrics().jvmRows().add(jvmRows);
        }
        kernelRows = 0;
        jvmRows = 0;
        lastCountedRow = -1;
        batchNumber = number;
        input = null;
        results = null;
    }

    void compute(BatchColumns batch) {
        if (engine == null || batch.rowCount() == 0) {
            return;
        }
        for (CallState inner : innerCalls) {
            if (!inner.usesKernel()) {
                close();
                return;
            }
        }
        try {
            if (kernel == null) {
                kernel = new CallKernel(spec, node, earlierCalls, engine);
            } else if (reviewedAtRuns != task.userCodeRuns()) {
                // Nothing is left to take back, but the evaluator must see the change.
                kernel.review();
            }
            reviewedAtRuns = task.userCodeRuns();
            if (kernel.declined()) {
                close();
                return;
            }
            input = batch;
            innerRevisionsUsed = innerRevisions();
            results = kernel.compute(batch, 0);
        } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
            recover(e);
        }
    }

    /** The status that Spark's expression acts on. The row counts in the metrics. */
    byte take(int row) {
        if (reviewedAtRuns != task.userCodeRuns()) {
            review(row);
        }
        byte status = status(row);
        if (Statuses.finished(status)) {
            countKernelRow(row);
        } else if (row != lastCountedRow) {
            lastCountedRow = row;
            jvmRows++;
        }
        return status;
    }

    byte status(int row) {
        return results == null ? Statuses.SKIPPED : results.statusCode(row);
    }

    ResultBatch results() {
        return Objects.requireNonNull(results);
    }

    Object value(int row) {
        return ResultValues.read(results(), row, kind, spec.resultType());
    }

    void countRowOfEndedBatch() {
        node.metrics().jvmRows().add(1);
    }

    /** A row counts once for a call, however often it is read. Spark never asks for an inner call that was used. */
    private void countKernelRow(int row) {
        if (row != lastCountedRow) {
            lastCountedRow = row;
            kernelRows++;
            for (CallState inner : innerCalls) {
                if (Statuses.finished(inner.status(row))) {
                    inner.countKernelRow(row);
                }
            }
        }
    }

    private void review(int row) {
        if (results == null || reviewedAtRuns == task.userCodeRuns()) {
            return;
        }
        reviewedAtRuns = task.userCodeRuns();
        for (CallState inner : innerCalls) {
            inner.review(row);
        }
        try {
            CallKernel running = Objects.requireNonNull(kernel);
            Verdict verdict = running.review();
            if (verdict == Verdict.KEEP && innerRevisionsUsed == innerRevisions()) {
                return;
            }
            results = null;
            revision++;
            innerRevisionsUsed = innerRevisions();
            if (verdict != Verdict.DISCARD) {
                // Spark may already hold this row's inner value, and it need not be the one computed now.
                results = innerCalls.length == 0
                        ? running.computeAgain(row)
                        : running.compute(Objects.requireNonNull(input), row + 1);
            }
        } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
            recover(e);
        }
    }

    private long innerRevisions() {
        long sum = 0;
        for (CallState inner : innerCalls) {
            sum += inner.revision;
        }
        return sum;
    }

    /** A device's refusal, such as the memory cap, costs one batch. Anything else is our fault, and ends the call. */
    private void recover(Throwable fault) {
        results = null;
        revision++;
        if (fault instanceof DeviceException && kernel != null) {
            ExecutorRuntime.get().warnOnce("A batch of UDF " + spec.name() + " runs on the JVM", fault);
            kernel.releaseBatches();
        } else {
            ExecutorRuntime.get().warnOnce("UDF " + spec.name() + " goes on on the JVM after a fault", fault);
            close();
        }
    }

    @Override
    public void close() {
        CallKernel closing = kernel;
        engine = null;
        kernel = null;
        results = null;
        revision++;
        if (closing != null) {
            try {
                closing.close();
            } catch (RuntimeException e) {
                ExecutorRuntime.get().warnOnce("Could not release what UDF " + spec.name() + " held", e);
            }
        }
    }
}
