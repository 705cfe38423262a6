package io.warpfuse.bridge.run;

import io.warpfuse.bridge.batch.ArgumentBatch;
import io.warpfuse.bridge.batch.ResultBatch;
import io.warpfuse.bridge.device.Kernel;
import io.warpfuse.bridge.run.BatchEvaluator.Verdict;
import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.api.CompiledProgram;
import io.warpfuse.compiler.api.Observation;
import io.warpfuse.compiler.api.Specialization;
import io.warpfuse.compiler.interpret.Outcome;
import io.warpfuse.compiler.model.UnsupportedCodeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One task's loop of profile, build and launch for one function. It throws {@link UnsupportedCodeException} when the
 * task should stop using it.
 */
final class TaskKernel implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TaskKernel.class);

    private static final int MOST_GENERATIONS = 16;

    /** More cold rows than one in this many are worth a build at once. */
    private static final int COLD_SHARE = 30;

    private static final int MOST_PROBED_ROWS = 16;
    private static final int MOST_RECOMPUTES_FOR_A_BATCH = 8;
    private static final int MOST_REFILLS_FOR_A_BATCH = 512;

    /** Field reads that checking for late writes may cost, for each row of a batch. */
    private static final long CHECK_BUDGET_FOR_A_ROW = 2000;

    /** A task gives up after this many batches running in which most rows were the JVM's. */
    private static final int MOST_POOR_BATCHES = 4;

    private final KernelEvaluators shared;
    private final RowFunction function;
    private final Operator operator;
    private final EvaluatorOptions options;
    private final Specialization specialization;
    private final Experience experience;
    private final Launcher launcher;
    private @Nullable BoundKernel kernel;
    private @Nullable Batch batch;
    private int poorBatches;
    private int batchesWithoutGrowth;
    private String obstacle = "most of its rows bail out";

    /** What has happened to the current batch. */
    private static final class Batch {
        final ArgumentBatch arguments;
        List<Integer> blocked = List.of();
        boolean poor;
        boolean recomputing;
        int recomputes;
        int refills;
        int reviews;
        boolean outputFull;
        long checkCost;

        Batch(ArgumentBatch arguments) {
            this.arguments = arguments;
        }
    }

    TaskKernel(KernelEvaluators shared, RowFunction function, Operator operator, EvaluatorOptions options) {
        this.shared = shared;
        this.function = function;
        this.operator = operator;
        this.options = options;
        specialization = Specialization.of(function);
        experience = shared.experienceOf(specialization);
        launcher = new Launcher(shared.device(), experience);
    }

    boolean isNews(String reason) {
        return experience.isNews(reason);
    }

    void evaluate(ArgumentBatch arguments, ResultBatch results, int firstRow) {
        Batch current = begin(arguments, firstRow);
        int rowCount = results.rowCount() - firstRow;
        current.poor = true;
        if (specialization.latest().isEmpty()) {
            Observation seen = observe(Statuses.rowsWith(RowStatus.PENDING, results, firstRow), current);
            current.poor = seen.tried() > 0;
            if (seen.promising() == 0
                    || (seen.promising() < seen.tried() / 4 && !seen.blocked().isEmpty())) return;
            specialization.build();
        }
        while (true) {
            BoundKernel bound = bind(specialization.latest().orElseThrow());
            int bailed = launcher.run(bound, arguments, results, firstRow);
            current.poor = bailed > rowCount / 4 * 3;
            current.outputFull = bailed > 0 && launcher.isOutputFull(results);
            current.poor &= !current.outputFull;
            if (bailed == 0) return;
            if (LOG.isDebugEnabled())
                LOG.debug("A batch of UDF {}: {}", options.udfName(), Statuses.tally(results, firstRow));
            List<Integer> cold = Statuses.rowsWith(RowStatus.COLD, results, firstRow);
            if (cold.isEmpty() || !improve(bound.program(), cold, rowCount, current)) return;
            // All rows, so that one image stands behind every result.
            Statuses.setAllPending(results, firstRow);
        }
    }

    private Batch begin(ArgumentBatch arguments, int firstRow) {
        Batch current = batch;
        if (current == null || (firstRow == 0 && !current.recomputing)) {
            poorBatches = current != null && current.poor ? poorBatches + 1 : 0;
            if (poorBatches >= MOST_POOR_BATCHES) throw new UnsupportedCodeException(obstacle);
            current = new Batch(arguments);
            batch = current;
        }
        if (current.recomputing) batchesWithoutGrowth = 0;
        current.recomputing = false;
        current.blocked = List.of();
        return current;
    }

    /** Returns whether there is now a newer program than the one that left these rows cold. */
    private boolean improve(CompiledProgram used, List<Integer> cold, int rowCount, Batch current) {
        boolean isLatest = specialization.latest().orElseThrow() == used;
        if (!isLatest) return true;
        if (used.generation() >= MOST_GENERATIONS) return false;
        // Rows that have an effect or throw are cold for good, and looking at them in every batch would be slow.
        boolean urgent = cold.size() > rowCount / COLD_SHARE && Integer.bitCount(++batchesWithoutGrowth) == 1;
        if (!urgent && !experience.isTimeToLook(cold.size())) return false;
        observe(cold, current);
        boolean grown = specialization.build() != used;
        if (grown) batchesWithoutGrowth = 0;
        return grown;
    }

    /** In a shuffled order, since sorted data would show only its first kind of row. */
    private Observation observe(List<Integer> rows, Batch current) {
        List<Integer> order = new ArrayList<>(rows);
        Collections.shuffle(order, new Random(0));
        Observation seen = specialization.observe(function, order, current.arguments::row);
        boolean manyBlocked = (long) seen.blocked().size() * rows.size() * COLD_SHARE
                > (long) seen.tried() * current.arguments.rowCount();
        if (manyBlocked)
            current.blocked = seen.blocked().stream().limit(MOST_PROBED_ROWS).toList();
        seen.obstacle().map(Outcome::describe).ifPresent(reason -> {
            obstacle = "it " + reason;
            if (isNews(reason)) LOG.info("Some rows of UDF {} go to the JVM because {}", options.udfName(), obstacle);
        });
        return seen;
    }

    private BoundKernel bind(CompiledProgram program) {
        if (kernel != null && kernel.program() == program) return kernel;
        if (options.exactMath() && program.approximates()) {
            throw new UnsupportedCodeException(
                    "it calls a transcendental function of Math, and exact results are asked for");
        }
        long start = System.nanoTime();
        Kernel loaded = shared.device().kernel(program.source(), operator, program.recurses());
        if (LOG.isDebugEnabled() && isNews("generation " + program.generation())) {
            LOG.debug(
                    "Kernel {} of UDF {}: {} lines, {}compiled, linked and loaded in {} ms",
                    program.generation(),
                    options.udfName(),
                    program.source().lines().count(),
                    program.recurses() ? "recursive, " : "",
                    (System.nanoTime() - start) / 1_000_000);
            LOG.trace("Its source:\n{}", program.source());
        }
        BoundKernel previous = kernel;
        kernel = new BoundKernel(program, loaded, function, shared.images());
        if (previous != null) previous.close();
        return kernel;
    }

    Verdict review() {
        Batch current = batch;
        if (current == null) return Verdict.KEEP;
        boolean stale = false;
        if (kernel != null) {
            boolean affordable = current.checkCost <= CHECK_BUDGET_FOR_A_ROW * current.arguments.rowCount();
            if (!affordable)
                return discard(current, "checking what it reads after each row that bails out costs too much");
            current.checkCost += kernel.checkCost();
            stale = kernel.dropImageIfStale();
        }
        // The rows that have been read make room in the output for as many more.
        boolean refill = !stale && current.outputFull && ++current.refills <= MOST_REFILLS_FOR_A_BATCH;
        if (!stale && !refill && !isUnblocked(current)) return Verdict.KEEP;
        if (!refill && ++current.recomputes > MOST_RECOMPUTES_FOR_A_BATCH)
            return discard(current, "it keeps changing the state that it reads");
        current.recomputing = true;
        return Verdict.RECOMPUTE;
    }

    private Verdict discard(Batch current, String reason) {
        if (kernel != null) kernel.dropImage();
        current.poor = true;
        obstacle = reason;
        if (isNews(reason)) LOG.info("Some rows of UDF {} go to the JVM because {}", options.udfName(), reason);
        return Verdict.DISCARD;
    }

    /** Whether the JVM has cleared what blocked many rows. Asked after 1, 2, 4 and so on of its rows. */
    private boolean isUnblocked(Batch current) {
        return !current.blocked.isEmpty()
                && Collections.max(current.blocked) < current.arguments.rowCount()
                && Integer.bitCount(++current.reviews) == 1
                && specialization
                                .observe(function, current.blocked, current.arguments::row)
                                .promising()
                        > 0;
    }

    @Override
    public void close() {
        try (launcher) {
            if (kernel != null) kernel.close();
        }
    }
}
