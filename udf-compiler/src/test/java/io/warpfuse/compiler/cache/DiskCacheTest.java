package io.warpfuse.compiler.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.kryo.Kryo;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.Digest;
import io.warpfuse.compiler.toolchain.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiskCacheTest {
    private static final Digest KEY = Digest.of("key");
    private static final Output OUTPUT = new Output(new Code("name", "some code".getBytes(UTF_8)), "a log");

    private Path folder;
    private Path file;
    private DiskCache cache;

    @BeforeEach
    void writeOneEntry(@TempDir Path parent) throws IOException {
        folder = parent.resolve("a/cache");
        cache = DiskCache.open(folder).orElseThrow();
        cache.write(KEY, OUTPUT);
        file = cache.entries().get(0).file();
    }

    @Test
    void anotherInstanceReadsTheEntry() {
        assertThat(DiskCache.open(folder).orElseThrow().read(KEY).orElseThrow())
                .usingRecursiveComparison()
                .isEqualTo(OUTPUT);
        assertThat(cache.read(Digest.of("other"))).isEmpty();
    }

    @Test
    void isPrivateToItsUser() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                .isEqualTo("rwx------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rwxrwx---", "rwx---rwx"})
    void refusesWhatOthersCanWrite(String permissions) throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
        assertThat(cache.read(KEY)).isEmpty();
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString(permissions));
        assertThat(DiskCache.open(folder)).isEmpty();
    }

    @Test
    void refusesAFileInPlaceOfTheFolder() {
        assertThat(DiskCache.open(file)).isEmpty();
    }

    @Test
    void everyChangedByteAndEveryTruncationIsAMiss() throws IOException {
        byte[] intact = Files.readAllBytes(file);
        for (int at = 0; at < intact.length; at++) {
            byte[] damaged = intact.clone();
            damaged[at]++;
            Files.write(file, damaged);
            assertThat(cache.read(KEY)).as("byte %d changed", at).isEmpty();
            Files.write(file, Arrays.copyOf(intact, at));
            assertThat(cache.read(KEY)).as("cut at %d", at).isEmpty();
        }
        cache.write(KEY, OUTPUT);
        assertThat(cache.read(KEY)).isPresent();
    }

    @Test
    void anotherKeysEntryIsAMiss() throws IOException {
        Digest other = Digest.of("other");
        Files.copy(file, file.resolveSibling(other.hex() + ".code"));
        assertThat(cache.read(other)).isEmpty();
    }

    @Test
    void neverInstantiatesAClassThatAnEntryNames() throws IOException {
        var record = new com.esotericsoftware.kryo.io.Output(1024);
        new Kryo().writeClassAndObject(record, new Unregistered());
        Files.write(file, EntryFormat.seal(record.toBytes()));
        int before = Unregistered.INSTANCES.get();
        assertThat(cache.read(KEY)).isEmpty();
        assertThat(Unregistered.INSTANCES).hasValue(before);
    }

    @Test
    void dropsTheLeastRecentlyUsedPastItsSize() throws IOException {
        DiskCache small = DiskCache.open(folder, 20_000).orElseThrow();
        for (int index = 0; index < 50; index++) {
            for (DiskCache.Entry entry : small.entries()) {
                Files.setLastModifiedTime(
                        entry.file(), FileTime.from(entry.lastUsed().minusSeconds(60)));
            }
            assertThat(small.read(KEY)).isPresent();
            small.write(Digest.of("key" + index), new Output(new Code("name", new byte[1000]), ""));
            assertThat(small.entries().stream()
                            .mapToLong(DiskCache.Entry::bytes)
                            .sum())
                    .isLessThanOrEqualTo(20_000);
        }
        assertThat(small.read(Digest.of("key0"))).isEmpty();
        assertThat(small.read(Digest.of("key49"))).isPresent();
    }

    @Test
    void readersNeverSeeHalfAWrite() {
        Output large = new Output(new Code("name", new byte[200_000]), "");
        IntStream.range(0, 100).parallel().forEach(attempt -> {
            DiskCache own = DiskCache.open(folder).orElseThrow();
            own.write(KEY, large);
            assertThat(own.read(KEY)).isPresent();
        });
    }

    @Test
    void aFolderThatCannotBeWrittenCostsOnlyTheEntry() throws IOException {
        cache.clear();
        Files.delete(folder);
        cache.write(KEY, OUTPUT);
        assertThat(cache.read(KEY)).isEmpty();
    }

    @Test
    void clearsOnlyItsOwnFiles() throws IOException {
        Path notes = Files.writeString(folder.resolve("notes.code"), "mine");
        Path abandoned = Files.createFile(folder.resolve(KEY.hex() + ".123.partial"));
        cache.clear();
        assertThat(file).doesNotExist();
        assertThat(abandoned).doesNotExist();
        assertThat(notes).exists();
    }

    public static final class Unregistered {
        static final AtomicInteger INSTANCES = new AtomicInteger();

        public Unregistered() {
            INSTANCES.incrementAndGet();
        }
    }
}
