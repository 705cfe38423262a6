package io.warpfuse.compiler.cli;

import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.cuda.Architecture;
import io.warpfuse.compiler.toolchain.cuda.NvJitLink;
import io.warpfuse.compiler.toolchain.hip.Comgr;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

@Command(
        name = "link",
        description = "Links device code to a cubin, or to an AMD code object.",
        customSynopsis = "warpfuse link -arch=NAME -o FILE [options] <inputs>",
        footer = "Inputs are LTO-IR, PTX, cubins and fatbins; for AMD, LLVM bitcode. Other options go to nvJitLink.")
final class LinkCommand implements Subcommand {
    @Option(
            names = {"-arch", "--gpu-architecture", "--offload-arch"},
            required = true,
            paramLabel = "NAME",
            description = "Such as sm_90 or gfx90a:xnack+.")
    String target = "";

    @Option(
            names = {"-o", "--output-file"},
            required = true,
            paramLabel = "FILE")
    String outputFile = "";

    @Unmatched
    List<String> words = new ArrayList<>();

    @Override
    public void run(Terminal terminal) throws IOException {
        Arguments arguments = Arguments.of(words);
        List<Code> inputs = arguments.readInputs(terminal);
        Output linked;
        if (!target.startsWith("gfx")) {
            linked = NvJitLink.load(terminal.libraries()).link(Architecture.parse(target), inputs, arguments.options());
        } else if (arguments.options().isEmpty()) {
            linked = Comgr.load(terminal.libraries()).link(target, inputs);
        } else {
            throw new CommandException("a link for AMD takes no option such as "
                    + arguments.options().get(0));
        }
        terminal.log(linked.log());
        terminal.write(outputFile, linked.code());
    }
}
