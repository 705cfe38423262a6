package io.warpfuse.compiler.toolchain;

import com.sun.jna.Library;
import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A vendor's library, and how to find it.
 *
 * @param title its name for people
 * @param fileNames the files that would do, best first
 * @param companion how the files begin that it opens by bare name, and that must therefore be loaded before it
 */
public record SharedLibrary(String title, List<String> fileNames, Optional<String> companion) {
    /** Marks a function without which a library is still of use. Calling it there fails. */
    @Retention(RetentionPolicy.RUNTIME)
    public @interface NotInEveryRelease {}

    private static final int RTLD_LAZY = 1;

    /** For JNA. Without its default of RTLD_GLOBAL, so that two versions, or two kernels, keep their own symbols. */
    public static final Map<String, ?> PRIVATE_SYMBOLS =
            Map.of(Library.OPTION_OPEN_FLAGS, RTLD_LAZY, Library.OPTION_STRING_ENCODING, "UTF-8");

    // JNA unloads a library that it can collect, and compilers do not survive being unloaded.
    private static final Map<String, NativeLibrary> LOADED = new ConcurrentHashMap<>();

    /** Loads the first copy that works, for the life of the process. */
    public <T extends Library> T bind(LibraryPath path, Class<T> functions) {
        return choose(path, file -> bind(file, functions), reason -> {});
    }

    /**
     * Offers each copy on the path in turn, until one is taken.
     *
     * @param take gets a file, which is a bare name if the loader found it, and refuses it by throwing a {@link
     *     ToolchainException}
     * @param passedOver hears why each copy was refused
     */
    public <R> R choose(LibraryPath path, Function<Path, R> take, Consumer<String> passedOver) {
        List<String> refusals = new ArrayList<>();
        for (Path file : copies(path)) {
            try {
                if (file.isAbsolute() || loads(file)) {
                    return take.apply(file);
                }
            } catch (ToolchainException refusal) {
                String reason = String.valueOf(refusal.getMessage());
                refusals.add(reason);
                passedOver.accept(reason);
            }
        }
        throw new ToolchainException(
                refusals.isEmpty()
                        ? title + " was not found: no " + String.join(" or ", fileNames) + " in " + path
                        : String.join("; ", refusals.stream().distinct().toList()));
    }

    /** Loads a file that {@link #choose} offered, for the life of the process. Each call passes the exit gate. */
    public <T extends Library> T bind(Path file, Class<T> functions) {
        NativeLibrary library = load(file);
        List<Method> required = Stream.of(functions.getMethods())
                .filter(function -> !function.isAnnotationPresent(NotInEveryRelease.class))
                .toList();
        try {
            // JNA looks a function up on its first call; a library that is too old should fail here.
            required.forEach(function -> library.getFunction(function.getName()));
        } catch (UnsatisfiedLinkError e) {
            throw tooOld(e);
        }
        SignalGuard.apply(library.getFunction(required.get(0).getName()));
        InvocationHandler calls = new Library.Handler(file.toString(), functions, PRIVATE_SYMBOLS);
        InvocationHandler gated = (proxy, function, arguments) -> {
            enterGate();
            try {
                return calls.invoke(proxy, function, arguments);
            } catch (UnsatisfiedLinkError e) {
                throw tooOld(e);
            } finally {
                ExitGate.leave();
            }
        };
        return functions.cast(Proxy.newProxyInstance(functions.getClassLoader(), new Class<?>[] {functions}, gated));
    }

    // The loader's words name the file.
    private ToolchainException tooOld(UnsatisfiedLinkError missing) {
        return new ToolchainException(title + " is too old: " + reason(missing), missing);
    }

    private List<Path> copies(LibraryPath path) {
        return Stream.concat(
                        path.loaderFirst() ? fileNames.stream().map(Path::of) : Stream.empty(),
                        path.folders().stream()
                                .flatMap(folder -> fileNames.stream().map(folder.toAbsolutePath()::resolve))
                                .filter(Files::isRegularFile))
                .distinct()
                .toList();
    }

    private NativeLibrary load(Path file) {
        try (Stream<Path> siblings = file.isAbsolute() ? Files.list(file.resolveSibling("")) : Stream.empty()) {
            siblings.filter(this::isCompanion).forEach(SharedLibrary::open);
            return open(file);
        } catch (IOException | LinkageError e) {
            throw new ToolchainException(title + " could not be loaded from " + file + ": " + reason(e), e);
        }
    }

    private boolean isCompanion(Path file) {
        return companion.filter(file.getFileName().toString()::startsWith).isPresent();
    }

    private static boolean loads(Path file) {
        try {
            open(file);
            return true;
        } catch (LinkageError e) {
            return false;
        }
    }

    // Loading runs the library's static constructors.
    private static NativeLibrary open(Path file) {
        enterGate();
        try {
            return LOADED.computeIfAbsent(file.toString(), name -> NativeLibrary.getInstance(name, PRIVATE_SYMBOLS));
        } finally {
            ExitGate.leave();
        }
    }

    private static void enterGate() {
        if (!ExitGate.tryEnter()) {
            throw new ToolchainException(ExitGate.CLOSED);
        }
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
