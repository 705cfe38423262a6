package io.warpfuse.compiler.layout;

import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.ThreadValues;
import io.warpfuse.compiler.reason.UnsupportedCodeException;
import io.warpfuse.compiler.snapshot.CopyBudget;
import io.warpfuse.compiler.snapshot.Lazy;
import io.warpfuse.compiler.snapshot.Likeness;
import io.warpfuse.compiler.snapshot.StandIn;
import io.warpfuse.compiler.snapshot.Witness;
import io.warpfuse.compiler.snapshot.WriteMap;
import io.warpfuse.compiler.snapshot.Written;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an image of one task's objects in step with them. A change makes a new image that shares all but the pages that it
 * touches, so a cache that fills entry by entry is not copied again and again. Any thread may use it.
 */
public final class Mirror {
    /** What changes have replaced is never dropped, so when they have cost this much more than the first image, that is it. */
    private static final long SPARE_BYTES = 1 << 20;

    private final Layout layout;
    private final WriteMap writes;
    private final Object function;
    private final Thread thread = ThreadValues.viewpoint();
    private final CopyBudget.Account account;
    private final ImageWriter writer;
    private final long mostBytes;

    /** Of the writer. All of a stage's tasks compare their closures with the image at once. */
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    private long rewrittenBytes;

    /** Null once it has failed to follow. */
    private volatile @Nullable HeapImage latest;

    /** @param account pays for the images and their witnesses */
    public Mirror(Layout layout, WriteMap writes, Object function, CopyBudget.Account account) {
        this.layout = layout;
        this.writes = writes;
        this.function = function;
        this.account = account;
        Witness witness = new Witness(account);
        writer = new ImageWriter(
                layout,
                layout.keepsJournal() ? writes.findIn(function, witness) : List.of(),
                layout.watchesBlanks() ? writes.lazies().known(witness) : Map.of(),
                witness,
                account);
        latest = writer.write(function);
        mostBytes = 2 * account.bytes() + SPARE_BYTES;
    }

    public CopyBudget.Account account() {
        return account;
    }

    /** The newest image, which may be out of date. Empty if a new mirror is needed. */
    public Optional<HeapImage> latest() {
        return Optional.ofNullable(latest);
    }

    /** Makes a newer image than this one, unless another task has, or nothing has changed. */
    public void follow(HeapImage stale) {
        lock.writeLock().lock();
        try {
            if (latest == stale) replace(stale);
        } finally {
            lock.writeLock().unlock();
        }
    }

    private void replace(HeapImage stale) {
        HeapImage next = null;
        try {
            next = ThreadValues.asSeenFrom(thread, () -> rewrite(stale)).orElse(null);
        } finally {
            latest = next;
        }
    }

    private <T> T reading(Supplier<T> question) {
        lock.readLock().lock();
        try {
            return question.get();
        } finally {
            lock.readLock().unlock();
        }
    }

    private Optional<HeapImage> rewrite(HeapImage stale) {
        List<Witness.Change> changes = new ArrayList<>();
        Witness rest = stale.witness().revise(changes);
        if (changes.isEmpty() && !stale.hasOutdatedStandIn()) return Optional.of(stale);
        for (Witness.Change change : changes) {
            if (change.field() == null) rewrittenBytes += layout.sizeOf(Objects.requireNonNull(change.holder()));
        }
        if (account.bytes() + rewrittenBytes > mostBytes || (layout.keepsJournal() && hasOtherWrittenObjects()))
            return Optional.empty();
        try {
            return writer.rewrite(rest, changes);
        } catch (UnsupportedCodeException pastALimit) {
            // A new one has nothing that is out of use, and if that is too large it will say so.
            return Optional.empty();
        }
    }

    private boolean hasOtherWrittenObjects() {
        List<Written> now = writes.findIn(function, new Witness());
        return now.size() != writtenObjects().size() || now.stream().anyMatch(object -> written(object.live()) == null);
    }

    /** How a function on this thread is like the image's own as that is now, if it is. */
    public Optional<Likeness> compare(HeapImage image, Object otherFunction, CopyBudget.Account payer) {
        Likeness likeness = new Likeness(new Contents(), payer);
        boolean alike = reading(() -> likeness.compare(function, image.threadValues(), otherFunction));
        return alike ? Optional.of(likeness) : Optional.empty();
    }

    public boolean isOf(Object candidate) {
        return candidate == function;
    }

    /** By their numbers. The program need not reach them all. */
    public List<Written> writtenObjects() {
        return writer.region().objects();
    }

    public Object objectAt(int address) {
        return reading(() -> writer.objectAt(address));
    }

    JvmClass classAt(int record) {
        return reading(() -> writer.classes().classAt(record));
    }

    Layout layout() {
        return layout;
    }

    /** Null unless an image has such a place as a blank while it is one. The field is null for an array's elements. */
    public @Nullable Lazy lazyOf(Object holder, @Nullable JvmField field) {
        return writer.blanks().lazyOf(holder, field);
    }

    public List<JvmField> fieldsRead(JvmClass type) {
        return layout.fieldsOf(type);
    }

    public boolean contains(Object live) {
        return reading(() -> writer.contains(live));
    }

    /** Null unless rows write to it. */
    public @Nullable Written written(Object live) {
        return writer.region().find(live);
    }

    /** For a caller that holds the lock. */
    private final class Contents implements Likeness.Imaged {
        private final boolean showsIdentity = layout.uses(Op.IDENTITY_HASH);

        @Override
        public List<JvmField> fieldsRead(JvmClass type) {
            return Mirror.this.fieldsRead(type);
        }

        /** What a stand-in predicts is true of one object only. */
        @Override
        public boolean isReplaceable(Object live) {
            Written written = written(live);
            JvmClass standIn = written == null ? null : written.standIn();
            return writer.isPrivate(live)
                    && !showsIdentity
                    && (standIn == null || !StandIn.create(standIn).predicts());
        }

        @Override
        public boolean contains(Object live) {
            return writer.contains(live);
        }

        @Override
        public @Nullable Written written(Object live) {
            return Mirror.this.written(live);
        }
    }
}
