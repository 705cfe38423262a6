package io.warpfuse.bridge.device.host;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.SharedLibrary;
import io.warpfuse.compiler.toolchain.TemporaryFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A loaded shared library that holds one operator. */
record HostLibrary(NativeLibrary library, Function entry) implements AutoCloseable {
    /** The file is gone on return; the loader keeps its mapping. */
    static HostLibrary load(Code code) {
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Path file = Files.write(folder.path().resolve("kernel.so"), code.bytes());
            NativeLibrary library = NativeLibrary.getInstance(file.toString(), SharedLibrary.PRIVATE_SYMBOLS);
            return new HostLibrary(library, library.getFunction(Operator.ENTRY));
        } catch (IOException e) {
            throw new UncheckedIOException("the kernel could not be written to a temporary file: " + e, e);
        }
    }

    void run(byte[] launch) {
        entry.invokeVoid(new Object[] {launch});
    }

    // The JNA that Hadoop brings has only the older name.
    @SuppressWarnings("deprecation")
    @Override
    public void close() {
        library.dispose();
    }
}
