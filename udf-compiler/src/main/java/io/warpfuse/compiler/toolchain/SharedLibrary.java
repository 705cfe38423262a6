package io.warpfuse.compiler.toolchain;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A vendor's library, and how to find it.
 *
 * @param title its name for people
 * @param fileNames the files that would do, best first
 * @param companion how the files begin that it opens by bare name, and that must therefore be loaded before it
 */
public record SharedLibrary(String title, List<String> fileNames, Optional<String> companion) {
    private static final int RTLD_LAZY = 1;

    /** For JNA. Without its default of RTLD_GLOBAL, so that two versions, or two kernels, keep their own symbols. */
    public static final Map<String, ?> PRIVATE_SYMBOLS =
            Map.of(Library.OPTION_OPEN_FLAGS, RTLD_LAZY, Library.OPTION_STRING_ENCODING, "UTF-8");

    // JNA unloads a library that it can collect, and compilers do not survive being unloaded.
    private static final Map<String, NativeLibrary> LOADED = new ConcurrentHashMap<>();

    /** Loads the first match, for the life of the process. */
    public <T extends Library> T bind(LibraryPath path, Class<T> functions) {
        String found = load(path);
        try {
            // JNA looks a function up on its first call; a library that is too old should fail here.
            Stream.of(functions.getMethods()).forEach(function -> open(found).getFunction(function.getName()));
        } catch (UnsatisfiedLinkError e) {
            throw new ToolchainException(title + " is too old: " + reason(e), e);
        }
        return Native.load(found, functions, PRIVATE_SYMBOLS);
    }

    private String load(LibraryPath path) {
        if (path.loaderFirst()) {
            Optional<String> known =
                    fileNames.stream().filter(SharedLibrary::loads).findFirst();
            if (known.isPresent()) {
                return known.get();
            }
        }
        Path file = path.folders().stream()
                .flatMap(folder -> fileNames.stream().map(folder::resolve))
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(() -> new ToolchainException(
                        title + " was not found: no " + String.join(" or ", fileNames) + " in " + path));
        try (Stream<Path> siblings = Files.list(file.resolveSibling(""))) {
            siblings.filter(this::isCompanion).forEach(sibling -> open(sibling.toString()));
            open(file.toString());
            return file.toString();
        } catch (IOException | LinkageError e) {
            throw new ToolchainException(title + " could not be loaded from " + file + ": " + reason(e), e);
        }
    }

    private boolean isCompanion(Path file) {
        return companion.filter(file.getFileName().toString()::startsWith).isPresent();
    }

    private static boolean loads(String fileName) {
        try {
            open(fileName);
            return true;
        } catch (LinkageError e) {
            return false;
        }
    }

    private static NativeLibrary open(String file) {
        return LOADED.computeIfAbsent(file, name -> NativeLibrary.getInstance(name, PRIVATE_SYMBOLS));
    }

    // JNA's message is a heading, then the loader's own words.
    private static String reason(Throwable failure) {
        return String.valueOf(failure.getMessage())
                .lines()
                .limit(2)
                .reduce((heading, detail) -> detail)
                .orElse("");
    }
}
