package io.warpfuse.compiler.api;

import io.warpfuse.compiler.layout.Blank;
import io.warpfuse.compiler.layout.Fills;
import io.warpfuse.compiler.layout.HeapImage;
import io.warpfuse.compiler.layout.Layout;
import io.warpfuse.compiler.layout.Mirror;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.LoadedCode;
import io.warpfuse.compiler.snapshot.CopyBudget;
import io.warpfuse.compiler.snapshot.Lazy;
import io.warpfuse.compiler.snapshot.Likeness;
import io.warpfuse.compiler.snapshot.StandIn;
import io.warpfuse.compiler.snapshot.Written;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A heap image, and the evidence that it is still true of one task's function. */
public final class Snapshot implements AutoCloseable {
    /** One of the task's own objects that has a stand-in. */
    public record Target(Object live, StandIn standIn) {}

    private static final int REMEMBERED = 509;

    private final Mirror mirror;
    private final HeapImage image;
    private final Likeness likeness;
    private final LoadedCode code;
    private final List<CopyBudget.Account> accounts;
    private final @Nullable Target[] targets;

    /** Rows keep naming the same few locks and keys, and the mirror is every task's. */
    private final int[] addresses = new int[REMEMBERED];

    private final Object[] objects = new Object[REMEMBERED];
    private boolean closed;

    /** It becomes one more user of the mirror's account and of its own, which the caller has open. */
    Snapshot(Mirror mirror, HeapImage image, Likeness likeness, LoadedCode code, CopyBudget.Account own) {
        this.mirror = mirror;
        this.image = image;
        this.likeness = likeness;
        this.code = code;
        targets = new Target[mirror.writtenObjects().size()];
        for (int number = 0; number < targets.length; number++) {
            StandIn standIn = image.standIn(number);
            if (standIn != null)
                targets[number] = new Target(
                        likeness.counterpartOf(
                                mirror.writtenObjects().get(number).live()),
                        standIn);
        }
        accounts = List.of(mirror.account(), own);
        accounts.forEach(CopyBudget.Account::use);
    }

    public HeapImage image() {
        return image;
    }

    Mirror mirror() {
        return mirror;
    }

    /** Compares the image with the live objects, and the program with the JVM's code. */
    public boolean isCurrent() {
        return likeness.witness().holds() && image.witness().holds() && code.isCurrent();
    }

    /** What {@link #isCurrent} costs, in field reads. */
    public long checkCost() {
        return image.witness().cost() + likeness.witness().cost();
    }

    /** What a journal means by a stand-in's number. */
    public Target target(int number) {
        return Objects.requireNonNull(targets[number]);
    }

    /** If not, no row that wrote scratch may be used. */
    public boolean hasSoundScratch() {
        return mirror.writtenObjects().stream()
                .allMatch(object -> object.isSound(likeness.counterpartOf(object.live())));
    }

    /** And by an address. */
    public Object objectAt(int address) {
        int slot = address / Layout.WORD % REMEMBERED;
        if (addresses[slot] != address || address == 0) {
            objects[slot] = likeness.counterpartOf(mirror.objectAt(address));
            addresses[slot] = address;
        }
        return objects[slot];
    }

    /** What a journal has at this address of native memory. */
    public Fills fillsAt(long address) {
        return new Fills(mirror, this::objectAt, address);
    }

    /** Whether this stays true, with no check, if the blank is filled. Each row that has read it then says so. */
    public boolean tolerates(Blank blank) {
        Object holder = likeness.originalOf(blank.holder());
        JvmField field = blank.field();
        if (!mirror.contains(holder)
                || (field != null && !mirror.fieldsRead(field.owner()).contains(field))) return true;
        Lazy ours = mirror.lazyOf(holder, field);
        return ours != null && ours.blank() == blank.lazy().blank();
    }

    /** Whether this stays true, with no check, whatever the journals of another's rows do. */
    public boolean tolerates(Snapshot other) {
        for (Written theirs : other.mirror.writtenObjects()) {
            Object object = likeness.originalOf(other.likeness.counterpartOf(theirs.live()));
            if (!theirs.isLeftChanged() || !mirror.contains(object)) continue;
            Written ours = mirror.written(object);
            if (ours == null || !ours.tolerates(theirs)) return false;
        }
        return true;
    }

    /** Lets its memory go to other functions. */
    @Override
    public void close() {
        if (!closed) accounts.forEach(CopyBudget.Account::close);
        closed = true;
    }
}
