package io.warpfuse.compiler.cli;

import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.CodeFormat;
import io.warpfuse.compiler.toolchain.cuda.Architecture;
import io.warpfuse.compiler.toolchain.cuda.NvFatbin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

@Command(
        name = "fatbin",
        description = "Packs code for several architectures into a fatbin.",
        customSynopsis = "warpfuse fatbin -o FILE [options] <inputs>",
        footer =
                "Inputs are PTX, cubins, LTO-IR and host objects with relocatable PTX. Other options go to nvFatbin, such as -compress=false, -compress-all, -64 and -g.")
final class FatbinCommand implements Subcommand {
    @Option(
            names = {"-o", "--output-file"},
            required = true,
            paramLabel = "FILE")
    String outputFile = "";

    @Option(
            names = {"-arch", "--gpu-architecture"},
            paramLabel = "NAME",
            description = "For inputs that name none.")
    @Nullable
    String architecture;

    @Option(names = "--index", paramLabel = "FILE", description = "Adds an index entry.")
    List<String> indexes = new ArrayList<>();

    @Option(names = "--jit-options", paramLabel = "OPTIONS", description = "Stored with PTX and LTO-IR for the driver.")
    String driverOptions = "";

    @Unmatched
    List<String> words = new ArrayList<>();

    @Override
    public void run(Terminal terminal) throws IOException {
        Arguments arguments = Arguments.of(words);
        List<Code> inputs =
                arguments.inputs().isEmpty() && !indexes.isEmpty() ? List.of() : arguments.readInputs(terminal);
        try (NvFatbin.Builder fatbin = NvFatbin.load(terminal.libraries()).builder(arguments.options())) {
            inputs.forEach(input -> add(fatbin, input));
            for (String index : indexes) {
                fatbin.addIndex(terminal.read(index));
            }
            terminal.write(outputFile, fatbin.build());
        }
    }

    private void add(NvFatbin.Builder fatbin, Code input) {
        if (input.format() == CodeFormat.HOST_OBJECT) {
            fatbin.addRelocatable(input);
        } else {
            fatbin.add(input, Optional.ofNullable(architecture).map(Architecture::parse), driverOptions);
        }
    }
}
