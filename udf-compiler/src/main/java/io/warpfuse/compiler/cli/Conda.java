package io.warpfuse.compiler.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A conda client, which installs packages from conda-forge. */
record Conda(Path program) {
    static Optional<Conda> find() {
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
        return Stream.of("micromamba", "mamba", "conda")
                .flatMap(name -> Stream.of(path.split(File.pathSeparator)).map(folder -> Path.of(folder, name)))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .map(Conda::new);
    }

    /** Makes the environment, or brings it up to date. */
    void install(Path environment, List<String> packages, PrintStream progress)
            throws IOException, InterruptedException {
        String action = Files.isDirectory(environment.resolve("conda-meta")) ? "install" : "create";
        ProcessBuilder builder =
                new ProcessBuilder(program.toString(), action, "--yes", "--prefix", environment.toString());
        builder.command().addAll(List.of("--override-channels", "--channel", "conda-forge"));
        builder.command().addAll(packages);
        Process process = builder.redirectErrorStream(true).start();
        try (BufferedReader output = process.inputReader(UTF_8)) {
            process.getOutputStream().close();
            output.lines().filter(line -> !line.isBlank()).forEach(progress::println);
            if (process.waitFor() != 0) {
                throw new CommandException(program.getFileName() + " could not install " + String.join(" ", packages));
            }
        } finally {
            process.destroy();
        }
    }
}
