package io.warpfuse.compiler.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One compile's times, in the columns of {@code nvcc --time}. */
record TimeTable(String input, String output, String architecture, Duration compile, Duration own) {
    private static final String HEADER =
            "source file name,phase name,phase input files,phase output file,arch,tool,metric,unit\n";

    String withHeader() {
        return HEADER + rows();
    }

    void appendTo(Path file) throws IOException {
        try (FileChannel table = FileChannel.open(file, CREATE, APPEND)) {
            // A parallel build shares the file, and only one of its compiles may find it empty. Closing unlocks.
            table.lock();
            table.write(UTF_8.encode(table.size() == 0 ? withHeader() : rows()));
        }
    }

    private String rows() {
        return row("nvrtcCompileProgram", "nvrtc", compile) + row("driver", "warpfuse", own);
    }

    private String row(String phase, String tool, Duration time) {
        String milliseconds = String.format(Locale.ROOT, "%.3f", time.toNanos() / 1e6);
        return Stream.of(input, phase, input, output, architecture, tool, milliseconds, "ms")
                .map(TimeTable::quote)
                .collect(Collectors.joining(",", "", "\n"));
    }

    private static String quote(String field) {
        return field.matches("[^,\"\\r\\n]*") ? field : '"' + field.replace("\"", "\"\"") + '"';
    }
}
