package io.warpfuse.bridge.tier;

import io.warpfuse.bridge.column.ArgumentBatch;
import io.warpfuse.bridge.column.ResultBatch;
import io.warpfuse.bridge.launch.BoundKernel;
import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.compiler.abi.RowCosts;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.api.CompiledProgram;
import io.warpfuse.compiler.api.Observation;
import io.warpfuse.compiler.toolchain.CompileThread;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Decides which of one task's rows the builder is shown, and waits for it if the task is one that does. */
final class Profiling {

    private static final int MOST_PROBED_ROWS = 16;
    private static final Duration CANCELLATION_POLL = Duration.ofMillis(50);

    private final Subject subject;
    private final KernelBuilder builder;
    private int batchesWithoutGrowth;
    private int lastGeneration;

    /** Rows of the batch in hand that met an effect, if many did. */
    private List<Integer> blocked = List.of();

    private @Nullable ArgumentBatch blockedIn;

    Profiling(Subject subject, KernelBuilder builder) {
        this.subject = subject;
        this.builder = builder;
    }

    void beginBatch(boolean recomputing) {
        if (recomputing) batchesWithoutGrowth = 0;
        blocked = List.of();
    }

    /** A row that has been skipped since may have no arguments any more. */
    void forgetSkipped(ResultBatch results) {
        blocked = blocked.stream()
                .filter(row -> row < results.rowCount() && results.status(row) != RowStatus.SKIPPED)
                .toList();
    }

    /** The first program, if there now is one. */
    @Nullable
    CompiledProgram first(ArgumentBatch arguments, List<Integer> pending) {
        if (!pending.isEmpty())
            show(null, arguments, pending, true, subject.options().waits());
        return builder.ready();
    }

    /** A newer program than the one that left these rows cold, if there now is one. */
    @Nullable
    CompiledProgram improve(BoundKernel kernel, ArgumentBatch arguments, List<Integer> cold, int rowCount) {
        CompiledProgram used = kernel.program();
        if (used.generation() != lastGeneration) batchesWithoutGrowth = 0;
        lastGeneration = used.generation();
        if (builder.ready() == used && Policy.mayRebuild(used.generation())) {
            // Rows that have an effect or throw are cold for good, and looking at them in every batch would be slow.
            boolean urgent = Policy.areMany(cold.size(), rowCount) && Policy.isWorthAnotherTry(++batchesWithoutGrowth);
            if (urgent || builder.experience().isTimeToLook(cold.size())) {
                boolean costly = Policy.areWorthABackgroundBuild(
                        builder.experience().coldRows(),
                        used.costs().instructions() / RowCosts.LIGHT.instructions(),
                        kernel.checkCost());
                boolean waits = subject.options().waits()
                        && (urgent || Policy.isQuickToBuild(used.source(false).length()));
                show(used, arguments, cold, urgent || costly || waits, waits);
            }
        }
        CompiledProgram newest = builder.ready();
        return newest == used ? null : newest;
    }

    /** Whether the JVM has cleared what blocked many rows, as by initializing a class. */
    boolean isUnblocked() {
        ArgumentBatch arguments = blockedIn;
        if (arguments == null || blocked.isEmpty() || Collections.max(blocked) >= arguments.rowCount()) return false;
        Sample sample = new Sample(arguments, blocked);
        CompletableFuture<Boolean> probe;
        try {
            probe = CompletableFuture.supplyAsync(() -> probe(sample), CompileThread::executeWithCallersLoader);
        } catch (RuntimeException | Error e) {
            sample.close();
            throw e;
        }
        awaitEnd(probe);
        return CompileThread.await(probe);
    }

    private boolean probe(Sample sample) {
        try (sample) {
            return sample.hasRowThatFinishes(subject);
        }
    }

    private void show(
            @Nullable CompiledProgram known,
            ArgumentBatch arguments,
            List<Integer> rows,
            boolean rebuild,
            boolean waits) {
        while (builder.ready() == known) {
            Optional<CompletableFuture<Observation>> job =
                    builder.offer(subject, known, () -> new Sample(arguments, rows), rebuild);
            if (!waits) return;
            awaitEnd(job.orElseGet(builder::currentJob));
            if (job.isPresent()) {
                noteBlocked(CompileThread.await(job.get()), arguments, rows.size());
                return;
            }
        }
    }

    private void noteBlocked(Observation seen, ArgumentBatch arguments, int candidates) {
        if (Policy.areMany((long) seen.blocked().size() * candidates, (long) seen.tried() * arguments.rowCount())) {
            blocked = seen.blocked().stream().limit(MOST_PROBED_ROWS).toList();
            blockedIn = arguments;
        }
    }

    /** Spark need not interrupt a task that it kills. */
    private void awaitEnd(CompletableFuture<?> job) {
        while (!job.isDone()) {
            subject.options().cancellation().run();
            CompileThread.endsWithin(job, CANCELLATION_POLL);
        }
    }
}
