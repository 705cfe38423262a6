package io.warpfuse.compiler.store;

import io.warpfuse.compiler.cache.DiskCache;
import io.warpfuse.compiler.interpret.Profile;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.Digest;
import io.warpfuse.compiler.toolchain.Output;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One specialization's place in the disk cache. */
public final class ProgramStore {
    private static final String NAME = "program";

    /** One for each folder, as it counts the bytes that have been written. */
    private static final Map<Path, Optional<DiskCache>> FOLDERS = new ConcurrentHashMap<>();

    private final DiskCache disk;
    private final Digest key;
    private final List<JvmClass> shape;

    private ProgramStore(DiskCache disk, Digest key, List<JvmClass> shape) {
        this.disk = disk;
        this.key = key;
        this.shape = shape;
    }

    /** For the classes of a function's closure, its own first. Empty where nothing can be stored. */
    public static Optional<ProgramStore> open(Path folder, List<JvmClass> shape) {
        Fingerprint code = new Fingerprint();
        shape.forEach(code::add);
        return Environment.IDENTITY.flatMap(environment -> FOLDERS.computeIfAbsent(folder, DiskCache::open)
                .map(disk -> new ProgramStore(
                        disk, Digest.of(NAME, environment, code.digest().hex()), shape)));
    }

    /** Empty if there is no entry for this code. It throws if a class of the entry's is gone. */
    public Optional<StoredEntry> read(JvmMethod entry) {
        return disk.read(key).flatMap(stored -> StoredEntry.decode(stored.code().bytes(), shape, entry));
    }

    /** It throws if another JVM could not find one of the classes. */
    public void write(Program program, Profile profile, Emitted emitted, @Nullable Object function) {
        disk.write(key, new Output(new Code(NAME, StoredEntry.encode(shape, program, profile, emitted, function)), ""));
    }
}
