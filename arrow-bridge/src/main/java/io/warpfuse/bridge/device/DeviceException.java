package io.warpfuse.bridge.device;

import io.warpfuse.compiler.toolchain.ToolchainException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.function.Supplier;

/** A device could not do what was asked: no library, no memory under the cap, a failed compile or launch. */
public final class DeviceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DeviceException(String message) {
        super(message);
    }

    public DeviceException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Does work that uses compilers, files or native libraries. A compiler's log is in the failure's cause. */
    public static <T> T translate(Supplier<T> work) {
        try {
            return work.get();
        } catch (ToolchainException | UncheckedIOException | InvalidPathException | LinkageError e) {
            throw new DeviceException(
                    String.join(
                            " ", String.valueOf(e.getMessage()).lines().limit(2).toList()),
                    e);
        }
    }
}
