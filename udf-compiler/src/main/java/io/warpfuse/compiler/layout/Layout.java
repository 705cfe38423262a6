package io.warpfuse.compiler.layout;

import io.warpfuse.compiler.abi.Limits;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.reason.BuildReason;
import io.warpfuse.compiler.reason.UnsupportedCodeException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Every offset of one program; {@code objects.cuh} has the fixed ones too.
 *
 * <p>An object starts with its class, which is the place of that class's record in the image, and holds only the
 * fields that the program uses. An array has its length next, and its elements from byte 8. The image starts with a
 * null word, the row function, the statics, the records of the classes that the source names, and its constants.
 */
public final class Layout {
    public static final int WORD = 8;
    public static final int FUNCTION_SLOT = 8;

    static final int ARRAY_LENGTH = 4;
    static final int ARRAY_ELEMENTS = 8;

    /** Before an object of the image. */
    static final int IDENTITY_HASH = -4;

    /** Before an object that has one. */
    static final int STAND_IN = -8;

    /** Before one that rows do not otherwise write to: see {@code blanks.cuh}. */
    static final int BLANKS = -8;

    /** In a class record: an instance's size, or an element's. */
    static final int CLASS_SIZE = 0;
    /** 0 for an object, 1 for an array of primitives, 2 for one of references. */
    static final int CLASS_SORT = 4;

    static final int CLASS_MIRROR = 8;
    /** The type test that an array's elements must pass. */
    static final int CLASS_ELEMENT_TEST = 12;
    /** Where there is a bit for each four bytes of an instance, set for a reference. Only a collector and fills need it. */
    static final int CLASS_REFERENCES = 16;

    /** A bit for each type test. Bit 0 is set in all classes, bit 1 in none. */
    static final int CLASS_TESTS = 20;

    static final int ALWAYS = 0;
    static final int NEVER = 1;

    private static final int HEADER = 4;
    private static final int MOST_SPARE_BYTES = 64 << 10;

    private record Shape(List<JvmField> fields, BitSet occupied) {}

    private final Usage usage;
    private final Map<JvmClass, List<JvmField>> declared;
    private final Map<JvmClass, Shape> shapes = new ConcurrentHashMap<>();
    private final Map<JvmField, Integer> offsets = new ConcurrentHashMap<>();
    private final Map<JvmClass, Integer> records = new HashMap<>();
    private final Map<JvmClass, Integer> tests = new HashMap<>(Map.of(JvmClass.of(Object.class), ALWAYS));
    private final IdentityHashMap<Object, Integer> constants = new IdentityHashMap<>();
    private final int fixedBytes;

    public Layout(Program program) {
        this(Usage.of(program));
    }

    public Layout(Usage usage) {
        this.usage = usage;
        declared = usage.fields().stream().collect(Collectors.groupingBy(JvmField::owner));
        usage.testedTypes().forEach(type -> tests.putIfAbsent(type, tests.size() + 1));
        usage.fields().forEach(field -> shapeOf(field.owner()));
        long end = FUNCTION_SLOT + WORD;
        for (JvmField field : usage.statics()) {
            offsets.put(field, (int) end);
            end += WORD;
        }
        end += WORD * spare(usage.statics().size());
        for (JvmClass type : usage.classes()) {
            records.put(type, (int) end);
            end += recordBytes();
        }
        end += recordBytes() * spare(usage.classes().size());
        for (Object constant : usage.constants()) {
            int prefix = isInSlot(constant) ? 0 : prefixBytes();
            constants.put(constant, (int) end + prefix);
            end = checked(end + prefix + (isInSlot(constant) ? WORD : sizeOf(constant)));
        }
        fixedBytes = (int) (keepsJournal() ? checked(end + spare(end) % MOST_SPARE_BYTES) : end);
    }

    /** Room up to a power of two. What follows then seldom moves as a program grows, and so its code need not change. */
    private static long spare(long count) {
        return count <= 1 ? 0 : 2 * Long.highestOneBit(count - 1) - count;
    }

    public boolean uses(Op operation) {
        return usage.operations().contains(operation);
    }

    public boolean keepsJournal() {
        return uses(Op.OPEN_JOURNAL);
    }

    public boolean watchesBlanks() {
        return uses(Op.WATCH_BLANKS);
    }

    /** Whether a row's result can name objects of the image. */
    boolean givesAddresses() {
        return uses(Op.ADDRESS) || (uses(Op.HELD_LOCKS) && uses(Op.LOCK)) || watchesBlanks();
    }

    /** Whether the source has only the place of a reference to the constant, since rows may come to write to it. */
    public boolean isInSlot(Object constant) {
        return keepsJournal() && !(constant instanceof String || constant instanceof Class);
    }

    /** In its object or, for a static field, in the image. */
    public int offsetOf(JvmField field) {
        return Objects.requireNonNull(offsets.get(field));
    }

    public int sizeOf(JvmClass type) {
        return (int) wholeWords(shapeOf(type).occupied().length());
    }

    public int recordOf(JvmClass type) {
        return Objects.requireNonNull(records.get(type));
    }

    public int testOf(JvmClass type) {
        return tests.getOrDefault(type, NEVER);
    }

    public int addressOf(Object constant) {
        return Objects.requireNonNull(constants.get(constant));
    }

    /** The fields that an instance has here, inherited ones included. */
    public List<JvmField> fieldsOf(JvmClass type) {
        return shapeOf(type).fields();
    }

    JvmField fieldAt(JvmClass type, int offset) {
        for (JvmField field : fieldsOf(type)) {
            if (offsetOf(field) == offset) return field;
        }
        throw new IllegalArgumentException(type + " has no field at " + offset);
    }

    public Usage usage() {
        return usage;
    }

    Map<JvmClass, Integer> tests() {
        return tests;
    }

    /** Where the {@link WrittenRegion} starts, if there is one. */
    public int fixedBytes() {
        return fixedBytes;
    }

    int recordBytes() {
        return (int) wholeWords(CLASS_TESTS + tests.size() / Byte.SIZE + 1);
    }

    /** Room before each object of the image. */
    int prefixBytes() {
        return uses(Op.IDENTITY_HASH) || watchesBlanks() ? WORD : 0;
    }

    long sizeOf(Object live) {
        JvmClass type = JvmClass.of(live.getClass());
        return type.isArray()
                ? wholeWords(ARRAY_ELEMENTS
                        + (long) Array.getLength(live) * type.elementStorage().bytes())
                : sizeOf(type);
    }

    static long checked(long imageBytes) {
        if (imageBytes > Limits.IMAGE_BYTES) {
            throw new UnsupportedCodeException(BuildReason.STATE_TOO_LARGE, Limits.IMAGE_BYTES >> 20);
        }
        return imageBytes;
    }

    private static long wholeWords(long bytes) {
        return (bytes + WORD - 1) / WORD * WORD;
    }

    /** All tasks ask at once, for each object of a model. */
    private Shape shapeOf(JvmClass type) {
        Shape known = shapes.get(type);
        return known != null ? known : arrange(type);
    }

    /** Fields go into the first hole that fits, so a subclass fills the gaps of its superclass. */
    private synchronized Shape arrange(JvmClass type) {
        Shape known = shapes.get(type);
        if (known != null) return known;
        Shape shape = new Shape(new ArrayList<>(), new BitSet());
        shape.occupied().set(0, HEADER);
        JvmClass superclass = type.superclass();
        if (superclass != null) {
            shape.fields().addAll(shapeOf(superclass).fields());
            shape.occupied().or(shapeOf(superclass).occupied());
        }
        for (JvmField field : declared.getOrDefault(type, List.of())) {
            int size = field.storage().bytes();
            int offset = 0;
            while (!shape.occupied().get(offset, offset + size).isEmpty()) offset += size;
            shape.occupied().set(offset, offset + size);
            shape.fields().add(field);
            offsets.put(field, offset);
        }
        shapes.put(type, shape);
        return shape;
    }
}
