package io.warpfuse.compiler.library;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A class path with more libraries than the tests' own. */
public final class Services {
    private Services() {}

    /** A class that is in the folder is taken from there, though the tests have it too. */
    public static Knowledge knowledgeWith(Path folder, String... libraries) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.write(services.resolve(Library.class.getName()), List.of(libraries));
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, Services.class.getClassLoader()) {
                    @Override
                    public Class<?> loadClass(String name) throws ClassNotFoundException {
                        boolean here = Files.exists(folder.resolve(name.replace('.', '/') + ".class"));
                        return here ? findClass(name) : super.loadClass(name);
                    }
                }) {
            return Knowledge.foundBy(loader);
        }
    }
}
