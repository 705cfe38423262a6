package io.warpfuse.compiler.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.toolchain.Libraries;
import io.warpfuse.compiler.toolchain.cuda.CodeEntry;
import io.warpfuse.compiler.toolchain.cuda.NvFatbin;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FatbinCommandTest extends CommandTestBase {
    private NvFatbin library;

    @BeforeEach
    void compile() {
        library = Libraries.optional(NvFatbin::load);
        succeed("nvrtc kernels.cu -arch=sm_90a -cubin");
    }

    @Test
    void readsEachInputsArchitecture() throws IOException {
        succeed("nvrtc kernels.cu -arch=sm_80 -cubin -o ampere.cubin");
        succeed("nvrtc kernels.cu -arch=compute_75");
        succeed("nvrtc kernels.cu -arch=compute_86 -dlto");
        succeed("fatbin -o all kernels.cubin ampere.cubin kernels.ptx kernels.nvvm");
        assertThat(CodeEntry.inspect(code("all")))
                .extracting(entry -> entry.name() + " " + entry.format() + " "
                        + entry.architecture().real())
                .containsExactlyInAnyOrder(
                        "kernels.cubin cubin sm_90a",
                        "ampere.cubin cubin sm_80",
                        "kernels.ptx PTX sm_75",
                        "kernels.nvvm LTO-IR sm_86");
    }

    @Test
    void takesTheArchitectureOfAnInputThatNamesNone() throws IOException {
        succeed("nvrtc kernels.cu -arch=compute_86 -dlto");
        byte[] unnamed = code("kernels.nvvm").bytes();
        // The first tag of the header is the architecture's.
        unnamed[24] = 0x7F;
        Files.write(folder.resolve("kernels.nvvm"), unnamed);
        assertRefused("fatbin -o out kernels.nvvm", "names its architecture");
        succeed("fatbin -o out -arch=sm_86 kernels.nvvm kernels.cubin");
        assertThat(CodeEntry.inspect(code("out")))
                .extracting(entry -> entry.architecture().real())
                .containsExactlyInAnyOrder("sm_86", "sm_90a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-compress-all", "-compress-all -compress-mode=size", "-compress-all -compress-mode=speed -64"})
    void compressedEntriesReadTheSame(String options) throws IOException {
        succeed("fatbin -o plain -compress=false kernels.cubin");
        succeed("fatbin -o packed kernels.cubin " + options);
        assertThat(code("packed").bytes().length).isLessThan(code("plain").bytes().length / 2);
        assertThat(CodeEntry.inspect(code("packed")))
                .isEqualTo(CodeEntry.inspect(code("plain")))
                .isEqualTo(CodeEntry.inspect(code("kernels.cubin")));
    }

    @Test
    void passesOptionsOn() throws IOException {
        succeed("fatbin -o plain -compress=false kernels.cubin");
        succeed("fatbin -o debug -compress=false -g kernels.cubin");
        assertThat(code("debug").bytes()).isNotEqualTo(code("plain").bytes());
        assertRefused("fatbin -o out -32 kernels.cubin", "could not add kernels.cubin");
        assertRefused("fatbin -o out -unheard-of kernels.cubin", "-unheard-of");
    }

    @Test
    void takesRelocatablePtxFromAHostObject() throws IOException, InterruptedException {
        succeed("nvrtc -rdc=true -arch=compute_80 callee.cu");
        succeed("fatbin -o embedded kernels.cubin");
        assembleObject();
        assertRefused("fatbin -o out object.o", "object.o holds no relocatable PTX");

        succeed("fatbin -o embedded callee.ptx --jit-options=--compile-only");
        assertThat(new String(code("embedded").bytes(), ISO_8859_1)).contains("--compile-only");
        assembleObject();
        succeed("fatbin -o out object.o kernels.cubin");
        assertThat(succeed("inspect out").out()).contains("PTX for compute_80", "cubin for sm_90a");
    }

    private void assembleObject() throws IOException, InterruptedException {
        // The sections of nvcc -dc that nvFatbin reads.
        write("object.s", """
                .section __nv_module_id,"a"
                .asciz "callee"
                .section __nv_relfatbin,"a"
                .balign 8
                .incbin "embedded"
                .section .nvFatBinSegment,"aw"
                .long 0x466243b1, 1
                .quad __nv_relfatbin, 0
                """);
        assertThat(new ProcessBuilder("c++", "-c", "object.s")
                        .directory(folder.toFile())
                        .start()
                        .waitFor())
                .isZero();
    }

    @Test
    void refusesInOneLine() throws IOException {
        // NVIDIA ships no tool that makes an index, so only its refusal can be shown.
        assertRefused("fatbin -o out --index kernels.cu", "could not add kernels.cu: invalid index");
        assertRefused("fatbin -o out kernels.cu", "kernels.cu is not PTX, a cubin or LTO-IR");
        assertRefused("fatbin -o out", "no input file");
        assertRefused("fatbin kernels.cubin", "--output-file");
    }

    @Test
    void theBuilderTellsTheSizeFirst() throws IOException {
        try (NvFatbin.Builder builder = library.builder(List.of()).add(code("kernels.cubin"))) {
            long size = builder.size();
            assertThat(builder.build().bytes()).hasSize((int) size);
        }
    }
}
