package io.warpfuse.compiler.model.hotspot;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import javax.management.JMException;
import javax.management.ObjectName;

/** Gives HotSpot's compilers directives, as {@code jcmd} does. They last as long as the JVM. */
public final class JitDirectives {
    private JitDirectives() {}

    /** Has the methods of these packages, and of those within them, compiled by the quick compiler alone. */
    public static void neverOptimize(List<String> packages, Path scratchFolder) throws IOException, JMException {
        String patterns = packages.stream()
                .map(name -> '"' + name.replace('.', '/') + "/*.*\"")
                .collect(Collectors.joining(", "));
        // The command takes nothing but a file.
        Path file = Files.createTempFile(scratchFolder, "warpfuse-", ".json");
        try {
            Files.writeString(file, "[{match: [" + patterns + "], c2: {Exclude: true}}]");
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "compilerDirectivesAdd",
                            new Object[] {new String[] {'"' + file.toString() + '"'}},
                            new String[] {String[].class.getName()});
        } finally {
            Files.delete(file);
        }
    }
}
