package io.warpfuse.compiler.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.LibraryPath;
import io.warpfuse.compiler.toolchain.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/**
 * All that a command has of its surroundings. A file named {@code -} is standard input or output.
 *
 * @param folder the current folder
 */
public record Terminal(InputStream in, PrintStream out, PrintStream error, Path folder, LibraryPath libraries) {
    static final String STANDARD_STREAM = "-";

    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    /** Writes a file's content. */
    interface Content {
        void writeTo(OutputStream file) throws IOException;
    }

    /** This process's. Unless a path is configured, the libraries that the build fetched are the last resort. */
    static Terminal system() {
        LibraryPath libraries = LibraryPath.parse(System.getProperty("warpfuse.cuda.libraryPath", ""));
        String fetched = System.getProperty("warpfuse.fetchedLibraries", "");
        if (libraries.loaderFirst() && !fetched.isEmpty()) {
            List<Path> folders = new ArrayList<>(libraries.folders());
            folders.addAll(LibraryPath.parse(fetched).folders());
            libraries = new LibraryPath(true, folders);
        }
        return new Terminal(System.in, System.out, System.err, Path.of(""), libraries);
    }

    Code read(String name) throws IOException {
        if (name.equals(STANDARD_STREAM)) {
            return new Code("stdin", withoutMark(in.readAllBytes()));
        }
        if (Files.isDirectory(folder.resolve(name))) {
            throw new CommandException(name + " is a folder");
        }
        return new Code(name, withoutMark(Files.readAllBytes(folder.resolve(name))));
    }

    // PTX is text too, and no binary format begins with these bytes.
    private static byte[] withoutMark(byte[] bytes) {
        int length = BYTE_ORDER_MARK.length;
        return Arrays.equals(bytes, 0, Math.min(length, bytes.length), BYTE_ORDER_MARK, 0, length)
                ? Arrays.copyOfRange(bytes, length, bytes.length)
                : bytes;
    }

    /** Named by its path, which is how NVRTC finds the headers beside it. */
    Source sourceOf(Code file) {
        String text = new String(file.bytes(), UTF_8);
        if (text.indexOf(0) >= 0) {
            throw new CommandException(file.name() + " is not source text");
        }
        return new Source(folder.resolve(file.name()).toString(), text);
    }

    void write(String name, Code code) throws IOException {
        write(name, file -> file.write(code.bytes()));
    }

    /** The file appears whole or not at all. */
    void write(String name, Content content) throws IOException {
        if (name.equals(STANDARD_STREAM)) {
            content.writeTo(out);
            return;
        }
        Path file = folder.resolve(name).toAbsolutePath();
        if (Files.exists(file) && (Files.isSymbolicLink(file) || !Files.isRegularFile(file))) {
            // Renaming would replace a link or a device, such as /dev/null.
            writeInPlace(file, content);
            return;
        }
        if (!Files.isDirectory(file.resolveSibling(""))) {
            throw new CommandException("the folder of " + name + " does not exist");
        }
        Path partial = file.resolveSibling("." + UUID.randomUUID());
        try {
            writeInPlace(partial, content);
            Files.move(partial, file, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Shows a tool's log, if it has anything in it. */
    void log(String log) {
        if (!log.isBlank()) {
            error.println(log.stripTrailing());
        }
    }

    private static void writeInPlace(Path file, Content content) throws IOException {
        try (OutputStream stream = Files.newOutputStream(file)) {
            content.writeTo(stream);
        }
    }
}
