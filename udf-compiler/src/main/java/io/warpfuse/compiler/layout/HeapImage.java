package io.warpfuse.compiler.layout;

import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.snapshot.Likeness;
import io.warpfuse.compiler.snapshot.Witness;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;

/** A read-only copy of all that a program can read of a row function, its statics and its constants. */
public final class HeapImage {
    private final Layout layout;
    private final Object function;
    private final ByteBuffer bytes;
    private final Witness witness;
    private final Map<Object, Integer> addresses;
    private final int privateStart;

    HeapImage(
            Layout layout,
            Object function,
            ByteBuffer bytes,
            Witness witness,
            Map<Object, Integer> addresses,
            int privateStart) {
        this.layout = layout;
        this.function = function;
        this.bytes = bytes;
        this.witness = witness;
        this.addresses = addresses;
        this.privateStart = privateStart;
    }

    public static HeapImage capture(Layout layout, Object function) {
        return new ImageWriter(layout).write(function);
    }

    public ByteBuffer bytes() {
        return bytes.asReadOnlyBuffer();
    }

    /** Of the live objects that were copied. */
    public Witness witness() {
        return witness;
    }

    /** If this image, while its witness holds, is also one of another task's function: a witness of the rest. */
    public Optional<Witness> adoptFor(Object otherFunction) {
        if (layout.uses(Op.IDENTITY_HASH) && otherFunction != function) return Optional.empty();
        // Scratch differs between any two functions, and must not enter a witness.
        if (layout.uses(Op.OPEN_SCRATCH))
            return otherFunction == function ? Optional.of(new Witness()) : Optional.empty();
        return new Likeness(
                        layout::fieldsOf,
                        live -> addresses.getOrDefault(live, 0) >= privateStart,
                        addresses::containsKey)
                .compare(function, otherFunction);
    }
}
