package io.warpfuse.bridge.state;

import io.warpfuse.bridge.reason.EngineReason;
import io.warpfuse.compiler.api.Snapshot;
import io.warpfuse.compiler.reason.Reason;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Knows when one task may have changed what its kernels read. The task says when it runs user code, and no result is
 * used after that until it has been reviewed. All of a task's evaluators share one guard.
 */
public final class Guard {
    private final @Nullable Thread owner;
    private final Backlog backlog = new Backlog();
    /** Read for each row that has effects. */
    private final List<Supplier<@Nullable Snapshot>> readers = new CopyOnWriteArrayList<>();

    private BooleanSupplier mayDefer = () -> true;
    private long userCodeRuns;
    private long epoch;
    private boolean hasUnknownConsumer;
    private boolean usesKernels;
    private boolean argumentsChanged;

    /** @param owner the thread that frees the results, and so the only one to get any */
    public Guard(@Nullable Thread owner) {
        this.owner = owner;
    }

    public boolean isOwnThread() {
        return Thread.currentThread().equals(owner);
    }

    /** Comes before anything runs on the live objects or copies them, and before a batch's memory is used again. */
    public void beforeUserCode() {
        if (!backlog.isEmpty()) backlog.apply();
    }

    /** Names what must be done before effects are left for later. If it returns false, none are. */
    public void deferOnlyIf(BooleanSupplier preparation) {
        mayDefer = preparation;
    }

    boolean mayDefer() {
        return !backlog.isEmpty() || mayDefer.getAsBoolean();
    }

    Backlog backlog() {
        return backlog;
    }

    /** Names one function's image of the moment, which other functions' effects must leave true. */
    public void addReader(Supplier<@Nullable Snapshot> reader) {
        readers.add(reader);
    }

    public void removeReader(Supplier<@Nullable Snapshot> reader) {
        readers.remove(reader);
    }

    /** Whether there is one for which the test holds. */
    boolean hasReader(Predicate<Snapshot> test) {
        for (Supplier<@Nullable Snapshot> reader : readers) {
            Snapshot image = reader.get();
            if (image != null && test.test(image)) return true;
        }
        return false;
    }

    /** Also if it threw. */
    public void ranUserCode() {
        userCodeRuns++;
        epoch++;
    }

    /** A kernel's row has had effects. They spoil no batch's results, but may a value that was kept from an earlier one. */
    void madeEffects() {
        userCodeRuns++;
    }

    public long userCodeRuns() {
        return userCodeRuns;
    }

    /** One kernel has read the objects anew, so the others could show another thread's write as not yet made. */
    public void sawNewerState() {
        epoch++;
    }

    /** Results that were reviewed at another value must be reviewed again. */
    public long epoch() {
        return epoch;
    }

    /** From now on, code that tells nobody can run between any two rows. */
    public void metUnknownConsumer() {
        beforeUserCode();
        hasUnknownConsumer = true;
        ranUserCode();
    }

    public boolean hasUnknownConsumer() {
        return hasUnknownConsumer;
    }

    public void tookKernel() {
        usesKernels = true;
    }

    /** Until then, no argument has been copied, and so none needs watching. */
    public boolean usesKernels() {
        return usesKernels;
    }

    /** User code has written to an array from which any call's arguments may have been copied. */
    public void noteArgumentsChanged() {
        argumentsChanged = true;
    }

    /** Why no kernel's result may be used on this thread, if that is so. */
    public Optional<Reason> objection() {
        if (!isOwnThread()) return Optional.of(Reason.of(EngineReason.OTHER_THREAD));
        return argumentsChanged ? Optional.of(Reason.of(EngineReason.ARGUMENT_CHANGED)) : Optional.empty();
    }
}
