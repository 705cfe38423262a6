package io.warpfuse.compiler.interpret.row;

import io.warpfuse.compiler.abi.Limits;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.model.Bits;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.Storage;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.compiler.reason.RowReason;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Objects as one interpreted row sees them: it may change its own, and only read the JVM's. */
public final class RowHeap {
    /** Twice a kernel's limit, since a frame here keeps objects that its method has done with. */
    public static final int MOST_BYTES = 2 * Limits.ROW_HEAP_BYTES;

    /** As in {@code scratch.cuh}. */
    static final int PAGE_BYTES = 64;

    private static final int PAGE_COPY_BYTES = PAGE_BYTES + 24;
    private static final JvmClass STRING = JvmClass.of(String.class);

    private final int limit;
    private final Supplier<List<@Nullable Object>> roots;
    private long allocatedBytes;
    private long nextMeasuring;
    private long wordsMoved;
    private long shadowBytes;

    /** @param limit on the bytes that the row holds at a time, as a kernel would count them */
    public RowHeap(int limit, Supplier<List<@Nullable Object>> roots) {
        this.limit = limit;
        this.roots = roots;
        nextMeasuring = limit;
    }

    public long allocatedBytes() {
        return allocatedBytes;
    }

    /** The work of clearing and copying arrays, which a count of instructions would miss. */
    public long wordsMoved() {
        return wordsMoved;
    }

    public static JvmClass classOf(Object object) {
        return shapeOf(object) instanceof JvmClass local ? local : JvmClass.of(object.getClass());
    }

    /** Is the same only for objects of one class, and is quicker to find than that. */
    public static Object shapeOf(Object object) {
        if (object instanceof LocalObject.Instance local) return local.type();
        return object instanceof LocalObject.Array local ? local.type() : object.getClass();
    }

    static Object elementsOf(Object array) {
        return array instanceof LocalObject.Array local ? local.elements() : array;
    }

    public static int lengthOf(Object array) {
        Object elements = elementsOf(array);
        // Reflection is a native call until HotSpot's last tier.
        if (elements instanceof byte[] bytes) return bytes.length;
        if (elements instanceof int[] numbers) return numbers.length;
        if (elements instanceof char[] characters) return characters.length;
        if (elements instanceof double[] numbers) return numbers.length;
        return elements instanceof Object[] objects ? objects.length : Array.getLength(elements);
    }

    LocalObject.Instance allocate(JvmClass type) {
        charge(instanceBytes(type.instanceFields().size()));
        return newInstance(type);
    }

    private static LocalObject.Instance newInstance(JvmClass type) {
        int fields = type.instanceFields().size();
        return new LocalObject.Instance(type, new long[fields], new Object[fields]);
    }

    LocalObject.Array allocateArray(JvmClass type, int length) {
        chargeArray(type, length);
        return newArray(type, length);
    }

    private void chargeArray(JvmClass type, int length) {
        long bytes = arrayBytes(type.elementStorage(), length);
        charge(bytes);
        wordsMoved += bytes / Long.BYTES;
    }

    private static LocalObject.Array newArray(JvmClass type, int length) {
        return new LocalObject.Array(
                type,
                type.elementStorage() == Storage.REFERENCE
                        ? new Object[length]
                        : Array.newInstance(type.requireLive().getComponentType(), length));
    }

    Object copyOf(Object original) {
        JvmClass type = classOf(original);
        if (type.isArray()) chargeArray(type, lengthOf(original));
        else charge(instanceBytes(type.instanceFields().size()));
        return duplicate(original);
    }

    /** A copy to write to in place of a live object. It is not charged, since a kernel copies only {@link #chargePage pages}. */
    Object shadowOf(Object original) {
        JvmClass type = classOf(original);
        if (type.isArray()) shadowBytes += arrayBytes(type.elementStorage(), lengthOf(original));
        if (shadowBytes > MOST_BYTES) throw Stop.effect(RowReason.WRITES_LARGE_ARRAY);
        return duplicate(original);
    }

    void chargePage() {
        charge(PAGE_COPY_BYTES);
    }

    private static Object duplicate(Object original) {
        JvmClass type = classOf(original);
        if (type.isArray()) {
            LocalObject.Array copy = newArray(type, lengthOf(original));
            System.arraycopy(elementsOf(original), 0, copy.elements(), 0, lengthOf(original));
            return copy;
        }
        LocalObject.Instance copy = newInstance(type);
        for (JvmField field : type.instanceFields()) {
            if (field.storage() == Storage.REFERENCE) copy.references()[field.slot()] = getReference(original, field);
            else copy.primitives()[field.slot()] = getBits(original, field);
        }
        return copy;
    }

    public static long getBits(Object holder, JvmField field) {
        return holder instanceof LocalObject.Instance local ? local.primitives()[field.slot()] : field.readBits(holder);
    }

    public static @Nullable Object getReference(Object holder, JvmField field) {
        return holder instanceof LocalObject.Instance local
                ? local.references()[field.slot()]
                : field.readReference(holder);
    }

    public static void put(Object holder, JvmField field, long bits, @Nullable Object reference) {
        if (holder instanceof LocalObject.Instance local) {
            if (field.storage() == Storage.REFERENCE) local.references()[field.slot()] = reference;
            else local.primitives()[field.slot()] = bits;
        } else if (field.storage() == Storage.REFERENCE
                ? field.readReference(holder) != reference
                : field.readBits(holder) != bits) {
            throw field.isPerThread()
                    ? Stop.effect(RowReason.SETS_THREAD_LOCAL)
                    : Stop.effect(RowReason.WRITES_FIELD, field.owner(), field.name());
        }
    }

    public static long loadBits(Object array, Storage storage, int index) {
        Object elements = elementsOf(array);
        return Bits.read(elements, Bits.elementOffset(elements, storage, index), storage);
    }

    public static @Nullable Object loadReference(Object array, int index) {
        return ((Object[]) elementsOf(array))[index];
    }

    public static void store(Object array, Storage storage, int index, long bits, @Nullable Object reference) {
        if (!(array instanceof LocalObject.Array local)) {
            boolean same = storage == Storage.REFERENCE
                    ? loadReference(array, index) == reference
                    : loadBits(array, storage, index) == bits;
            if (!same) throw sharedArray();
        } else if (storage == Storage.REFERENCE) {
            ((@Nullable Object[]) local.elements())[index] = reference;
        } else {
            Bits.write(local.elements(), Bits.elementOffset(local.elements(), storage, index), storage, bits);
        }
    }

    static void requireStorable(Object array, @Nullable Object element) {
        if (element != null && !classOf(element).isSubtypeOf(classOf(array).component())) {
            throw Stop.effect(RowReason.INVALID_OPERATION, "stores an object in an array of another type");
        }
    }

    void copy(@Nullable Object source, int from, @Nullable Object target, int to, int length) {
        if (source == null || target == null)
            throw Stop.effect(RowReason.INVALID_OPERATION, "copies to or from a null array");
        if (!(target instanceof LocalObject) && length != 0) throw sharedArray();
        try {
            System.arraycopy(elementsOf(source), from, elementsOf(target), to, length);
        } catch (IndexOutOfBoundsException | ArrayStoreException e) {
            throw Stop.effect(RowReason.INVALID_OPERATION, "calls System.arraycopy with a bad range or type");
        }
        Storage storage = classOf(target).elementStorage();
        wordsMoved += storage == Storage.REFERENCE ? length : (long) length * storage.bytes() / Long.BYTES;
        if (storage != Storage.REFERENCE) return;
        for (int i = 0; i < length; i++) requireStorable(target, loadReference(target, to + i));
    }

    /** A live object that stands for this one as an argument of a pure method, or null if there is none. */
    public static @Nullable Object toLive(Object object) {
        if (!(object instanceof LocalObject local)) return object;
        if (local.type() != STRING) return null;
        byte[] value = (byte[]) elementsOf(Objects.requireNonNull(getReference(local, STRING.field("value"))));
        return getBits(local, STRING.field("coder")) == 0
                ? new String(value, StandardCharsets.ISO_8859_1)
                : ByteBuffer.wrap(value)
                        .order(ByteOrder.nativeOrder())
                        .asCharBuffer()
                        .toString();
    }

    private static Stop sharedArray() {
        return Stop.effect(RowReason.WRITES_ARRAY);
    }

    private static long instanceBytes(int fields) {
        return Long.BYTES + 4L * fields;
    }

    private static long arrayBytes(Storage storage, int length) {
        return Long.BYTES + (long) length * storage.bytes();
    }

    /** The JVM collects the garbage. What is left is measured so seldom that it costs about as much as allocating. */
    private void charge(long bytes) {
        allocatedBytes += bytes;
        if (bytes > Limits.ROW_HEAP_BYTES) throw full();
        if (allocatedBytes <= nextMeasuring) return;
        if (bytes + heldBytes() > limit) throw full();
        nextMeasuring = allocatedBytes + limit / 2;
    }

    private static Stop full() {
        return new Stop(RowStatus.OUT_OF_HEAP, Reason.of(RowReason.OUT_OF_HEAP, Limits.ROW_HEAP_BYTES));
    }

    private long heldBytes() {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<@Nullable Object[]> open = new ArrayDeque<>();
        open.push(roots.get().toArray());
        long bytes = 0;
        while (!open.isEmpty()) {
            for (Object object : open.pop()) {
                if (object instanceof LocalObject.Instance instance && seen.add(instance)) {
                    bytes += instanceBytes(instance.references().length);
                    open.push(instance.references());
                } else if (object instanceof LocalObject.Array array && seen.add(array)) {
                    bytes += arrayBytes(array.type().elementStorage(), lengthOf(array));
                    if (array.elements() instanceof Object[] elements) open.push(elements);
                }
            }
        }
        return bytes;
    }
}
