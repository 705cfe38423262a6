package io.warpfuse.spark.plan;

import io.warpfuse.compiler.api.Triviality;
import io.warpfuse.compiler.toolchain.CompileThread;
import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.executor.ExecutorRuntime;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BinaryOperator;
import org.slf4j.LoggerFactory;

/**
 * Deciding to leave a UDF alone takes some 250 classes, which would hold up the first query by a tenth of a second.
 * They are loaded while Spark sets up its session instead. No device is opened, and no user's code is read.
 */
public final class Preload {
    private static final AtomicBoolean BEGUN = new AtomicBoolean();

    private Preload() {}

    /** Returns at once. */
    public static void start() {
        if (BEGUN.getAndSet(true)) return;
        CompileThread.execute(() -> {
            try {
                run();
            } catch (RuntimeException | LinkageError e) {
                LoggerFactory.getLogger(Preload.class).debug("The first query will meet this too", e);
            }
        });
    }

    /** Returns whether its example was read to the end. */
    static boolean run() {
        ExecutorRuntime.get().hasOpened(Settings.of(Map.of()).device());
        BinaryOperator<Long> example = (left, right) -> left * 2 + right;
        return Triviality.isTrivial(example);
    }
}
