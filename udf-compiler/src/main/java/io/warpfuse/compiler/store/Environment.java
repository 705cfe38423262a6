package io.warpfuse.compiler.store;

import io.warpfuse.compiler.model.JvmClass;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Names the JDK and this build of Warpfuse, so that their classes need not be compared one by one. */
final class Environment {
    private static final List<String> PROPERTIES = List.of("java.vm.vendor", "java.runtime.version", "os.arch");

    /** Empty where they cannot be told from others. */
    static final Optional<String> IDENTITY = identify();

    private Environment() {}

    static boolean isJdk(JvmClass type) {
        Class<?> live = type.host().requireLive();
        ClassLoader loader = live.getClassLoader();
        return live.getModule().isNamed() && (loader == null || loader == ClassLoader.getPlatformClassLoader());
    }

    private static Optional<String> identify() {
        CodeSource source = Environment.class.getProtectionDomain().getCodeSource();
        if (source == null || source.getLocation() == null || isJdkPatched()) return Optional.empty();
        try {
            return Optional.of(PROPERTIES.stream().map(System::getProperty).toList() + " "
                    + Files.size(Path.of(System.getProperty("java.home"), "lib", "modules")) + " "
                    + checksumOf(Path.of(source.getLocation().toURI())));
        } catch (IOException | URISyntaxException | RuntimeException e) {
            return Optional.empty();
        }
    }

    private static boolean isJdkPatched() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(option -> option.startsWith("--patch-module") || option.startsWith("--upgrade-module-path"));
    }

    /** Of a jar, or of the compiler's part of a folder. Two CRCs, since a cold JVM is slow at SHA-256. */
    private static String checksumOf(Path location) throws IOException {
        CRC32 first = new CRC32();
        CRC32C second = new CRC32C();
        byte[] buffer = new byte[1 << 16];
        Path root = Files.isDirectory(location) ? location.resolve("io/warpfuse/compiler") : location.toRealPath();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                try (InputStream bytes = Files.newInputStream(file)) {
                    for (int count = bytes.read(buffer); count >= 0; count = bytes.read(buffer)) {
                        first.update(buffer, 0, count);
                        second.update(buffer, 0, count);
                    }
                }
            }
        }
        return first.getValue() + " " + second.getValue();
    }
}
