package io.warpfuse.compiler.toolchain.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.CodeFormat;
import io.warpfuse.compiler.toolchain.Libraries;
import io.warpfuse.compiler.toolchain.LibraryPath;
import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.Source;
import io.warpfuse.compiler.toolchain.ToolchainException;
import io.warpfuse.compiler.toolchain.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class KernelToolchainTest {
    private static final Architecture HOPPER = new Architecture(90);

    private final KernelToolchain toolchain = KernelToolchain.load(Libraries.PATH);

    @ParameterizedTest
    @EnumSource
    void theJarHoldsEachOperator(Operator operator) {
        Code prebuilt = PrebuiltOperators.find(operator).orElseThrow();
        assertThat(prebuilt.format()).isEqualTo(CodeFormat.LTO_IR);
        Output linked = toolchain.link(List.of(prebuilt, fragment(Libraries.row("input.row"))), HOPPER);
        assertThat(linked.log()).contains("Compiling entry function 'wf_operator' for 'sm_90'");
    }

    @ParameterizedTest
    @ValueSource(ints = {75, 80, 89, 100, 120})
    void prebuiltOperatorsLinkForLaterArchitectures(int number) {
        Architecture architecture = new Architecture(number);
        Code row = toolchain
                .compile(Source.ofRow(Libraries.row("1")), architecture)
                .code();
        assertThat(toolchain.link(List.of(operator(), row), architecture).log()).contains("'sm_" + number + "'");
    }

    @Test
    void makesAFatbinWithNvFatbinAndACubinWithout() {
        Libraries.optional(NvFatbin::load);
        List<Code> fragments = List.of(operator(), fragment(Libraries.row("1")));
        assertThat(toolchain.link(fragments, HOPPER).code().format()).isEqualTo(CodeFormat.FATBIN);

        KernelToolchain without = KernelToolchain.load(
                new LibraryPath(false, Libraries.PATH.folders().subList(0, 1)));
        assertThat(without.link(fragments, HOPPER).code().format()).isEqualTo(CodeFormat.CUBIN);
        assertThat(without.linkKey(List.of(), HOPPER)).isNotEqualTo(toolchain.linkKey(List.of(), HOPPER));
    }

    @Test
    void arithmeticIsNeitherFusedNorFlushedNorApproximate() {
        Code row = fragment("""
                #include "launch.cuh"
                WF_DEVICE RowResult wf_row(RowInput input) {
                  const float* f = (const float*)input.arguments;
                  const double* d = (const double*)input.image;
                  return {(u64)wf_double_bits(d[0] * d[1] + d[2] + (f[0] * f[1] + sqrtf(f[2]) / f[3])), 0, 0, VALUE};
                }
                """);
        List<String> options = new ArrayList<>(KernelToolchain.LINK_OPTIONS);
        options.add("-ptx");
        Output ptx = NvJitLink.load(Libraries.PATH).link(HOPPER, List.of(operator(), row), options);
        // ptxas never fuses a multiplication that names its rounding.
        assertThat(new String(ptx.code().bytes(), UTF_8))
                .contains("mul.rn.f64", "mul.rn.f32", "div.rn.f32", "sqrt.rn.f32")
                .doesNotContain("fma.", ".ftz", ".approx");
    }

    @Test
    void reportsTheLargestStackFrame() {
        Code row = fragment("""
                #include "launch.cuh"
                WF_OUTLINE u64 deep(u32 n) {
                  volatile u64 frame[100];
                  frame[n % 100] = n;
                  return n < 2 ? n : deep(n - 1) * deep(n - 2) + frame[n % 7];
                }
                WF_DEVICE RowResult wf_row(RowInput input) { return {deep(input.row), 0, 0, VALUE}; }
                """);
        Output linked = toolchain.link(List.of(operator(), row), HOPPER);
        assertThat(KernelToolchain.largestStackFrame(linked).orElseThrow()).isBetween(800, 1000);
    }

    @Test
    void aDeepExpressionDoesNotOverflowTheCallersStack() {
        String deep = "(input.row ^ ".repeat(3000) + "1" + ")".repeat(3000);
        assertThat(fragment(Libraries.row(deep)).format()).isEqualTo(CodeFormat.LTO_IR);
    }

    @Test
    void aFailedCompileCarriesTheLog() {
        assertThatThrownBy(() -> fragment(Libraries.row("absent")))
                .hasMessage("NVRTC could not compile row.cu: row.cu(2): error: identifier \"absent\" is undefined")
                .isInstanceOfSatisfying(
                        ToolchainException.class, e -> assertThat(e.log()).contains("1 error detected"));
    }

    @Test
    void aRowFunctionWithAnotherSignatureDoesNotLink() {
        Code row = fragment("__device__ int wf_row(int row) { return row; }");
        assertThatThrownBy(() -> toolchain.link(List.of(operator(), row), HOPPER))
                .isInstanceOf(ToolchainException.class)
                .hasMessageContaining("_Z6wf_row8RowInput");
    }

    @Test
    void keysTellSourcesAndArchitecturesApart() {
        Source source = Source.ofRow(Libraries.row("1"));
        assertThat(toolchain.compileKey(source, HOPPER))
                .isEqualTo(toolchain.compileKey(Source.ofRow(Libraries.row("1")), HOPPER))
                .isNotEqualTo(toolchain.compileKey(Source.ofRow(Libraries.row("2")), HOPPER))
                .isNotEqualTo(toolchain.compileKey(new Source(source.name(), source.text()), HOPPER))
                .isNotEqualTo(toolchain.compileKey(source, new Architecture(80)));
    }

    @Test
    void refusesADriverOlderThanEveryLibrary() {
        assertThatThrownBy(() -> KernelToolchain.load(
                        Libraries.PATH, Optional.of(new Version(11, 8)), Optional.empty(), line -> {}))
                .hasMessage("the driver is for CUDA 11.8, and 12 is the least");
    }

    private Code fragment(String source) {
        return toolchain.compile(Source.ofRow(source), HOPPER).code();
    }

    private static Code operator() {
        return PrebuiltOperators.find(Operator.FIXED_WIDTH).orElseThrow();
    }
}
