package io.warpfuse.compiler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.toolchain.CodeFormat;
import io.warpfuse.compiler.toolchain.Libraries;
import io.warpfuse.compiler.toolchain.cuda.CodeEntry;
import io.warpfuse.compiler.toolchain.cuda.KernelResources;
import io.warpfuse.compiler.toolchain.cuda.NvFatbin;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinkCommandTest extends CommandTestBase {
    @ParameterizedTest
    @CsvSource({"-ptx, -ptx", "-dlto, -dlto", "-cubin, -cubin", "-dlto, -ptx", "-ptx, -cubin"})
    void tellsInputsApartByContent(String callerFormat, String calleeFormat) throws IOException {
        succeed("nvrtc -rdc=true -arch=sm_80 caller.cu -o one " + callerFormat);
        succeed("nvrtc -rdc=true -arch=sm_80 callee.cu -o two " + calleeFormat);
        succeed("link -arch=sm_80 one two -o out");
        assertThat(CodeEntry.inspect(code("out")).get(0).kernels())
                .extracting(KernelResources::name)
                .containsExactly("call");
    }

    @Test
    void takesAFatbin() throws IOException {
        Libraries.optional(NvFatbin::load);
        succeed("nvrtc -rdc=true -arch=sm_80 caller.cu");
        succeed("nvrtc -rdc=true -arch=sm_80 -cubin callee.cu");
        succeed("fatbin -o library callee.cubin");
        succeed("link -arch sm_80 caller.ptx library -o out");
        assertThat(code("out").format()).isEqualTo(CodeFormat.CUBIN);
    }

    @Test
    void passesOptionsOn() throws IOException {
        succeed("nvrtc -dlto -arch=compute_80 kernels.cu");
        assertThat(succeed("link -arch=sm_90 kernels.nvvm -Xptxas=-v -o out").error())
                .contains("registers");
        succeed("link -arch=sm_90 kernels.nvvm -ptx -o out");
        assertThat(text("out")).contains(".target sm_90");
        assertThat(fail("link -arch=sm_90 kernels.nvvm -unheard-of -o other")).contains("-unheard-of");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-ptx", "-dlto", "-cubin"})
    void namesAnUnresolvedSymbol(String format) throws IOException {
        succeed("nvrtc -rdc=true -arch=sm_80 caller.cu -o one " + format);
        assertThat(fail("link -arch=sm_80 one -o out").lines())
                .last()
                .asString()
                .contains("_Z6triplei");
    }

    @ParameterizedTest
    @CsvSource({
        "link kernels.cu -o out, --gpu-architecture",
        "link -arch=sm_80 kernels.cu, --output-file",
        "link -arch=sm_80 -o out, no input file",
        "link -arch=sm_80 absent -o out, absent was not found",
        "link -arch=sm_80 kernels.cu -o out, kernels.cu is not LTO-IR"
    })
    void refusesInOneLine(String line, String reason) throws IOException {
        assertRefused(line, reason);
    }
}
