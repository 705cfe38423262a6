package io.warpfuse.compiler.layout;

import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.model.Bits;
import io.warpfuse.compiler.model.Storage;
import io.warpfuse.compiler.snapshot.CopyBudget;
import io.warpfuse.compiler.snapshot.Likeness;
import io.warpfuse.compiler.snapshot.Witness;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A read-only copy of all that a program can read of a row function, its statics and its constants. */
public final class HeapImage {
    private final Layout layout;
    private final Object function;
    private final ImageBytes bytes;
    private final int size;
    private final CopyBudget.Account account;
    private final Witness witness;
    private final Map<Object, Integer> addresses;
    private final int privateStart;

    HeapImage(
            Layout layout,
            Object function,
            ImageBytes bytes,
            int size,
            CopyBudget.Account account,
            Witness witness,
            Map<Object, Integer> addresses,
            int privateStart) {
        this.layout = layout;
        this.function = function;
        this.bytes = bytes;
        this.size = size;
        this.account = account;
        this.witness = witness;
        this.addresses = addresses;
        this.privateStart = privateStart;
    }

    /** @param account pays for the image and its witness */
    public static HeapImage capture(Layout layout, Object function, CopyBudget.Account account) {
        return new ImageWriter(layout, account).write(function);
    }

    public CopyBudget.Account account() {
        return account;
    }

    public int size() {
        return size;
    }

    /** Copies a part to native memory. */
    public void copyTo(long address, int from, int count) {
        bytes.copy(Objects.checkFromIndexSize(from, count, size), count, null, address);
    }

    /** A new copy of the whole, which no budget counts. */
    public ByteBuffer bytes() {
        byte[] whole = new byte[size];
        bytes.copy(0, size, whole, Bits.elementOffset(whole, Storage.BYTE, 0));
        return ByteBuffer.wrap(whole);
    }

    /** Of the live objects that were copied. */
    public Witness witness() {
        return witness;
    }

    /** If this image, while its witness holds, is also one of another task's function: a witness of the rest. */
    public Optional<Witness> adoptFor(Object otherFunction, CopyBudget.Account payer) {
        if (layout.uses(Op.IDENTITY_HASH) && otherFunction != function) return Optional.empty();
        // Scratch differs between any two functions, and must not enter a witness.
        if (layout.uses(Op.OPEN_SCRATCH))
            return otherFunction == function ? Optional.of(new Witness()) : Optional.empty();
        return new Likeness(
                        layout::fieldsOf,
                        live -> addresses.getOrDefault(live, 0) >= privateStart,
                        addresses::containsKey,
                        payer)
                .compare(function, otherFunction);
    }
}
