package io.warpfuse.compiler.cli;

import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.Source;
import io.warpfuse.compiler.toolchain.hip.HipRtc;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

@Command(
        name = "hiprtc",
        description = "Compiles HIP device code for an AMD GPU. Warpfuse never runs it.",
        customSynopsis = "warpfuse hiprtc --offload-arch=NAME -o FILE [options] <file or ->",
        footer = "Other options go to hipRTC. With -fgpu-rdc the output is LLVM bitcode, else a code object.")
final class HiprtcCommand implements Subcommand {
    @Option(names = "--offload-arch", required = true, paramLabel = "NAME", description = "Such as gfx90a:xnack+.")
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
        Source source = terminal.sourceOf(terminal.read(arguments.onlyInput()));
        // hipRTC compiles a copy, under this name in a folder of its own, so it must be told where the headers are.
        Path file = Path.of(source.name()).toAbsolutePath();
        List<String> options = new ArrayList<>(List.of("-I" + file.getParent()));
        options.addAll(arguments.options());
        Output output = HipRtc.load(terminal.libraries())
                .compile(new Source(String.valueOf(file.getFileName()), source.text()), target, options);
        terminal.log(output.log());
        terminal.write(outputFile, output.code());
    }
}
