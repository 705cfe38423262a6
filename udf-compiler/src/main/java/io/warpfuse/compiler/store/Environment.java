package io.warpfuse.compiler.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warpfuse.compiler.library.Knowledge;
import io.warpfuse.compiler.model.JvmClass;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Names the JDK, this build of Warpfuse and what it knows of libraries, so that their classes need not be compared one by one. */
final class Environment {
    private static final List<String> PROPERTIES = List.of("java.vm.vendor", "java.runtime.version", "os.arch");

    /** Empty where they cannot be told from others. */
    static final Optional<String> IDENTITY = identify(Knowledge.installed());

    private Environment() {}

    static boolean isJdk(JvmClass type) {
        Class<?> live = type.host().requireLive();
        ClassLoader loader = live.getClassLoader();
        return live.getModule().isNamed() && (loader == null || loader == ClassLoader.getPlatformClassLoader());
    }

    static Optional<String> identify(Knowledge knowledge) {
        if (isJdkPatched()) return Optional.empty();
        try {
            // In the all-in-one jar, these are one file.
            Set<Path> code = new LinkedHashSet<>(List.of(placeOf(Environment.class, "io.warpfuse.compiler")));
            for (Class<?> source : knowledge.sources()) code.add(placeOf(source, source.getPackageName()));
            return Optional.of(PROPERTIES.stream().map(System::getProperty).toList() + " "
                    + Files.size(Path.of(System.getProperty("java.home"), "lib", "modules")) + " "
                    + checksumOf(knowledge.describe(), code));
        } catch (IOException | URISyntaxException | RuntimeException e) {
            return Optional.empty();
        }
    }

    /** The jar of a class, or one package's part of its folder. */
    private static Path placeOf(Class<?> type, String packageName) throws IOException, URISyntaxException {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (source == null || source.getLocation() == null) throw new IOException(type + " comes from no file");
        Path location = Path.of(source.getLocation().toURI());
        return Files.isDirectory(location) ? location.resolve(packageName.replace('.', '/')) : location.toRealPath();
    }

    private static boolean isJdkPatched() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(option -> option.startsWith("--patch-module") || option.startsWith("--upgrade-module-path"));
    }

    /** Two CRCs, since a cold JVM is slow at SHA-256. */
    private static String checksumOf(String text, Set<Path> places) throws IOException {
        CRC32 first = new CRC32();
        CRC32C second = new CRC32C();
        first.update(text.getBytes(UTF_8));
        second.update(text.getBytes(UTF_8));
        byte[] buffer = new byte[1 << 16];
        for (Path file : filesIn(places)) {
            try (InputStream bytes = Files.newInputStream(file)) {
                for (int count = bytes.read(buffer); count >= 0; count = bytes.read(buffer)) {
                    first.update(buffer, 0, count);
                    second.update(buffer, 0, count);
                }
            }
        }
        return first.getValue() + " " + second.getValue();
    }

    private static Set<Path> filesIn(Set<Path> places) throws IOException {
        Set<Path> all = new LinkedHashSet<>();
        for (Path place : places) {
            try (Stream<Path> files = Files.walk(place)) {
                all.addAll(files.filter(Files::isRegularFile).sorted().toList());
            }
        }
        return all;
    }
}
