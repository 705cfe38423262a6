package jcuda;

import io.warpfuse.compiler.toolchain.TemporaryFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Takes the place of JCuda's class of this name, which offers no other hook. JCuda unpacks its library to one fixed
 * name in the shared temporary folder: executors on a host race to write it, any user could plant it, and a second
 * class loader is refused it. A private copy has none of these faults.
 */
public final class LibUtilsCuda {
    private LibUtilsCuda() {}

    /** Called by JCuda's static initializers. */
    public static void loadLibrary(String name, String... dependencies) {
        String fileName = LibUtils.createLibraryFileName(name);
        try (InputStream library = LibUtils.class.getResourceAsStream("/lib/" + fileName)) {
            if (library == null || dependencies.length > 0) {
                LibUtils.loadLibrary(name, dependencies);
                return;
            }
            try (TemporaryFolder folder = TemporaryFolder.create()) {
                Path copy = folder.path().resolve(fileName);
                Files.copy(library, copy);
                System.load(copy.toString());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
