package io.warpfuse.compiler.cli;

import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.CodeFormat;
import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.Source;
import io.warpfuse.compiler.toolchain.cuda.Architecture;
import io.warpfuse.compiler.toolchain.cuda.CodeEntry;
import io.warpfuse.compiler.toolchain.cuda.KernelResources;
import io.warpfuse.compiler.toolchain.cuda.Nvrtc;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

@Command(
        name = "inspect",
        description = "Lists a file's entries, and each kernel's registers and memory.",
        customSynopsis = "warpfuse inspect [options] <source, cubin or fatbin>",
        footer = "A source is compiled first, and other options go to NVRTC.")
final class InspectCommand implements Subcommand {
    @Option(
            names = {"-arch", "--gpu-architecture"},
            paramLabel = "NAME",
            description = "What to compile a source for.")
    @Nullable
    String architecture;

    @Unmatched
    List<String> words = new ArrayList<>();

    @Override
    public void run(Terminal terminal) throws IOException {
        Arguments arguments = Arguments.of(words);
        Code file = terminal.read(arguments.onlyInput());
        Code code = file.format() == CodeFormat.UNKNOWN ? compile(terminal, file, arguments.options()) : file;
        CodeEntry.inspect(code).forEach(entry -> print(entry, terminal.out()));
    }

    private Code compile(Terminal terminal, Code file, List<String> given) throws IOException {
        Source source = MarkedHeaders.supply(terminal.sourceOf(file), given);
        Nvrtc nvrtc = Nvrtc.load(terminal.libraries());
        Architecture chosen = architecture == null ? nvrtc.defaultArchitecture() : Architecture.parse(architecture);
        List<String> options = new ArrayList<>(given);
        options.add("-arch=" + chosen.real());
        Output cubin = nvrtc.compile(source, Nvrtc.Target.CUBIN, options);
        terminal.log(cubin.log());
        return new Code(file.name(), cubin.code().bytes());
    }

    private static void print(CodeEntry entry, PrintStream out) {
        Architecture target = entry.architecture();
        out.println(entry.format() + " for " + (entry.format() == CodeFormat.CUBIN ? target.real() : target.virtual())
                + ", " + entry.bytes() + " bytes" + (entry.name().isEmpty() ? "" : ": " + entry.name()));
        if (!entry.kernels().isEmpty()) {
            out.println("  registers   shared constant    local  kernel");
        }
        for (KernelResources kernel : entry.kernels()) {
            out.printf(
                    "  %9d %8d %8d %8d  %s%n",
                    kernel.registers(),
                    kernel.sharedBytes(),
                    kernel.constantBytes(),
                    kernel.localBytes(),
                    kernel.name());
        }
    }
}
