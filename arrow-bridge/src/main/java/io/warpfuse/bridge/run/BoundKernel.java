package io.warpfuse.bridge.run;

import io.warpfuse.bridge.device.Kernel;
import io.warpfuse.bridge.device.Stream;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.api.CompiledProgram;
import io.warpfuse.compiler.api.Snapshot;
import org.jspecify.annotations.Nullable;

/** A loaded kernel with the state that one task's function reads, which is copied when it is first needed. */
final class BoundKernel implements AutoCloseable {
    private record Image(Snapshot snapshot, long checkCost, DeviceImages.Lease lease) {}

    private final CompiledProgram program;
    private final Kernel loaded;
    private final RowFunction function;
    private final DeviceImages images;
    private @Nullable Image image;
    private boolean refreshed;

    BoundKernel(CompiledProgram program, Kernel loaded, RowFunction function, DeviceImages images) {
        this.program = program;
        this.loaded = loaded;
        this.function = function;
        this.images = images;
    }

    CompiledProgram program() {
        return program;
    }

    Kernel loaded() {
        return loaded;
    }

    long imageAddress(Stream stream) {
        if (image == null) {
            Snapshot snapshot = program.snapshot(function);
            image = new Image(snapshot, snapshot.checkCost(), images.lease(snapshot.image()));
            refreshed = true;
        }
        return image.lease().address(stream);
    }

    /** What {@link #dropImageIfStale} costs, in field reads. */
    long checkCost() {
        return image == null ? 0 : image.checkCost();
    }

    /** Whether there is an image, and the live objects are as it has them. */
    boolean isCurrent() {
        return image != null && image.snapshot().isCurrent();
    }

    /** Whether it has taken an image since this was last asked. */
    boolean takeRefreshed() {
        boolean was = refreshed;
        refreshed = false;
        return was;
    }

    /** Returns whether the live objects differ from the image; if so, the next launch gets a new one. */
    boolean dropImageIfStale() {
        if (image == null || image.snapshot().isCurrent()) return false;
        dropImage();
        return true;
    }

    void dropImage() {
        if (image != null) {
            image.snapshot().close();
            image.lease().close();
        }
        image = null;
    }

    @Override
    public void close() {
        try (loaded) {
            dropImage();
        }
    }
}
