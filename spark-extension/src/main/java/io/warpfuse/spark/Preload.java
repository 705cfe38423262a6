package io.warpfuse.spark;

import io.warpfuse.bridge.api.Evaluator;
import io.warpfuse.bridge.tier.FunctionStates;
import io.warpfuse.compiler.api.Triviality;
import io.warpfuse.compiler.toolchain.CompileThread;
import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.executor.ExecutorRuntime;
import io.warpfuse.spark.explain.log.ListenToExecutors;
import io.warpfuse.spark.plan.OffloadUdfs;
import io.warpfuse.spark.plan.WatchOutput;
import io.warpfuse.spark.report.CallReport;
import io.warpfuse.spark.report.DeviceReport;
import io.warpfuse.spark.task.spec.Precautions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BinaryOperator;
import org.slf4j.LoggerFactory;

/**
 * Does what it safely can of the first query's one-time work, while Spark sets up its session.
 *
 * <p>Code that uses Spark is loaded, and never run. A made-up plan would take ids that users see, and initializing Spark's
 * classes beside the user's thread could deadlock, since they form cycles.
 */
final class Preload {
    private static final AtomicBoolean BEGUN = new AtomicBoolean();

    private Preload() {}

    /** Returns at once. It does nothing on one core, which it would take from the session. */
    static void start() {
        if (BEGUN.getAndSet(true) || Runtime.getRuntime().availableProcessors() == 1) return;
        try {
            // On this thread, since Spark parses their sizes.
            Settings defaults = Settings.of(Map.of());
            CompileThread.execute(() -> {
                try {
                    run(defaults);
                } catch (Exception | LinkageError | VirtualMachineError e) {
                    note(e);
                }
            });
        } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
            note(e);
        }
    }

    private static void note(Throwable failure) {
        LoggerFactory.getLogger(Preload.class).debug("Loading ahead of the first query stopped", failure);
    }

    /** Returns whether its examples came out as they should. */
    static boolean run(Settings settings) throws IOException, ClassNotFoundException {
        ExecutorRuntime.get().hasOpened(settings.device());
        BinaryOperator<Long> example = (left, right) -> left * 2 + right;
        boolean trivial = Triviality.isTrivial(example);
        ClassWalk.from(
                List.of(OffloadUdfs.class, WatchOutput.class, ListenToExecutors.class),
                List.of(Preload.class.getPackageName(), Evaluator.class.getPackageName()));
        // Not the executor's own states, which would keep it.
        new FunctionStates().of(0, false, 0).tier();
        // To read or hash a record, the JDK writes classes for its fields' types.
        List<Record> sent = List.of(
                settings,
                new Precautions(false, List.of(), false),
                new CallReport(
                        0, CallReport.NO_EXECUTION, "", "", 0, 0, 0, CallReport.Balance.NONE, null, false, Map.of()),
                DeviceReport.of(0, "", Optional.empty()));
        return trivial && copy(sent).hashCode() == sent.hashCode();
    }

    private static Object copy(Object value) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            return in.readObject();
        }
    }
}
