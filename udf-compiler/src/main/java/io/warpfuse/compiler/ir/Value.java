package io.warpfuse.compiler.ir;

import io.warpfuse.compiler.model.Boxing;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.model.Kind;
import io.warpfuse.compiler.model.Storage;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An SSA value and the operation that defines it. There are no use lists: a pass calls {@link #replaceWith}, and
 * every use sees the replacement from then on.
 */
public final class Value {
    private final Op op;
    private final Kind kind;
    private final @Nullable Object subject;
    private final Value[] inputs;
    private final long bits;
    private @Nullable Value replacement;
    private int id = -1;
    private int line;
    private int homes = Homes.ANY;

    private Value(Op op, Kind kind, @Nullable Object subject, Value[] inputs, long bits) {
        this.op = op;
        this.kind = kind;
        this.subject = subject;
        this.inputs = inputs;
        this.bits = bits;
    }

    public static Value of(Op op, Kind kind, @Nullable Object subject, List<Value> inputs) {
        return new Value(op, kind, subject, inputs.toArray(Value[]::new), 0);
    }

    public static Value constant(Kind kind, long bits) {
        return new Value(Op.CONSTANT, kind, null, new Value[0], bits);
    }

    public static Value constant(int value) {
        return constant(Kind.INT, value);
    }

    public static Value constant(boolean value) {
        return constant(value ? 1 : 0);
    }

    /** A live object, which will be in the heap image, or null. */
    public static Value object(@Nullable Object live) {
        return new Value(Op.CONSTANT, Kind.REFERENCE, live, new Value[0], 0);
    }

    /** Zero or null. */
    public static Value zero(Kind kind) {
        return constant(kind, 0);
    }

    /** The value that a field has now; {@code holder} is null for a static one. */
    public static Value read(JvmField field, @Nullable Object holder) {
        return field.storage() == Storage.REFERENCE
                ? object(field.readReference(holder))
                : constant(field.storage().kind(), field.readBits(holder));
    }

    public Value withInputs(List<Value> newInputs) {
        Value copy = of(op, kind, subject, newInputs).atLine(line);
        copy.homes = homes;
        return copy;
    }

    public Op op() {
        return op;
    }

    public Kind kind() {
        return kind;
    }

    public int inputCount() {
        return inputs.length;
    }

    public Value input(int index) {
        return inputs[index].current();
    }

    public List<Value> inputs() {
        return new AbstractList<>() {
            @Override
            public Value get(int index) {
                return input(index);
            }

            @Override
            public int size() {
                return inputs.length;
            }
        };
    }

    /** Itself, or what has replaced it. */
    public Value current() {
        Value next = replacement;
        if (next == null) return this;
        while (next.replacement != null) next = next.replacement;
        replacement = next;
        return next;
    }

    public void replaceWith(Value other) {
        if (other.current() != this) replacement = other.current();
    }

    public boolean isReplaced() {
        return replacement != null;
    }

    public boolean isConstant() {
        return op == Op.CONSTANT;
    }

    public boolean isNull() {
        return isConstant() && kind == Kind.REFERENCE && subject == null;
    }

    /** Whether both are known to be the same value. */
    public boolean isSameAs(Value other) {
        return this == other
                || (isConstant()
                        && other.isConstant()
                        && kind == other.kind
                        && bits == other.bits
                        && subject == other.subject);
    }

    /** The class of the object, where its definition shows that it is one and which. */
    public @Nullable JvmClass exactClass() {
        return switch (op) {
            case NEW, NEW_ARRAY -> type();
            case BOX -> boxing().box();
            case CLONE -> input(0).exactClass();
            case CONSTANT -> subject == null ? null : JvmClass.of(subject.getClass());
            default -> null;
        };
    }

    public boolean isAllocation() {
        return op == Op.NEW || op == Op.NEW_ARRAY || op == Op.NEW_ARRAY_LIKE || op == Op.CLONE;
    }

    public boolean isNeverNull() {
        return isAllocation()
                || op == Op.BOX
                || op == Op.CAUGHT
                || op == Op.GET_CLASS
                || (isConstant() && subject != null);
    }

    public long bits() {
        return bits;
    }

    /** The operation's subject, or a constant's object. */
    public @Nullable Object subject() {
        return subject;
    }

    public Arithmetic arithmetic() {
        return (Arithmetic) Objects.requireNonNull(subject);
    }

    public MathFunction mathFunction() {
        return (MathFunction) Objects.requireNonNull(subject);
    }

    public JvmClass type() {
        return (JvmClass) Objects.requireNonNull(subject);
    }

    public JvmField field() {
        return (JvmField) Objects.requireNonNull(subject);
    }

    public JvmMethod method() {
        return (JvmMethod) Objects.requireNonNull(subject);
    }

    public Storage storage() {
        return (Storage) Objects.requireNonNull(subject);
    }

    public Boxing boxing() {
        return (Boxing) Objects.requireNonNull(subject);
    }

    /** Its number in its graph, since {@link Graph#number}. */
    public int id() {
        return id;
    }

    void setId(int number) {
        id = number;
    }

    /** Of an access: see {@link Homes}. */
    public int homes() {
        return homes;
    }

    public void expect(int onlyHomes) {
        homes = onlyHomes;
    }

    /** The source line, or 0. */
    public int line() {
        return line;
    }

    public Value atLine(int number) {
        line = number;
        return this;
    }
}
