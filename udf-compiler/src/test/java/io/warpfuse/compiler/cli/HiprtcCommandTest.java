package io.warpfuse.compiler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.toolchain.CodeFormat;
import io.warpfuse.compiler.toolchain.Libraries;
import io.warpfuse.compiler.toolchain.hip.HipRtc;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiprtcCommandTest extends CommandTestBase {
    @BeforeEach
    void needHip() {
        Libraries.optional(HipRtc::load);
    }

    @Test
    void compilesToACodeObject() throws IOException {
        write("sources/beside.h", KERNELS);
        write("sources/main.hip", "#include \"beside.h\"");
        succeed("hiprtc --offload-arch=gfx90a -Dsum=renamed sources/main.hip -o out");
        assertCodeObject("renamed.kd", "amdhsa--gfx90a");
    }

    @Test
    void linksBitcodeForATargetWithFeatures() throws IOException {
        succeed("hiprtc --offload-arch=gfx90a:xnack+ -fgpu-rdc caller.cu -o caller.bc");
        succeed("hiprtc --offload-arch gfx90a:xnack+ -fgpu-rdc callee.cu -o callee.bc");
        assertThat(code("caller.bc").format()).isEqualTo(CodeFormat.LLVM_BITCODE);
        assertThat(fail("link -arch=gfx90a:xnack+ caller.bc -o out")).contains("undefined", "triple");
        assertRefused(
                "link -arch=gfx1100 caller.bc callee.bc -o out", "caller.bc was compiled for gfx90a, not gfx1100");
        succeed("link --offload-arch=gfx90a:xnack+ caller.bc callee.bc -o out");
        assertCodeObject("call.kd", "amdhsa--gfx90a:xnack+");
    }

    @Test
    void aFailureCarriesTheLog() throws IOException {
        standardInput = "__global__ void k() { absent(); }";
        assertThat(fail("hiprtc --offload-arch=gfx90a - -o out")).contains("undeclared identifier 'absent'");
    }

    @ParameterizedTest
    @CsvSource({
        "hiprtc kernels.cu -o out, --offload-arch",
        "hiprtc --offload-arch=gfx999 kernels.cu -o out, is not an AMD target",
        "hiprtc --offload-arch=gfx1100:xnack+ kernels.cu -o out, is not an AMD target",
        "link -arch=gfx90a kernels.cu -o out, kernels.cu is not LLVM bitcode",
        "link -arch=gfx90a -O0 kernels.cu -o out, takes no option such as -O0"
    })
    void refusesInOneLine(String line, String reason) throws IOException {
        assertRefused(line, reason);
    }

    private void assertCodeObject(String... texts) throws IOException {
        assertThat(code("out").format()).isEqualTo(CodeFormat.AMD_CODE_OBJECT);
        assertThat(new String(code("out").bytes(), StandardCharsets.ISO_8859_1)).contains(texts);
    }
}
