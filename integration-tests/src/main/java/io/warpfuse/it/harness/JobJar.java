package io.warpfuse.it.harness;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** A job's classes as the jar that a user would submit. */
public final class JobJar {
    private JobJar() {}

    /** The jar that holds the class, or a new one in the folder, of it and the classes that were built with it. */
    public static Path of(Class<?> job, Path folder) throws IOException {
        Path classes = location(job);
        if (!Files.isDirectory(classes)) {
            return classes;
        }
        Path jar = folder.resolve("job.jar");
        try (JarOutputStream out = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            // A job among the tests may call the main classes too.
            for (Path root : new LinkedHashSet<>(List.of(classes, location(JobJar.class)))) {
                add(root, out);
            }
        }
        return jar;
    }

    private static void add(Path classes, JarOutputStream out) throws IOException {
        try (Stream<Path> files = Files.walk(classes.resolve("io/warpfuse/it"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                out.putNextEntry(new JarEntry(classes.relativize(file).toString()));
                Files.copy(file, out);
            }
        }
    }

    private static Path location(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
