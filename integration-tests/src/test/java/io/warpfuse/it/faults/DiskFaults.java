package io.warpfuse.it.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.it.faults.Rig.Aftermath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Whatever is wrong with {@code spark.warpfuse.cache.dir} costs a build, and no row. {@code disk.cpp} is loaded. */
final class DiskFaults {
    private DiskFaults() {}

    static void badEntriesAreBuiltAgain(Rig rig) throws IOException {
        Path cache = rig.folder.resolve("cache");
        expect(rig, cache, 1);
        expect(rig, cache, 0);
        List<UnaryOperator<String>> changes = List.of(
                entry -> entry.substring(0, entry.length() / 2),
                entry -> entry.substring(0, entry.length() - 2) + "??",
                entry -> entry.replaceFirst("^warpfuse \\d", "warpfuse 9"),
                entry -> "another program's file");
        for (UnaryOperator<String> change : changes) {
            for (Path file : filesIn(cache)) {
                Files.writeString(file, change.apply(Files.readString(file, ISO_8859_1)), ISO_8859_1);
            }
            expect(rig, cache, 1);
            expect(rig, cache, 0);
        }
    }

    static void aFolderThatOthersCanWriteIsRefused(Rig rig) throws IOException {
        Path cache = rig.folder.resolve("open");
        expect(rig, cache, 1);
        Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwxrwxrwx"));
        expect(rig, cache, 1, "is not used: another user owns it or can write to it");
    }

    static void fullDisk(Rig rig) throws IOException {
        Path cache = rig.folder.resolve("full-disk/cache");
        expect(rig, cache, 1, "No space left on device");
        assertThat(filesIn(cache)).isEmpty();
    }

    static void readOnlyDisk(Rig rig) throws IOException {
        Path writable = rig.folder.resolve("writable");
        expect(rig, writable.resolve("warm"), 1);
        Files.createDirectory(
                writable.resolve("empty"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Path disk = Files.move(writable, rig.folder.resolve("read-only-disk"));
        expect(rig, disk.resolve("warm"), 0);
        expect(rig, disk.resolve("empty"), 1, "Read-only file system");
        expect(rig, disk.resolve("absent"), 1, "Read-only file system");
    }

    private static void expect(Rig rig, Path cache, int links, String... warning) {
        Aftermath after = rig.runOnNewDevice(rig.numeric, Map.of("spark.warpfuse.cache.dir", cache.toString()));
        assertThat(after.outcome().rows().kernelShare()).isGreaterThan(0.9);
        assertThat(after.builds().link().builds()).as("links").isEqualTo(links);
        assertThat(after.outcome().warnings())
                .hasSameSizeAs(warning)
                .allSatisfy(logged -> assertThat(logged).contains(warning));
    }

    private static List<Path> filesIn(Path cache) throws IOException {
        try (Stream<Path> files = Files.walk(cache)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }
}
