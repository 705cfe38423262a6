package io.warpfuse.spark.executor;

import io.warpfuse.bridge.batch.ArgumentBatch;
import io.warpfuse.bridge.batch.ResultBatch;
import io.warpfuse.bridge.run.BatchEvaluator;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.spark.columnar.BatchColumns;
import io.warpfuse.spark.columnar.Statuses;
import io.warpfuse.spark.udf.UdfAdapter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call's evaluator and its pinned batches. */
final class CallKernel implements AutoCloseable {
    private final CallSpec spec;
    private final NodeSpec node;
    private final List<CallState> earlierCalls;
    private final ArgumentBatch arguments;
    private final ResultBatch results;
    private final BatchEvaluator evaluator;
    private @Nullable ArgumentFiller filler;

    CallKernel(CallSpec spec, NodeSpec node, List<CallState> earlierCalls, Engine engine) {
        UdfAdapter adapter = spec.adapter();
        this.spec = spec;
        this.node = node;
        this.earlierCalls = earlierCalls;
        this.arguments = new ArgumentBatch(engine.device(), adapter.argumentTypes());
        this.results = new ResultBatch(engine.device(), adapter.resultType());
        this.evaluator = engine.open(adapter.bind(spec.function()), adapter.resultType(), spec.name(), node.settings());
    }

    boolean declined() {
        return evaluator.declined().isPresent();
    }

    BatchEvaluator.Verdict review() {
        return evaluator.review();
    }

    /** Fills the arguments and computes the rows from {@code firstRow} on. Null if none was worth computing. */
    @Nullable
    ResultBatch compute(BatchColumns input, int firstRow) {
        long start = System.nanoTime();
        if (filler == null) {
            filler = new ArgumentFiller(
                    spec, earlierCalls, input, node.settings().batchBytes());
        }
        if (arguments.usedBytes() + results.outputCapacity()
                > 4L * node.settings().batchBytes()) {
            // One batch of huge values must not keep the other tasks from the pool.
            releaseBatches();
        }
        results.reset(input.rowCount());
        for (int row = 0; row < firstRow; row++) {
            Statuses.skip(results, row);
        }
        boolean anyPending = filler.fill(input, arguments, results);
        node.metrics().argumentTime().add(System.nanoTime() - start);
        return anyPending ? evaluate(firstRow) : null;
    }

    /** Computes the rows from {@code firstRow} on again, from the same arguments. */
    ResultBatch computeAgain(int firstRow) {
        for (int row = 0; row < results.rowCount(); row++) {
            boolean skipped = row < firstRow || results.statusCode(row) == Statuses.SKIPPED;
            results.setStatus(row, skipped ? RowStatus.SKIPPED : RowStatus.PENDING);
        }
        // Spark has copies of the values that it took.
        results.setOutputUsed(0);
        return evaluate(firstRow);
    }

    private ResultBatch evaluate(int firstRow) {
        long start = System.nanoTime();
        evaluator.evaluate(arguments, results, firstRow);
        node.metrics().kernelTime().add(System.nanoTime() - start);
        return results;
    }

    void releaseBatches() {
        try (arguments) {
            results.close();
        }
    }

    /** The evaluator goes first: it waits for the device to be done with the batches. */
    @Override
    public void close() {
        try (arguments;
                results) {
            evaluator.close();
        }
    }
}
