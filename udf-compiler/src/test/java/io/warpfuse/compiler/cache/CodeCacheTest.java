package io.warpfuse.compiler.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.Digest;
import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.ToolchainException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

// A fault here is a deadlock.
@Timeout(120)
class CodeCacheTest {
    private static final Digest KEY = Digest.of("key");
    private static final Output OUTPUT = new Output(new Code("code", new byte[100_000]), "");

    private final CodeCache cache = new CodeCache(1_000_000, Optional.empty());

    @Test
    void manyThreadsCauseOneBuild() {
        List<Output> outputs = onThreads(
                64,
                thread -> cache.get(KEY, () -> {
                    while (cache.statistics().memoryHits() < 63) {
                        Thread.onSpinWait();
                    }
                    return OUTPUT;
                }));
        assertThat(outputs).hasSize(64).containsOnly(OUTPUT);
        assertThat(cache.statistics().builds()).isOne();
    }

    @Test
    void differentKeysBuildSideBySide() {
        Phaser allBuilding = new Phaser(8);
        onThreads(
                8,
                thread -> cache.get(Digest.of("key" + thread), () -> {
                    allBuilding.arriveAndAwaitAdvance();
                    return OUTPUT;
                }));
        assertThat(cache.statistics().builds()).isEqualTo(8);
    }

    @Test
    void remembersARefusalWithItsLog() {
        for (int attempt = 0; attempt < 3; attempt++) {
            assertThatThrownBy(() -> cache.get(KEY, () -> {
                        throw new ToolchainException("refused", "note\nerror: why");
                    }))
                    .hasMessage("refused: error: why");
        }
        assertThat(cache.statistics())
                .extracting(CacheStatistics::builds, CacheStatistics::failures, CacheStatistics::memoryHits)
                .containsExactly(1L, 1L, 2L);
    }

    @Test
    void triesAgainAfterAnyOtherFailure() {
        assertThatThrownBy(() -> cache.get(KEY, () -> {
                    throw new UncheckedIOException("the disk is full", new IOException());
                }))
                .hasMessage("the disk is full");
        assertThat(cache.get(KEY, () -> OUTPUT)).isEqualTo(OUTPUT);
    }

    @Test
    void anInterruptedTaskLeavesTheBuildToOthers() {
        CompletableFuture<Output> build = new CompletableFuture<>();
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> cache.get(KEY, build::join)).hasMessage("interrupted while waiting for the compiler");
        assertThat(Thread.interrupted()).isTrue();
        build.complete(OUTPUT);
        assertThat(cache.get(KEY, build::join)).isEqualTo(OUTPUT);
        assertThat(cache.statistics().builds()).isOne();
    }

    @Test
    void allWhoWaitForABuildThatTakesTooLongAreReleased() {
        CodeCache impatient = new CodeCache(1_000_000, Optional.empty(), Duration.ofSeconds(1));
        CompletableFuture<Output> build = new CompletableFuture<>();
        onThreads(
                8,
                thread -> assertThatThrownBy(() -> impatient.get(KEY, build::join))
                        .hasMessage("compiling it takes more than 1 s"));
        build.complete(OUTPUT);
        assertThatThrownBy(() -> impatient.get(KEY, () -> OUTPUT)).hasMessage("compiling it takes more than 1 s");
    }

    @Test
    void isBoundedByBytes() {
        for (int request = 0; request < 200; request++) {
            cache.get(Digest.of("key" + request % 100), () -> OUTPUT);
        }
        // Nine fit, and an entry is weighed a moment after its waiters have it.
        assertThat(cache.statistics().memoryHits()).isLessThan(50);
    }

    private static <T> List<T> onThreads(int count, IntFunction<T> work) {
        List<CompletableFuture<T>> started = IntStream.range(0, count)
                .mapToObj(thread ->
                        CompletableFuture.supplyAsync(() -> work.apply(thread), task -> new Thread(task).start()))
                .toList();
        return started.stream().map(CompletableFuture::join).toList();
    }
}
