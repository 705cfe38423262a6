package io.warpfuse.compiler.cache;

import static io.warpfuse.compiler.abi.Operator.FIXED_WIDTH;
import static io.warpfuse.compiler.abi.Operator.VARIABLE_WIDTH;
import static io.warpfuse.compiler.toolchain.Libraries.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.compiler.Subject;
import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.store.Emitted;
import io.warpfuse.compiler.toolchain.CodeFormat;
import io.warpfuse.compiler.toolchain.Libraries;
import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.Source;
import io.warpfuse.compiler.toolchain.cuda.Architecture;
import io.warpfuse.compiler.toolchain.cuda.KernelToolchain;
import io.warpfuse.compiler.toolchain.cuda.Linking;
import io.warpfuse.compiler.toolchain.host.HostCompiler;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KernelCacheTest {
    private static final Architecture AMPERE = new Architecture(80);

    private final KernelToolchain toolchain = KernelToolchain.load(Libraries.PATH);

    @Test
    void twoOperatorsShareOneFragment() {
        CudaKernelCache cache = new CudaKernelCache(toolchain, AMPERE, Optional.empty());
        KernelBinary fixed = cache.get(row("1"), FIXED_WIDTH);
        assertThat(cache.get(row("1"), VARIABLE_WIDTH).key()).isNotEqualTo(fixed.key());
        assertThat(cache.get(row("1"), FIXED_WIDTH)).isEqualTo(fixed);
        assertThat(cache.fragmentStatistics().builds()).isOne();
        assertThat(cache.linkStatistics().builds()).isEqualTo(2);
        assertThat(cache.linkStatistics().memoryHits()).isOne();
    }

    @Test
    void sixtyFourThreadsCauseOneCompile() {
        CudaKernelCache cache = new CudaKernelCache(toolchain, AMPERE, Optional.empty());
        cache.get(row("0"), FIXED_WIDTH);
        cache.get(row("0"), VARIABLE_WIDTH);
        long before = cache.fragmentStatistics().builds();
        Phaser together = new Phaser(64);
        List<CompletableFuture<KernelBinary>> asked = IntStream.range(0, 64)
                .mapToObj(thread -> CompletableFuture.supplyAsync(
                        () -> {
                            together.arriveAndAwaitAdvance();
                            return cache.get(row("1"), thread % 2 == 0 ? FIXED_WIDTH : VARIABLE_WIDTH);
                        },
                        task -> new Thread(task).start()))
                .toList();
        assertThat(asked.stream().map(kernel -> kernel.join().key()).distinct()).hasSize(2);
        assertThat(cache.fragmentStatistics().builds() - before).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void oneSourceNeedsNoFragment(Operator operator) {
        Subject subject = Subject.profiled(x -> Long.toString(x).hashCode(), 12);
        CudaKernelCache cache = new CudaKernelCache(toolchain, AMPERE, Optional.empty());
        Output whole = cache.get(Emitted.of(subject.lowered()).source(), operator, Linking.ONE_SOURCE)
                .output();
        assertThat(whole.code().format()).isEqualTo(CodeFormat.CUBIN);
        assertThat(whole.log()).contains("'wf_operator' for 'sm_80'");
        assertThat(KernelToolchain.largestStackFrame(whole)).isPresent();
        assertThat(cache.fragmentStatistics()).isEqualTo(CacheStatistics.NONE);
    }

    @Test
    void aLaterRunBuildsNothing(@TempDir Path folder) {
        KernelBinary first = new CudaKernelCache(toolchain, AMPERE, DiskCache.open(folder)).get(row("1"), FIXED_WIDTH);
        CudaKernelCache later = new CudaKernelCache(toolchain, AMPERE, DiskCache.open(folder));
        assertThat(later.get(row("1"), FIXED_WIDTH)).usingRecursiveComparison().isEqualTo(first);
        assertThat(later.fragmentStatistics()).isEqualTo(CacheStatistics.NONE);
        assertThat(later.linkStatistics().diskHits()).isOne();
        assertThat(later.linkStatistics().builds()).isZero();
    }

    @Test
    void anOperatorThatTheLinkerRefusesIsCompiledOnce() {
        // IR for a later architecture is refused, as IR from a later release is.
        CudaKernelCache cache = new CudaKernelCache(
                toolchain,
                AMPERE,
                Optional.empty(),
                operator -> Optional.of(toolchain
                        .compile(Source.of(operator), new Architecture(90))
                        .code()));
        assertThat(cache.get(row("1"), FIXED_WIDTH).output().log()).contains("'wf_operator' for 'sm_80'");
        assertThat(cache.get(row("2"), FIXED_WIDTH).output().log()).contains("'wf_operator' for 'sm_80'");
        assertThat(cache.fragmentStatistics().builds()).isEqualTo(3);
    }

    @Test
    void aBadSourceIsCompiledOnceAndNeverLinked() {
        CudaKernelCache cache = new CudaKernelCache(toolchain, AMPERE, Optional.empty());
        assertThatThrownBy(() -> cache.get(row("absent"), FIXED_WIDTH)).hasMessageContaining("absent");
        assertThatThrownBy(() -> cache.get(row("absent"), VARIABLE_WIDTH)).hasMessageContaining("absent");
        assertThat(cache.fragmentStatistics().failures()).isOne();
        assertThat(cache.linkStatistics().builds()).isZero();
    }

    @Test
    void hostLibrariesAreKeptOnDiskToo(@TempDir Path folder) {
        new HostKernelCache(HostCompiler.find(), DiskCache.open(folder)).get(row("1"), FIXED_WIDTH);
        HostKernelCache later = new HostKernelCache(HostCompiler.find(), DiskCache.open(folder));
        later.get(row("1"), FIXED_WIDTH);
        assertThat(later.statistics().diskHits()).isOne();
        assertThat(later.statistics().builds()).isZero();
    }
}
