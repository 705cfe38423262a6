package io.warpfuse.compiler.toolchain.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.toolchain.CodeFormat;
import io.warpfuse.compiler.toolchain.Libraries;
import io.warpfuse.compiler.toolchain.Source;
import io.warpfuse.compiler.toolchain.ToolchainException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HostCompilerTest {
    private final HostCompiler compiler = HostCompiler.find();

    @ParameterizedTest
    @EnumSource
    void buildsEachOperator(Operator operator) {
        List<Source> sources = List.of(Source.of(operator), Source.ofRow(Libraries.row("sin((double)input.row)")));
        assertThat(compiler.compile(sources).code().format()).isEqualTo(CodeFormat.HOST_OBJECT);
    }

    @Test
    void aFailedCompileNamesTheLine() {
        assertThatThrownBy(() -> compiler.compile(List.of(Source.ofRow(Libraries.row("absent")))))
                .isInstanceOf(ToolchainException.class)
                .hasMessageContaining("row.cu:2:", "absent")
                .hasMessageNotContaining("\n");
    }

    @Test
    void aMissingRowFunctionFailsAtLinkTime() {
        assertThatThrownBy(() -> compiler.compile(List.of(Source.of(Operator.FIXED_WIDTH))))
                .hasMessageContaining("undefined", "wf_row");
    }

    @Test
    @Timeout(120)
    void aCompilerThatNeverEndsIsGivenUp() {
        assertThatThrownBy(() -> new HostCompiler(List.of("sh", "-c", "sleep 1000; true"), Duration.ofSeconds(1)))
                .hasMessage("compiling it takes more than 1 s");
    }

    @Test
    void aMissingCompilerIsNamed() {
        assertThatThrownBy(() -> HostCompiler.of("no-such-compiler"))
                .hasMessage("the C++ compiler 'no-such-compiler' was not found: install g++, or name one in CXX");
    }
}
