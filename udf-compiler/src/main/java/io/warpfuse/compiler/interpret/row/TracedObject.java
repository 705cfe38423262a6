package io.warpfuse.compiler.interpret.row;

import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.Storage;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.compiler.reason.RowReason;
import io.warpfuse.compiler.snapshot.Place;
import io.warpfuse.compiler.snapshot.WriteMap;
import io.warpfuse.compiler.snapshot.Written;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one row has read and written of a live object. An index is a field's slot, or an element's. */
final class TracedObject {
    private static final BitSet NONE = new BitSet();

    /** An object that lies deeper is not worth looking for in every task. */
    private static final int LONGEST_PATH = 64;

    private final Object live;
    private final JvmClass type;
    private final Supplier<List<Place>> path;
    private final BitSet readFirst = new BitSet();
    private final BitSet written = new BitSet();
    private final BitSet pages = new BitSet();
    private BitSet scratch = NONE;
    private BitSet counted = NONE;

    /** The slots that the row has used other than to add to them. */
    private final BitSet otherwiseUsed = new BitSet();

    /** The slot whose next read and write are one addition, or -1. */
    private int addend = -1;

    private @Nullable JvmClass standIn;
    private int depth;
    private int writeCount;
    private boolean isInRegion;
    private boolean isReset;
    private boolean isDisposable;

    /** Both null until the first write. */
    private @Nullable Object before;

    private @Nullable Object copy;

    /** Where fields were written after they had been read. For an array, where it was first written. */
    private @Nullable Map<Integer, List<StackTraceElement>> updates;

    TracedObject(Object live, Supplier<List<Place>> path) {
        this.live = live;
        this.type = JvmClass.of(live.getClass());
        this.path = path;
    }

    TracedObject(Written known) {
        this(known.live(), known::path);
        isInRegion = true;
        scratch = known.scratch();
        counted = known.counted();
        standIn = known.standIn();
        depth = known.path().size();
        isDisposable = known.isDisposable();
    }

    TracedObject child(Object child, Place step) {
        TracedObject trace = new TracedObject(
                child, () -> Stream.concat(path().stream(), Stream.of(step)).toList());
        trace.depth = depth + 1;
        trace.isDisposable = isDisposable || step.isDisposable();
        return trace;
    }

    boolean mayHaveChildren() {
        return depth < LONGEST_PATH;
    }

    Object live() {
        return live;
    }

    List<Place> path() {
        return path.get();
    }

    /** The class of its stand-in, if it has one. */
    @Nullable
    JvmClass standIn() {
        return standIn;
    }

    /** The object to read these places from. */
    Object read(int from, int to) {
        use(from, to);
        for (int index = written.nextClearBit(from); index < to; index = written.nextClearBit(index + 1)) {
            if (!type.isArray() && field(index).isTally()) continue;
            if (scratch.get(index)) throw Stop.effect(RowReason.READS_EARLIER_ROW, describe(index));
            readFirst.set(index);
        }
        return copy == null ? live : copy;
    }

    /** The object to write these places to. */
    Object write(int from, int to, RowHeap heap, Supplier<List<StackTraceElement>> where) {
        use(from, to);
        isReset |= readFirst.isEmpty() && !type.isArray() && !field(from).isTally();
        if (copy == null) {
            if (WriteMap.isTooLarge(live)) throw Stop.effect(RowReason.WRITES_LARGE_ARRAY);
            before = heap.shadowOf(live);
            copy = heap.shadowOf(before);
        }
        touch(from, to, heap);
        if (type.isArray() || readFirst.get(from)) {
            if (updates == null) updates = new HashMap<>();
            updates.computeIfAbsent(type.isArray() ? 0 : from, unused -> where.get());
        }
        addend = -1;
        writeCount++;
        written.set(from, to);
        return copy;
    }

    private void touch(int from, int to, RowHeap heap) {
        int width = type.isArray() ? type.elementStorage().bytes() : Long.BYTES;
        int end = (to * width - 1) / RowHeap.PAGE_BYTES + 1;
        for (int page = pages.nextClearBit(from * width / RowHeap.PAGE_BYTES);
                page < end;
                page = pages.nextClearBit(page)) {
            pages.set(page);
            heap.chargePage();
        }
    }

    private void use(int from, int to) {
        int nextCounted = counted.nextSetBit(from);
        if ((standIn != null && counted.isEmpty()) || (nextCounted >= 0 && nextCounted < to))
            throw Stop.effect(RowReason.READS_CHANGING_OBJECT, type);
        if (!type.isArray() && from != addend) otherwiseUsed.set(from, to);
    }

    BitSet counted() {
        return counted;
    }

    /** Comes before an addition to a field, which a stand-in may take. */
    void beginAddition(int slot) {
        if (!counted.get(slot)) addend = slot;
    }

    /** The fields that the row has changed, and done nothing with but add to. */
    List<JvmField> sums() {
        return type.isArray() || isDisposable
                ? List.of()
                : changed()
                        .filter(slot -> !otherwiseUsed.get(slot))
                        .mapToObj(this::field)
                        .toList();
    }

    /** Whether the row has changed a place that it had read, other than by adding to it, as one does to take a lock. */
    boolean looksTaken() {
        return !isDisposable
                && changed().anyMatch(index -> readFirst.get(index) && (type.isArray() || otherwiseUsed.get(index)));
    }

    void addCopiesTo(List<@Nullable Object> roots) {
        roots.add(before);
        roots.add(copy);
    }

    boolean isWritten() {
        return copy != null;
    }

    /** Whether the row began by writing to it, as one does to an object that it reuses. */
    boolean isReset() {
        return isReset || isDisposable;
    }

    /** Whether an image has it among the objects that rows write to. */
    boolean isInRegion() {
        return isInRegion;
    }

    boolean isDisposable() {
        return isDisposable;
    }

    int writeCount() {
        return writeCount;
    }

    /** Why the row has left state for the next: it changed a place that it had read, or a part of an array of primitives. */
    Stream<Reason> carried() {
        boolean isWhole = type.isArray() && type.elementStorage() != Storage.REFERENCE;
        return changed()
                .filter(index ->
                        isDisposable ? isFilledOnce(index) : isWhole ? !readFirst.isEmpty() : readFirst.get(index))
                .limit(type.isArray() ? 1 : Long.MAX_VALUE)
                .mapToObj(this::whyCarried);
    }

    /** A lazy value is left to the JVM even where it could be dropped, or every row would compute it again. */
    private boolean isFilledOnce(int index) {
        return !type.isArray()
                && (field(index).name().startsWith("bitmap$") || (readFirst.get(index) && wasNull(index)));
    }

    /** Of a row that has carried nothing. */
    Set<Place> scratchPlaces() {
        if (isDisposable || changed().findAny().isEmpty()) return Set.of();
        if (type.isArray() && readFirst.isEmpty()) return Set.of(new Place.AllElements());
        return changed()
                .<Place>mapToObj(index -> type.isArray() ? new Place.Element(index) : new Place.Field(field(index)))
                .collect(Collectors.toSet());
    }

    private IntStream changed() {
        return written.stream().filter(index -> scratch.get(index) || hasChanged(index));
    }

    private Reason whyCarried(int index) {
        Reason reason = type.isArray()
                ? Reason.of(RowReason.WRITES_ARRAY)
                : field(index).isPerThread()
                        ? Reason.of(RowReason.SETS_THREAD_LOCAL)
                        : Reason.of(
                                wasNull(index) ? RowReason.WRITES_FIELD : RowReason.UPDATES_FIELD,
                                field(index).owner(),
                                field(index).name());
        return updates == null ? reason : reason.at(updates.getOrDefault(type.isArray() ? 0 : index, List.of()));
    }

    private boolean wasNull(int slot) {
        return field(slot).storage() == Storage.REFERENCE
                && RowHeap.getReference(Objects.requireNonNull(before), field(slot)) == null;
    }

    private boolean hasChanged(int index) {
        Object old = Objects.requireNonNull(before);
        Object now = Objects.requireNonNull(copy);
        Storage storage = type.isArray() ? type.elementStorage() : field(index).storage();
        if (type.isArray()) {
            return storage == Storage.REFERENCE
                    ? RowHeap.loadReference(old, index) != RowHeap.loadReference(now, index)
                    : RowHeap.loadBits(old, storage, index) != RowHeap.loadBits(now, storage, index);
        }
        return storage == Storage.REFERENCE
                ? RowHeap.getReference(old, field(index)) != RowHeap.getReference(now, field(index))
                : RowHeap.getBits(old, field(index)) != RowHeap.getBits(now, field(index));
    }

    private JvmField field(int slot) {
        return type.instanceFields().get(slot);
    }

    private String describe(int index) {
        return type.isArray() ? "an array" : field(index).isPerThread() ? "a ThreadLocal" : "the field " + field(index);
    }
}
