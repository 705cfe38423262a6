package io.warpfuse.bridge.run;

import io.warpfuse.bridge.batch.ArgumentBatch;
import io.warpfuse.bridge.batch.ResultBatch;
import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.model.UnsupportedCodeException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps every fault of the compiler and the device from the query: the task then goes on on the JVM. */
final class KernelEvaluator implements BatchEvaluator {
    private static final Logger LOG = LoggerFactory.getLogger(KernelEvaluator.class);

    private final KernelEvaluators shared;
    private final RowFunction function;
    private final Operator operator;
    private final EvaluatorOptions options;
    private @Nullable TaskKernel kernel;
    private Optional<String> declined = Optional.empty();

    KernelEvaluator(KernelEvaluators shared, RowFunction function, Operator operator, EvaluatorOptions options) {
        this.shared = shared;
        this.function = function;
        this.operator = operator;
        this.options = options;
    }

    @Override
    public void evaluate(ArgumentBatch arguments, ResultBatch results, int firstRow) {
        if (firstRow >= results.rowCount()) return;
        try {
            if (declined.isEmpty()) {
                if (kernel == null) kernel = new TaskKernel(shared, function, operator, options);
                kernel.evaluate(arguments, results, firstRow);
                return;
            }
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            decline(e);
        }
        // A launch that failed may have left any status behind.
        results.setStatusFrom(firstRow, RowStatus.SKIPPED);
    }

    @Override
    public Verdict review() {
        try {
            return kernel == null ? Verdict.DISCARD : kernel.review();
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            decline(e);
            return Verdict.DISCARD;
        }
    }

    @Override
    public Optional<String> declined() {
        return declined;
    }

    private void decline(Throwable cause) {
        boolean expected = cause instanceof UnsupportedCodeException || cause instanceof DeviceException;
        String reason = expected ? String.valueOf(cause.getMessage()) : "of a fault in Warpfuse: " + cause;
        declined = Optional.of(reason);
        if (kernel == null || kernel.isNews(reason)) {
            LOG.warn("UDF {} stays on the JVM because {}", options.udfName(), reason, expected ? null : cause);
        }
        close();
    }

    @Override
    public void close() {
        TaskKernel open = kernel;
        kernel = null;
        try {
            if (open != null) open.close();
        } catch (DeviceException e) {
            LOG.debug("Could not release the kernel of UDF {}", options.udfName(), e);
        }
    }
}
