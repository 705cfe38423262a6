package io.warpfuse.bridge.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Callback;
import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * GCC's AddressSanitizer and UBSan for the host back end. Their runtimes must be in a process from its start, so they
 * need a JVM of their own. The first fault ends it.
 */
final class Sanitizers {
    public interface Death extends Callback {
        void invoke();
    }

    private static final List<String> RUNTIMES = List.of("libasan.so", "libubsan.so");
    private static final String LOADED = "WARPFUSE_SANITIZERS";

    /** JNA frees a callback that can be collected. */
    private static final List<Death> CALLBACKS = new ArrayList<>();

    private Sanitizers() {}

    static boolean areInstalled() throws IOException {
        return runtimes().stream().allMatch(path -> Files.isRegularFile(Path.of(path)));
    }

    static boolean areLoaded() {
        return System.getenv(LOADED) != null;
    }

    /** A JVM like this one, whose kernels are built and watched by the sanitizers. */
    static ProcessBuilder jvm(Class<?> main, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        environment.put(LOADED, String.join(":", runtimes()));
        environment.put("LD_PRELOAD", environment.get(LOADED));
        // The JVM handles these signals itself, and frees nothing at its end.
        environment.put(
                "ASAN_OPTIONS", "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:detect_leaks=0:malloc_context_size=0");
        environment.put(
                "CXX",
                "env -u LD_PRELOAD " + compiler() + " -fsanitize=address,undefined,float-cast-overflow"
                        + " -fno-sanitize-recover=all -Wl,--no-as-needed -lasan -lubsan");
        return builder;
    }

    /** Has the thread that met a fault do this, after the sanitizer's report. */
    static void onFault(Death action) {
        CALLBACKS.add(action);
        for (String runtime : System.getenv(LOADED).split(":", -1)) {
            NativeLibrary.getInstance(runtime)
                    .getFunction("__sanitizer_set_death_callback")
                    .invokeVoid(new Object[] {action});
        }
    }

    private static String compiler() {
        return Objects.requireNonNullElse(System.getenv("CXX"), "c++");
    }

    private static List<String> runtimes() throws IOException {
        List<String> paths = new ArrayList<>();
        for (String name : RUNTIMES) {
            Process process = new ProcessBuilder((compiler() + " -print-file-name=" + name).split("\\s+")).start();
            paths.add(new String(process.getInputStream().readAllBytes(), UTF_8).strip());
        }
        return paths;
    }
}
