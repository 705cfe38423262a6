package io.warpfuse.compiler.toolchain;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;

/** Arguments that last until closed. JNA's own copies end with the call, but a library may keep the pointers. */
public final class NativeCopies implements AutoCloseable {
    private final List<Memory> copies = new ArrayList<>();

    public Pointer of(byte[] bytes) {
        Memory copy = allocate(bytes.length);
        copy.write(0, bytes, 0, bytes.length);
        return copy;
    }

    /** A C string. */
    public Pointer of(String text) {
        return of(Native.toByteArray(text, "UTF-8"));
    }

    /** An array of C strings. */
    public Pointer of(List<String> texts) {
        Memory array = allocate((long) texts.size() * Native.POINTER_SIZE);
        array.write(0, texts.stream().map(this::of).toArray(Pointer[]::new), 0, texts.size());
        return array;
    }

    private Memory allocate(long bytes) {
        Memory memory = new Memory(Math.max(1, bytes));
        copies.add(memory);
        return memory;
    }

    @Override
    public void close() {
        copies.forEach(Memory::close);
    }
}
