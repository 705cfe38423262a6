package io.warpfuse.compiler.toolchain;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;

/** Arguments that last until closed. JNA's own copies end with the call, but a library may keep the pointers. */
public final class NativeCopies implements AutoCloseable {
    private final List<Pointer> copies = new ArrayList<>();

    public Pointer of(byte[] bytes) {
        Pointer copy = allocate(bytes.length);
        copy.write(0, bytes, 0, bytes.length);
        return copy;
    }

    /** A C string. */
    public Pointer of(String text) {
        return of(Native.toByteArray(text, "UTF-8"));
    }

    /** An array of C strings. */
    public Pointer of(List<String> texts) {
        Pointer array = allocate((long) texts.size() * Native.POINTER_SIZE);
        array.write(0, texts.stream().map(this::of).toArray(Pointer[]::new), 0, texts.size());
        return array;
    }

    /** Bytes that are not cleared. JNA's own {@code Memory} cannot be closed in the JNA that Hadoop brings. */
    public Pointer allocate(long bytes) {
        long address = Native.malloc(Math.max(1, bytes));
        if (address == 0) {
            throw new OutOfMemoryError("no native memory for " + bytes + " bytes");
        }
        Pointer block = new Pointer(address);
        copies.add(block);
        return block;
    }

    @Override
    public void close() {
        copies.forEach(copy -> Native.free(Pointer.nativeValue(copy)));
        copies.clear();
    }
}
