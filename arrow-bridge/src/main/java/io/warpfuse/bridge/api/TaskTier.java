package io.warpfuse.bridge.api;

import static io.warpfuse.bridge.tier.RunLog.LOG;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.reason.EngineReason;
import io.warpfuse.bridge.state.KernelOptions;
import io.warpfuse.bridge.tier.BatchKernel;
import io.warpfuse.bridge.tier.FunctionState;
import io.warpfuse.bridge.tier.Tier;
import io.warpfuse.compiler.api.Snapshot;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.compiler.reason.UnsupportedCodeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows a function's tier in one task: it opens the kernel when that is wanted, and ends its use after a fault. */
final class TaskTier {
    private final FunctionSpec function;
    private final FunctionState state;
    private final Host host;

    /** Opened with the first batch that wants it, so that an empty partition or a cheap function costs nothing. */
    private @Nullable Workspace workspace;

    private @Nullable Engine opened;
    private boolean ended;
    private volatile boolean mayHaveEffects;
    private Optional<Reason> reason = Optional.empty();
    private Map<Reason, Long> bailOuts = Map.of();

    TaskTier(FunctionSpec function, FunctionState state, Host host) {
        this.function = function;
        this.state = state;
        this.host = host;
        mayHaveEffects = function.mayHaveEffects();
    }

    boolean mayHaveEffects() {
        return mayHaveEffects;
    }

    void forbidEffects() {
        mayHaveEffects = false;
    }

    boolean wantsKernel() {
        if (ended) return false;
        Tier tier = state.tier();
        if (tier == Tier.ON_JVM) state.recall(() -> host.wasBuiltBefore(function.binder()));
        return tier == Tier.BUILDING || tier == Tier.IN_KERNEL;
    }

    boolean isWaiting() {
        return workspace == null ? !state.isEager() : workspace.kernel().isWaiting();
    }

    boolean isBuilding() {
        return workspace != null && workspace.kernel().isBuilding();
    }

    @Nullable
    Snapshot snapshot() {
        return workspace == null ? null : workspace.kernel().snapshot();
    }

    boolean isSharing() {
        return workspace != null && workspace.isSharing();
    }

    boolean hasEnded() {
        return ended;
    }

    /** Null if this batch is the JVM's after all. It blocks only if the function is eager. */
    @Nullable
    Workspace workspace() {
        if (workspace == null && !ended) {
            boolean possible = state.isEager() || host.mayHaveEngine();
            // Opening a device and loading the compiler take most of a second.
            if (possible && !state.isEager() && !state.isPrepared(this::prepare)) return null;
            Optional<Engine> engine = possible ? host.engine() : Optional.empty();
            engine.ifPresentOrElse(this::open, () -> giveUp(Reason.of(EngineReason.NO_GPU)));
        }
        return isWaiting() ? null : workspace;
    }

    private void prepare() {
        host.engine().ifPresent(engine -> kernelOf(engine).close());
    }

    private void open(Engine engine) {
        opened = engine;
        workspace = new Workspace(kernelOf(engine), engine.device(), function, host, this::warnOf);
    }

    private BatchKernel kernelOf(Engine engine) {
        KernelOptions options = new KernelOptions(
                function.name(),
                function.exactMath(),
                state.isEager(),
                function.floating(),
                mayHaveEffects,
                host::stopIfCancelled);
        return engine.open(function.binder().get(), function.result(), options);
    }

    /** Takes what a kernel, the compiler or the device threw. It throws only if the task has been killed. */
    void fail(Throwable cause) {
        release();
        // A kill breaks whatever the task was waiting for, and its reason would keep other tasks from the kernel.
        host.stopIfCancelled();
        Reason because = reasonFor(cause);
        if (cause instanceof DeviceException refusal) {
            warnOf(refusal);
        } else if (!host.parts().isEmpty() && !isOurFault(because)) {
            LOG.debug("UDF {} has no kernel because {}", function.name(), because);
        } else if (state.log().isNews(because)) {
            LOG.warn(
                    "UDF {} stays on the JVM because {}",
                    function.name(),
                    because,
                    because.code() == EngineReason.INTERNAL_FAULT ? cause : null);
        }
        giveUp(because);
    }

    private static boolean isOurFault(Reason reason) {
        return reason.code() == EngineReason.INTERNAL_FAULT || reason.code() == EngineReason.KERNEL_DIFFERS;
    }

    private static Reason reasonFor(Throwable cause) {
        if (cause instanceof UnsupportedCodeException unsupported) return unsupported.reason();
        // Only our own messages are sure to hold no value of a row.
        return cause instanceof DeviceException
                ? Reason.of(EngineReason.DEVICE_REFUSED, String.valueOf(cause.getMessage()))
                : Reason.of(EngineReason.INTERNAL_FAULT, cause.getClass().getName());
    }

    private void warnOf(DeviceException refusal) {
        if (opened != null && isRefusalNews(opened)) {
            LOG.warn(
                    "Rows of UDF {} go to the JVM because the device refused: {}",
                    function.name(),
                    refusal.getMessage());
        }
    }

    /** Its parts are about to meet the same refusal. */
    private boolean isRefusalNews(Engine engine) {
        boolean news = false;
        for (String name : host.parts().isEmpty() ? List.of(function.name()) : host.parts()) {
            news |= engine.isRefusalNews(name);
        }
        return news;
    }

    /** The function is the JVM's for the rest of the task, and maybe in others. */
    void giveUp(Reason because) {
        if (reason.isEmpty()) state.decline(because);
        standAside(because);
    }

    /** For a reason that lies in this task alone. */
    void standAside(Reason because) {
        if (reason.isEmpty()) reason = Optional.of(because);
        release();
    }

    void release() {
        Workspace closing = workspace;
        workspace = null;
        ended = true;
        if (closing == null) return;
        try (closing) {
            bailOuts = closing.kernel().bailOuts();
        } catch (DeviceException e) {
            LOG.debug("The device has failed under UDF {}", function.name(), e);
        } catch (RuntimeException e) {
            if (state.log().isNews(e.getClass())) LOG.warn("Could not release what UDF {} held", function.name(), e);
        }
    }

    Optional<Reason> reason() {
        return reason;
    }

    Map<Reason, Long> bailOuts() {
        return bailOuts;
    }
}
