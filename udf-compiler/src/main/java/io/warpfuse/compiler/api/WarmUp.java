package io.warpfuse.compiler.api;

import io.warpfuse.compiler.abi.Row;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.cache.DiskCache;
import io.warpfuse.compiler.model.hotspot.JitDirectives;
import io.warpfuse.compiler.store.ProgramStore;
import io.warpfuse.compiler.toolchain.CompileThread;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongUnaryOperator;
import javax.management.JMException;
import org.slf4j.LoggerFactory;

/** A JVM's first program spends longer on loading the compiler than in it. That can pass while the device opens. */
public final class WarmUp {
    /**
     * HotSpot would spend several times longer optimizing these than a build spends in them, on the tasks' cores. The
     * interpreter runs long enough to repay that. ASM is named as it is shaded, since any other copy is the user's.
     */
    private static final List<String> BRIEFLY_HOT = List.of(
            "io.warpfuse.compiler.bytecode",
            "io.warpfuse.compiler.ir",
            "io.warpfuse.compiler.specialize",
            "io.warpfuse.compiler.pass",
            "io.warpfuse.compiler.lower",
            "io.warpfuse.compiler.emit",
            "io.warpfuse.shaded.asm");

    private static final AtomicBoolean DIRECTED = new AtomicBoolean();

    private WarmUp() {}

    /** Returns at once. Where the disk cache has entries, only the code that reads them is loaded. */
    public static void start(Optional<Path> cacheFolder) {
        CompileThread.execute(() -> {
            if (!DIRECTED.getAndSet(true)) spareTheJit();
            try {
                run(cacheFolder);
            } catch (IOException | RuntimeException | LinkageError e) {
                LoggerFactory.getLogger(WarmUp.class).debug("The first UDF will meet this too", e);
            }
        });
    }

    private static void spareTheJit() {
        try {
            JitDirectives.neverOptimize(BRIEFLY_HOT, Path.of(System.getProperty("java.io.tmpdir")));
        } catch (IOException | JMException | RuntimeException | LinkageError e) {
            LoggerFactory.getLogger(WarmUp.class).debug("HotSpot will optimize the compiler too", e);
        }
    }

    /** Returns whether it made a program. No native compiler runs, and nothing is stored. */
    static boolean run(Optional<Path> cacheFolder) throws IOException {
        Optional<DiskCache> disk = cacheFolder.flatMap(DiskCache::open);
        RowFunction nothing = Row::setNull;
        Specialization.of(nothing, new ProgramStore(cacheFolder)).restore(nothing);
        if (disk.isPresent() && !disk.get().isEmpty()) return false;

        RowFunction example = WarmUp::example;
        Row row = (Row) Proxy.newProxyInstance(
                Row.class.getClassLoader(), new Class<?>[] {Row.class}, (proxy, method, arguments) -> 7L);
        Specialization specialization = Specialization.of(example);
        if (specialization.observe(example, List.of(0), unused -> row).promising() == 0) return false;
        specialization.build().snapshot(example).close();
        return true;
    }

    /** A loop, a box, a closure and a string, so that each pass has something to do. */
    private static void example(Row row) {
        Long count = row.getLong(0);
        LongUnaryOperator step = value -> value * count % 10;
        StringBuilder digits = new StringBuilder();
        for (int index = 0; index < count; index++) digits.append((char) ('0' + step.applyAsLong(index)));
        row.setBits(digits.toString().hashCode());
    }
}
