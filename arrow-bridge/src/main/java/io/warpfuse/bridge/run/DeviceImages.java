package io.warpfuse.bridge.run;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.Memory;
import io.warpfuse.bridge.device.Stream;
import io.warpfuse.compiler.layout.HeapImage;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Heap images on the device: one copy of each, for as long as any task uses it. */
final class DeviceImages {
    private static final int STAGING_BYTES = 4 << 20;

    /** One task's use of a copy. */
    final class Lease implements AutoCloseable {
        private final HeapImage image;
        private final Copy copy;

        private Lease(HeapImage image, Copy copy) {
            this.image = image;
            this.copy = copy;
        }

        /** Makes the copy, if no task has yet. */
        long address(Stream stream) {
            synchronized (copy) {
                if (copy.memory == null) copy.memory = upload(image.bytes(), stream);
                return copy.memory.address();
            }
        }

        @Override
        public void close() {
            synchronized (copies) {
                if (--copy.users > 0) return;
                copies.remove(image);
            }
            synchronized (copy) {
                if (copy.memory != null) copy.memory.close();
            }
        }
    }

    private static final class Copy {
        private @Nullable Memory memory;
        private int users;
    }

    private final Device device;
    private final Map<HeapImage, Copy> copies = new HashMap<>();

    DeviceImages(Device device) {
        this.device = device;
    }

    Lease lease(HeapImage image) {
        synchronized (copies) {
            Copy copy = copies.computeIfAbsent(image, unused -> new Copy());
            copy.users++;
            return new Lease(image, copy);
        }
    }

    private Memory upload(ByteBuffer bytes, Stream stream) {
        Memory memory = device.allocateDevice(bytes.limit());
        try (Memory staging = device.allocateHost(Math.min(bytes.limit(), STAGING_BYTES))) {
            for (int done = 0; done < bytes.limit(); done += STAGING_BYTES) {
                int count = Math.min(bytes.limit() - done, STAGING_BYTES);
                Scratch.over(staging.address(), count).put(bytes.slice(done, count));
                stream.copyToDevice(memory.address() + done, staging.address(), count);
                stream.await();
            }
            return memory;
        } catch (RuntimeException e) {
            memory.close();
            throw e;
        }
    }
}
