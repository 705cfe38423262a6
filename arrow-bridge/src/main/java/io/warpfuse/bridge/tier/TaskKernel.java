package io.warpfuse.bridge.tier;

import static io.warpfuse.bridge.tier.RunLog.LOG;

import io.warpfuse.bridge.column.ArgumentBatch;
import io.warpfuse.bridge.column.ResultBatch;
import io.warpfuse.bridge.launch.BoundKernel;
import io.warpfuse.bridge.launch.KernelLoader;
import io.warpfuse.bridge.launch.Launcher;
import io.warpfuse.bridge.policy.Allowance;
import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.bridge.reason.EngineReason;
import io.warpfuse.bridge.state.BatchReview;
import io.warpfuse.bridge.state.Effects;
import io.warpfuse.bridge.state.Journals;
import io.warpfuse.bridge.state.SpotCheck;
import io.warpfuse.bridge.state.Verdict;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.api.CompiledProgram;
import io.warpfuse.compiler.api.Snapshot;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.compiler.reason.RowReason;
import io.warpfuse.compiler.reason.UnsupportedCodeException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs one task's batches through the newest kernel of one function, and has that built and improved. */
public final class TaskKernel implements BatchKernel {
    private final KernelLoader loader;
    private final Subject subject;
    private final KernelBuilder builder;
    private final Experience experience;
    private final Profiling profiling;
    private final SpotCheck spotCheck;
    private final BailOuts bailOuts = new BailOuts();
    private final Launcher launcher;
    private final Journals journals;
    private @Nullable BoundKernel kernel;
    private @Nullable Runnable postponedLook;

    /** What the kernel writes to: the caller's batch, or that of the journals. */
    private @Nullable ResultBatch launched;

    private @Nullable Snapshot launchedWith;

    private BatchReview review = new BatchReview();
    private boolean begun;
    private boolean started;
    private boolean recomputing;
    private boolean outputFull;

    /** Whether most rows of the last batch were the JVM's. */
    private boolean poor;

    private int poorBatches;
    private long kernelsTaken;
    private long rowsSinceCheck;

    /** Whether the image was compared with the live objects, or taken from them, for the pass in hand. */
    private boolean checked;

    public TaskKernel(KernelLoader loader, Subject subject, KernelBuilder builder) {
        this.loader = loader;
        this.subject = subject;
        this.builder = builder;
        experience = builder.experience();
        profiling = new Profiling(subject, builder);
        spotCheck = new SpotCheck(subject.function(), subject.options());
        journals = new Journals(loader.device(), subject.function());
        launcher = new Launcher(loader, experience.sizes(), subject.options());
    }

    @Override
    public boolean isWaiting() {
        return isBuilding() && (builder.ready() == null || poor);
    }

    @Override
    public boolean isBuilding() {
        return !subject.options().waits() && !builder.currentJob().isDone();
    }

    @Override
    public boolean mayImprove() {
        return !subject.options().waits() && builder.isGrowing();
    }

    @Override
    public void start(ArgumentBatch arguments, ResultBatch results, int firstRow) {
        recomputing = false;
        begin(arguments, true);
        begun = true;
        CompiledProgram program = builder.ready();
        if (program == null) return;
        launch(program, arguments, results, firstRow);
        started = true;
    }

    @Override
    public boolean isReady() {
        return builder.ready() != null && !poor;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean resume(int rows) {
        experience.requireTrust();
        review = new BatchReview();
        noticeOtherThreads(rows);
        profiling.beginBatch(false);
        return launchedWith != null && launchedWith == snapshot();
    }

    @Override
    public boolean learnFrom(ResultBatch rows, ArgumentBatch arguments, IntUnaryOperator entryOf) {
        bailOuts.add(rows);
        List<Integer> cold = rows.rowsWith(RowStatus.COLD, 0);
        cold.replaceAll(entryOf::applyAsInt);
        return !cold.isEmpty()
                && profiling.improve(Objects.requireNonNull(kernel), arguments, cold, rows.rowCount()) != null;
    }

    @Override
    public boolean isDone() {
        return !started || launcher.advance();
    }

    @Override
    public void keepBusy() {
        if (started) launcher.keepBusy();
    }

    @Override
    public void abandon() {
        launcher.abandon();
        begun = false;
        started = false;
    }

    @Override
    public void evaluate(ArgumentBatch arguments, ResultBatch results, int firstRow) {
        boolean firstPass = begun || (firstRow == 0 && !recomputing);
        if (!begun) begin(arguments, firstPass);
        begun = false;
        profiling.forgetSkipped(results);
        if (!started) {
            CompiledProgram program = builder.ready();
            if (program == null) {
                program = profiling.first(arguments, results.rowsWith(RowStatus.PENDING, firstRow));
                // Tasks that do not wait share the builder's count of samples that were no use.
                poor = subject.options().waits();
                if (program == null) return;
            }
            launch(program, arguments, results, firstRow);
        }
        started = false;
        int bailed = finishAndImprove(arguments, results, firstRow, firstPass);
        outputFull = bailed > 0 && Launcher.isOutputFull(Objects.requireNonNull(launched));
        if (!review.isFairSample()) return;
        poor = Policy.isPoorBatch(bailed, review.endRow(results.rowCount()) - firstRow) && !outputFull;
        if (bailed > 0 && firstPass) bailOuts.add(results);
        if (bailed > 0 && LOG.isDebugEnabled()) {
            LOG.debug("A batch of UDF {}: {}", subject.options().udfName(), results.tally(firstRow));
        }
        verify(arguments, results, firstRow);
    }

    private void begin(ArgumentBatch arguments, boolean newBatch) {
        experience.requireTrust();
        if (!subject.options().waits()) builder.raiseFailure();
        if (newBatch) {
            poorBatches = poor ? poorBatches + 1 : 0;
            if (Policy.endKernel(poorBatches)) {
                throw new UnsupportedCodeException(review.discarded().orElse(experience.obstacle()));
            }
            review = new BatchReview();
            if (kernel != null && kernel.isWorthRenewing()) kernel.drop();
            noticeOtherThreads(arguments.rowCount());
        }
        postponedLook = null;
        if (review.isFairSample()) profiling.beginBatch(recomputing);
        recomputing = false;
        outputFull = false;
    }

    /** Nobody tells us of another thread's write. Until it is noticed, the task is as one that ran before it. */
    private void noticeOtherThreads(int rows) {
        rowsSinceCheck += rows;
        checked = kernel == null || Policy.canCheckBatch(kernel.checkCost(), rowsSinceCheck);
        if (!checked) return;
        rowsSinceCheck = 0;
        if (kernel != null && !kernel.dropIfStale() && kernel.hasFilledBlanks()) kernel.drop();
    }

    private void launch(CompiledProgram program, ArgumentBatch arguments, ResultBatch results, int firstRow) {
        launched = program.keepsJournal() ? journals.begin(arguments, results) : results;
        launcher.start(bind(program), arguments, launched, firstRow, review.endRow(results.rowCount()));
        launchedWith = snapshot();
    }

    /** Returns how many rows have bailed out. */
    private int finish(BoundKernel used, ResultBatch results, int firstRow) {
        int bailed = launcher.finish(used, Objects.requireNonNull(launched), firstRow);
        if (!used.program().keepsJournal()) return bailed;
        journals.unpack(
                Objects.requireNonNull(used.snapshot()),
                results,
                firstRow,
                review.endRow(results.rowCount()),
                subject.options().mayHaveEffects());
        return results.countBailed(firstRow);
    }

    private int finishAndImprove(ArgumentBatch arguments, ResultBatch results, int firstRow, boolean firstPass) {
        while (true) {
            BoundKernel used = Objects.requireNonNull(kernel);
            int bailed = finish(used, results, firstRow);
            if (!review.isFairSample()) return bailed;
            List<Integer> cold = bailed == 0 ? List.of() : results.rowsWith(RowStatus.COLD, firstRow);
            int rows = review.endRow(results.rowCount()) - firstRow;
            boolean mayPostpone = !subject.options().waits() || experience.wasOnlyBlocked(used.program());
            if (firstPass && poorBatches == 0 && mayPostpone && Policy.isPoorBatch(cold.size(), rows)) {
                // The JVM's first row may clear their way, as by fetching a broadcast. A second such batch shows that
                // it did not.
                postponedLook = () -> {
                    if (arguments.rowCount() > cold.get(cold.size() - 1))
                        profiling.improve(used, arguments, cold, rows);
                };
                return bailed;
            }
            CompiledProgram better = cold.isEmpty() ? null : profiling.improve(used, arguments, cold, rows);
            if (better == null) return bailed;
            // All rows, so that one image stands behind every result.
            results.reopen(firstRow);
            launch(better, arguments, results, firstRow);
        }
    }

    private void verify(ArgumentBatch arguments, ResultBatch results, int firstRow) {
        BoundKernel used = Objects.requireNonNull(kernel);
        // Once what it read has changed, a finished row may give another result on the JVM, or have an effect there.
        if (checked
                && used.isCurrent()
                && !spotCheck.passes(used.program(), arguments, results, firstRow, journals::hasEffects)
                && used.isCurrent()) {
            distrust();
        }
        experience.requireTrust();
    }

    private void distrust() {
        experience.distrust(
                subject.isHandWritten()
                        ? Reason.of(EngineReason.TWIN_DIFFERS)
                        : Reason.of(EngineReason.KERNEL_DIFFERS, loader.device().name(), Runtime.version()));
    }

    @Override
    public @Nullable Snapshot snapshot() {
        return kernel == null ? null : kernel.snapshot();
    }

    @Override
    public @Nullable Journals journals() {
        return kernel != null && kernel.program().keepsJournal() ? journals : null;
    }

    @Override
    public Effects.Turn applyEffects(Effects effects, ResultBatch results, int row, boolean watched) {
        BoundKernel used = Objects.requireNonNull(kernel);
        if (!checked || !spotCheck.isDueInTurn() || !effects.mayRunInTurn(journals, row) || !used.isCurrent())
            return effects.apply(journals, row, watched);
        // If another thread has changed what the row read, its value is that of a moment ago.
        if (spotCheck.passesInTurn(effects.runInTurn(journals, row), results, row) || !used.isCurrent())
            return Effects.Turn.APPLIED;
        // The review after this row ends the kernel. Until then the caller may read the rows that it has taken.
        distrust();
        return Effects.Turn.REFUSED;
    }

    private BoundKernel bind(CompiledProgram program) {
        if (kernel != null && kernel.program() == program) return kernel;
        BoundKernel previous = kernel;
        kernel = subject.load(program, loader);
        kernelsTaken++;
        checked = true;
        poorBatches = subject.options().waits() ? poorBatches : 0;
        if (previous != null) previous.close();
        return kernel;
    }

    @Override
    public Verdict review(int row, Allowance allowed) {
        experience.requireTrust();
        Verdict verdict = review.review(kernel, row, allowed, outputFull, profiling::isUnblocked);
        if (postponedLook != null && verdict == Verdict.KEEP) postponedLook.run();
        postponedLook = null;
        recomputing |= verdict == Verdict.RECOMPUTE;
        if (verdict == Verdict.DISCARD) {
            poor = true;
            experience.logObstacle(
                    subject.options().udfName(), review.discarded().orElseThrow());
        }
        return verdict;
    }

    @Override
    public boolean readsState() {
        return kernel == null || kernel.checkCost() > 0;
    }

    @Override
    public boolean isUndisturbed() {
        if (kernel != null && !Policy.canCheckEachRow(kernel.checkCost())) {
            throw new UnsupportedCodeException(EngineReason.COSTLY_ROW_CHECKS);
        }
        // With no kernel there is no result to be wrong.
        return kernel == null || kernel.isCurrent();
    }

    @Override
    public boolean takeRefreshed() {
        return kernel != null && kernel.takeRefreshed();
    }

    /** A kernel that this task took and did not have to report as compiled was in a cache. */
    @Override
    public BuildCosts takeBuildCosts() {
        BuildCosts built = builder.takeCosts();
        long hits = Math.max(0, kernelsTaken - built.compilations());
        kernelsTaken -= hits + built.compilations();
        return new BuildCosts(built.nanoseconds(), built.compilations(), hits);
    }

    @Override
    public Map<Reason, Long> bailOuts() {
        return bailOuts.byReason(
                subject.isHandWritten() ? Map.of(Reason.of(RowReason.LEFT_TO_TWIN), 1.0) : experience.coldShares());
    }

    @Override
    public void close() {
        // The stream must be done with the module and the image before they go.
        try (journals) {
            launcher.close();
        } finally {
            if (kernel != null) kernel.close();
        }
    }
}
