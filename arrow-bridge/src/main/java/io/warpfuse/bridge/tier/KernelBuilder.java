package io.warpfuse.bridge.tier;

import static io.warpfuse.bridge.tier.RunLog.LOG;

import io.warpfuse.bridge.launch.KernelLoader;
import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.compiler.api.CompiledProgram;
import io.warpfuse.compiler.api.Observation;
import io.warpfuse.compiler.api.Specialization;
import io.warpfuse.compiler.reason.UnsupportedCodeException;
import io.warpfuse.compiler.toolchain.CompileThread;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Profiles and builds the kernels of one piece of code for all functions and tasks that have it, one job at a time, off their threads. Between jobs it
 * holds no class of the user's, since it is the value of a weak key.
 */
public final class KernelBuilder {

    private static final Observation NOTHING_SEEN = new Observation(0, 0, List.of(), List.of());

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** Of jobs that no task waits for, this many run at once, and each may profile on as many threads. */
    private static final int BACKGROUND_CORES = Math.max(1, CORES / 4);

    private static final Semaphore BACKGROUND = new Semaphore(BACKGROUND_CORES);

    private final KernelLoader loader;
    private final Experience experience = new Experience();
    private final AtomicReference<BuildCosts> costs = new AtomicReference<>(BuildCosts.NONE);
    private volatile CompletableFuture<Observation> job = CompletableFuture.completedFuture(NOTHING_SEEN);

    /** The specialization keeps its latest program, and a job keeps the one before. */
    private volatile WeakReference<CompiledProgram> ready = new WeakReference<>(null);

    private volatile boolean growing = true;

    public KernelBuilder(KernelLoader loader) {
        this.loader = loader;
    }

    Experience experience() {
        return experience;
    }

    /** The newest program whose kernel the device has in its caches. */
    @Nullable
    CompiledProgram ready() {
        return ready.get();
    }

    /** False once a look at cold rows has given no new program, or no more may be built. */
    boolean isGrowing() {
        return growing;
    }

    CompletableFuture<Observation> currentJob() {
        return job;
    }

    BuildCosts takeCosts() {
        return costs.getAndSet(BuildCosts.NONE);
    }

    /** Throws what ended the last job, once. It is how tasks that do not wait hear of it. */
    synchronized void raiseFailure() {
        if (job.isCompletedExceptionally()) {
            CompletableFuture<Observation> failed = job;
            job = CompletableFuture.completedFuture(NOTHING_SEEN);
            CompileThread.await(failed);
        }
    }

    /**
     * Starts a job, unless one is running or has replaced the program that the caller knows.
     *
     * @param rebuild whether a larger profile is worth a new kernel
     */
    synchronized Optional<CompletableFuture<Observation>> offer(
            Subject subject, @Nullable CompiledProgram known, Supplier<Sample> rows, boolean rebuild) {
        if (!job.isDone() || ready() != known) return Optional.empty();
        Sample sample = rows.get();
        try {
            job = CompletableFuture.supplyAsync(
                    () -> runInTurn(subject, known, sample, rebuild), CompileThread::executeWithCallersLoader);
        } catch (RuntimeException | Error e) {
            sample.close();
            throw e;
        }
        return Optional.of(job);
    }

    private Observation runInTurn(Subject subject, @Nullable CompiledProgram known, Sample sample, boolean rebuild) {
        int permits = subject.options().waits() ? 0 : 1;
        BACKGROUND.acquireUninterruptibly(permits);
        long start = System.nanoTime();
        try (sample) {
            return known == null ? buildFirst(subject, sample) : extend(subject, known, sample, rebuild);
        } finally {
            Reference.reachabilityFence(known);
            costs.accumulateAndGet(
                    new BuildCosts(System.nanoTime() - start, loader.takeCompilations(), 0), BuildCosts::plus);
            BACKGROUND.release(permits);
        }
    }

    private Observation buildFirst(Subject subject, Sample sample) {
        Specialization specialization = subject.specialization();
        if (specialization.restore(subject.function())) {
            publish(subject, specialization.latest().orElseThrow());
            return NOTHING_SEEN;
        }
        Observation seen = observe(subject, sample, true);
        if (Policy.isPromising(seen.tried(), seen.promising(), !seen.blocked().isEmpty())) {
            publish(subject, specialization.build());
        } else if (!subject.options().waits() && experience.hasLookedInVainEnough()) {
            throw new UnsupportedCodeException(experience.obstacle());
        }
        return seen;
    }

    private Observation extend(Subject subject, CompiledProgram known, Sample sample, boolean rebuild) {
        Observation seen = observe(subject, sample, rebuild);
        CompiledProgram program = rebuild ? subject.specialization().build() : known;
        if (program != known) publish(subject, program);
        if (rebuild && program == known && Policy.isPoorBatch(seen.blocked().size(), seen.tried()))
            experience.noteOnlyBlocked(program);
        if (rebuild) growing = program != known && Policy.mayRebuild(program.generation());
        return seen;
    }

    private Observation observe(Subject subject, Sample sample, boolean forABuild) {
        int cores = subject.options().waits() ? CORES : BACKGROUND_CORES;
        Observation seen = sample.observe(subject, cores, forABuild);
        experience.saw(seen);
        if (!seen.obstacles().isEmpty())
            experience.logObstacle(subject.options().udfName(), experience.obstacle());
        return seen;
    }

    private void publish(Subject subject, CompiledProgram program) {
        long start = System.nanoTime();
        subject.load(program, loader).close();
        ready = new WeakReference<>(program);
        subject.specialization().keep(program);
        if (LOG.isDebugEnabled()) {
            String source = program.source(subject.options().exactMath());
            LOG.debug(
                    "Kernel {} of UDF {}: {} lines, {}compiled, linked and loaded in {} ms",
                    program.generation(),
                    subject.options().udfName(),
                    source.lines().count(),
                    program.recurses() ? "recursive, " : "",
                    (System.nanoTime() - start) / 1_000_000);
            LOG.trace("Its source:\n{}", source);
        }
    }
}
