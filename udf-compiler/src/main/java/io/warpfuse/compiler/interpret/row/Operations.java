package io.warpfuse.compiler.interpret.row;

import io.warpfuse.compiler.abi.Row;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.ir.Homes;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Bits;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.Kind;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.compiler.reason.RowReason;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The meaning, for one row, of the operations that have no action of their own among the steps. */
public final class Operations {
    private final Row row;
    private final RowHeap heap;
    private final RowFunction function;
    private final SharedWrites writes;
    private final CallStack stack;

    /** Null unless the row keeps a journal. */
    private @Nullable RowJournal journal;

    private @Nullable IdentityHashMap<Object, Integer> localHashes;
    private @Nullable Object exception;
    private RowStatus status = RowStatus.PENDING;

    public Operations(RowFunction function, Row row, RowHeap heap, SharedWrites writes, CallStack stack) {
        this.row = row;
        this.heap = heap;
        this.function = function;
        this.writes = writes;
        this.stack = stack;
    }

    /** The exception in flight. */
    @Nullable
    public Object exception() {
        return exception;
    }

    public void raise(@Nullable Object thrown) {
        exception = thrown;
    }

    public void addRootsTo(List<@Nullable Object> roots) {
        roots.add(exception);
        if (localHashes != null) roots.addAll(localHashes.keySet());
        if (journal != null) journal.addRootsTo(roots);
    }

    /** Why each object that the row has written to could not be left as it is. */
    public List<Reason> leftChanged() {
        return journal == null ? List.of() : journal.leftChanged();
    }

    /** Whether it has stored into a blank. */
    public boolean hasFilled() {
        return journal != null && journal.hasFilled();
    }

    /** The {@link Homes} in which a kernel may find an object. */
    public int homesOf(Object object) {
        if (object instanceof LocalObject) return Homes.HEAP;
        return journal == null ? Homes.IMAGE : journal.homesOfShared(object);
    }

    /** Hears that the row has met an effect. */
    public void stoppedBy(Reason reason) {
        if (journal != null) journal.stoppedBy(reason);
    }

    public RowStatus status() {
        return status;
    }

    public void execute(Value value, FrameValues frame) {
        if (journal != null && journal.execute(value, frame)) return;
        if (value.kind() == Kind.VOID) perform(value, frame);
        else if (value.kind() == Kind.REFERENCE) frame.set(value, reference(value, frame));
        else frame.set(value, primitive(value, frame));
    }

    public static void requireInitialized(JvmClass type) {
        if (!type.initializeIfHarmless()) throw Stop.effect(RowReason.NOT_INITIALIZED, type);
    }

    private long primitive(Value value, FrameValues frame) {
        return switch (value.op()) {
            case MATH ->
                value.mathFunction()
                        .apply(frame.bits(value.input(0)), value.inputCount() > 1 ? frame.bits(value.input(1)) : 0);
            case HAS_CLASS -> Bits.of(RowHeap.classOf(frame.objectInput(value, 0)) == value.type());
            case IDENTITY_HASH -> {
                Object object = frame.objectInput(value, 0);
                if (object instanceof LocalObject) throw Stop.effect(RowReason.IDENTITY_HASH);
                yield System.identityHashCode(object);
            }
            case LOCAL_HASH -> {
                if (localHashes == null) localHashes = new IdentityHashMap<>();
                localHashes.putIfAbsent(frame.objectInput(value, 0), localHashes.size());
                yield Objects.requireNonNull(localHashes.get(frame.objectInput(value, 0)));
            }
            case HAS_LOCAL_HASHES -> Bits.of(localHashes != null);
            case IS_LOCAL -> Bits.of(frame.objectInput(value, 0) instanceof LocalObject);
            case ADDRESS, OPEN_REGION, CROWDED_TOP -> 0;
            case GET_STATIC -> value.field().readBits(null);
            case GET_FIELD -> RowHeap.getBits(frame.objectInput(value, 0), value.field());
            case ARRAY_LOAD -> RowHeap.loadBits(frame.objectInput(value, 0), value.storage(), frame.intInput(value, 1));
            default -> column(value, frame);
        };
    }

    private long column(Value value, FrameValues frame) {
        int column = frame.intInput(value, 0);
        return switch (value.op()) {
            case COLUMN_IS_NULL -> Bits.of(row.isNull(column));
            case COLUMN_LENGTH -> row.length(column);
            case COLUMN_MATCHES ->
                Bits.of(row.matchesAt(
                        column, frame.intInput(value, 1), (byte[]) RowHeap.elementsOf(frame.objectInput(value, 2))));
            case COLUMN_VALUE ->
                switch (value.storage()) {
                    case BYTE -> row.getByte(column);
                    case SHORT -> row.getShort(column);
                    case INT -> row.getInt(column);
                    default -> row.getLong(column);
                };
            case COLUMN_READ ->
                switch (value.storage()) {
                    case BYTE -> row.byteAt(column, frame.intInput(value, 1));
                    case SHORT -> row.shortAt(column, frame.intInput(value, 1));
                    case INT -> row.intAt(column, frame.intInput(value, 1));
                    default -> row.longAt(column, frame.intInput(value, 1));
                };
            default -> throw unexpected(value);
        };
    }

    private @Nullable Object reference(Value value, FrameValues frame) {
        return switch (value.op()) {
            case GET_CLASS -> {
                JvmClass type = RowHeap.classOf(frame.objectInput(value, 0));
                if (type.isLambda()) throw Stop.effect(RowReason.LAMBDA_CLASS);
                yield type.requireLive();
            }
            case NEW -> heap.allocate(value.type());
            case NEW_ARRAY -> heap.allocateArray(value.type(), frame.intInput(value, 0));
            case NEW_ARRAY_LIKE ->
                heap.allocateArray(RowHeap.classOf(frame.objectInput(value, 0)), frame.intInput(value, 1));
            case STAND_IN -> null;
            case CLONE -> heap.copyOf(frame.objectInput(value, 0));
            case BOX -> box(value, frame.bits(value.input(0)));
            case GET_STATIC -> value.field().readReference(null);
            case GET_FIELD -> RowHeap.getReference(frame.objectInput(value, 0), value.field());
            case ARRAY_LOAD -> RowHeap.loadReference(frame.objectInput(value, 0), frame.intInput(value, 1));
            case CAUGHT -> {
                Object caught = exception;
                exception = null;
                yield caught;
            }
            default -> throw unexpected(value);
        };
    }

    private Object box(Value value, long bits) {
        Object shared = value.boxing().valueOf(bits);
        if (shared == value.boxing().valueOf(bits)) return shared;
        LocalObject box = heap.allocate(value.boxing().box());
        RowHeap.put(box, box.type().instanceFields().get(0), bits, null);
        return box;
    }

    private void perform(Value value, FrameValues frame) {
        switch (value.op()) {
            case PUT_FIELD -> put(value, frame);
            case PUT_CACHE -> {
                if (frame.objectInput(value, 0) instanceof LocalObject) put(value, frame);
            }
            case ARRAY_STORE ->
                RowHeap.store(
                        frame.objectInput(value, 0),
                        value.storage(),
                        frame.intInput(value, 1),
                        frame.bits(value.input(2)),
                        frame.reference(value.input(2)));
            case REQUIRE_STORABLE ->
                RowHeap.requireStorable(frame.objectInput(value, 0), frame.reference(value.input(1)));
            case ARRAY_COPY ->
                heap.copy(
                        frame.reference(value.input(0)),
                        frame.intInput(value, 1),
                        frame.reference(value.input(2)),
                        frame.intInput(value, 3),
                        frame.intInput(value, 4));
            case OPEN_JOURNAL -> journal = new RowJournal(frame.objectInput(value, 0), function, heap, writes, stack);
            case RAISE -> raise(frame.objectInput(value, 0));
            case COLUMN_COPY -> {
                byte[] target = (byte[]) RowHeap.elementsOf(frame.objectInput(value, 2));
                byte[] read = row.bytesAt(frame.intInput(value, 0), frame.intInput(value, 1), target.length);
                System.arraycopy(read, 0, target, 0, target.length);
            }
            case SET_NULL -> {
                row.setNull();
                status = RowStatus.NULL;
            }
            case SET_BITS -> {
                row.setBits(frame.bits(value.input(0)));
                status = RowStatus.VALUE;
            }
            case SET_BYTES -> {
                row.setBytes((byte[]) RowHeap.elementsOf(frame.objectInput(value, 0)), frame.intInput(value, 1));
                status = RowStatus.VALUE;
            }
            // Only a kernel can run it, so the row counts as finished and has no value.
            case HAND_WRITTEN -> status = RowStatus.VALUE;
            case SHOW_NAN,
                    WATCH_BLANKS,
                    REQUIRE_NO_BLANKS,
                    TICK,
                    BRIEF_TICK,
                    SETTLE_TICKS,
                    CHECK_DEPTH,
                    CHECK_STACK,
                    CLOSE_REGION,
                    LEAVE_REGION -> {}
            default -> throw unexpected(value);
        }
    }

    private static void put(Value value, FrameValues frame) {
        RowHeap.put(
                frame.objectInput(value, 0),
                value.field(),
                frame.bits(value.input(1)),
                frame.reference(value.input(1)));
    }

    private static IllegalStateException unexpected(Value value) {
        return new IllegalStateException(value.op() + " cannot give " + value.kind());
    }
}
