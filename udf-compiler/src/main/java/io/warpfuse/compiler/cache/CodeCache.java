package io.warpfuse.compiler.cache;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.warpfuse.compiler.abi.Limits;
import io.warpfuse.compiler.toolchain.CompileThread;
import io.warpfuse.compiler.toolchain.Digest;
import io.warpfuse.compiler.toolchain.NativeHeap;
import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.ToolchainException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * Compiled code by key, in memory and then on disk, bounded by bytes. It holds no task's state.
 *
 * <p>A key is built once however many threads ask, on a thread of its own and under no lock, so a task that is
 * cancelled neither waits for the build nor takes it from the others. A compiler's refusal is remembered, in
 * memory only; any other failure, such as a full disk, is tried again. A build that takes too long counts as refused:
 * NVIDIA's libraries cannot be stopped, so it runs on, and what it makes is only written to disk.
 */
final class CodeCache {
    private sealed interface Outcome {
        Output output();

        int bytes();
    }

    private record Built(Output output) implements Outcome {
        @Override
        public int bytes() {
            return output.code().bytes().length + output.log().length();
        }
    }

    private record Refused(ToolchainException failure) implements Outcome {
        @Override
        public Output output() {
            throw failure;
        }

        @Override
        public int bytes() {
            return failure.log().length();
        }
    }

    private static final int ENTRY_OVERHEAD_BYTES = 1024;

    private final AsyncCache<Digest, Outcome> memory;
    private final Optional<DiskCache> disk;
    private final Duration timeLimit;
    private final LongAdder memoryHits = new LongAdder();
    private final LongAdder diskHits = new LongAdder();
    private final LongAdder builds = new LongAdder();
    private final LongAdder failures = new LongAdder();
    private final LongAdder buildNanoseconds = new LongAdder();

    CodeCache(long memoryBytes, Optional<DiskCache> disk) {
        this(memoryBytes, disk, Limits.COMPILE_TIME);
    }

    CodeCache(long memoryBytes, Optional<DiskCache> disk, Duration timeLimit) {
        this.timeLimit = timeLimit;
        this.disk = disk;
        memory = Caffeine.newBuilder()
                .maximumWeight(memoryBytes)
                .<Digest, Outcome>weigher((key, outcome) -> ENTRY_OVERHEAD_BYTES + outcome.bytes())
                .executor(Runnable::run)
                .buildAsync();
    }

    /** On a miss, {@code prepare} gets the build's inputs and returns the build, which alone is timed and counted. */
    Output prepareAndGet(Digest key, Supplier<Supplier<Output>> prepare) {
        CompletableFuture<Outcome> mine = new CompletableFuture<>();
        CompletableFuture<Outcome> shared = memory.get(key, (absent, executor) -> mine);
        if (shared == mine) {
            Runnable build = () -> guard(key, mine, () -> mine.complete(load(key, prepare)));
            guard(key, mine, () -> CompileThread.execute(build));
        } else {
            memoryHits.increment();
        }
        if (!CompileThread.endsWithin(shared, timeLimit))
            shared.complete(new Refused(ToolchainException.tooSlow(timeLimit)));
        return CompileThread.await(shared).output();
    }

    Output get(Digest key, Supplier<Output> build) {
        return prepareAndGet(key, () -> build);
    }

    CacheStatistics statistics() {
        return new CacheStatistics(
                memoryHits.sum(),
                diskHits.sum(),
                builds.sum(),
                failures.sum(),
                Duration.ofNanos(buildNanoseconds.sum()));
    }

    /** If the step throws, forgets the key before those who wait are told, so that their next try is a new one. */
    private void guard(Digest key, CompletableFuture<Outcome> future, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            memory.asMap().remove(key, future);
            future.completeExceptionally(e);
        }
    }

    private Outcome load(Digest key, Supplier<Supplier<Output>> prepare) {
        Optional<Output> stored = disk.flatMap(folder -> folder.read(key));
        if (stored.isPresent()) {
            diskHits.increment();
            return new Built(stored.get());
        }
        try {
            Output output = measure(prepare.get());
            disk.ifPresent(folder -> folder.write(key, output));
            return new Built(output);
        } catch (ToolchainException failure) {
            return new Refused(failure);
        }
    }

    private Output measure(Supplier<Output> build) {
        long start = System.nanoTime();
        try {
            return build.get();
        } catch (RuntimeException e) {
            failures.increment();
            throw e;
        } finally {
            builds.increment();
            buildNanoseconds.add(System.nanoTime() - start);
            CompileThread.execute(NativeHeap::trim);
        }
    }
}
