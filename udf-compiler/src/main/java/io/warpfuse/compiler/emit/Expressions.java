package io.warpfuse.compiler.emit;

import io.warpfuse.compiler.ir.Homes;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.layout.Layout;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.model.Kind;
import io.warpfuse.compiler.model.Storage;
import io.warpfuse.compiler.snapshot.Lazy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;

/** Each operation as one call into the headers, with numbers in place of all that it names. */
final class Expressions {
    private final Layout layout;
    private final Function<JvmMethod, String> functionNames;

    Expressions(Layout layout, Function<JvmMethod, String> functionNames) {
        this.layout = layout;
        this.functionNames = functionNames;
    }

    static String typeOf(Kind kind) {
        return switch (kind) {
            case INT -> "i32";
            case LONG -> "i64";
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case REFERENCE -> "Ref";
            case VOID -> "void";
        };
    }

    /** Constants go by their bits, since NaN, the infinities and the least integers have no plain spelling. */
    String operand(Value value) {
        if (!value.isConstant()) return "v" + value.id();
        long bits = value.bits();
        return switch (value.kind()) {
            case INT, VOID -> intLiteral((int) bits);
            case LONG -> longLiteral(bits);
            case FLOAT -> "wf_bits_float(" + intLiteral((int) bits) + ")";
            case DOUBLE -> "wf_bits_double(" + longLiteral(bits) + ")";
            case REFERENCE -> value.isNull() ? "0u" : reference(Objects.requireNonNull(value.subject()));
        };
    }

    private String reference(Object constant) {
        int address = layout.addressOf(constant);
        return layout.isInSlot(constant) ? "wf_get_static<Ref>(m, " + address + ")" : address + "u";
    }

    String of(Value value) {
        String name = "wf_" + value.op().name().toLowerCase(Locale.ROOT);
        return switch (value.op()) {
            case ARITHMETIC -> call("wf_" + value.arithmetic().name().toLowerCase(Locale.ROOT), List.of(), value);
            case MATH -> call(value.mathFunction().deviceName(), List.of(), value);
            case CALL -> withMemory(functionNames.apply(value.method()), value);
            case HAS_CLASS -> withMemory(name, value, layout.recordOf(value.type()));
            case INSTANCE_OF ->
                value.type().isLeaf()
                        ? withMemory("wf_is_exactly", value, layout.recordOf(value.type()))
                        : withMemory(name, value, layout.testOf(value.type()));
            case NEW -> withMemory(name, value, layout.recordOf(value.type()), layout.sizeOf(value.type()));
            case NEW_ARRAY ->
                withMemory(
                        name,
                        value,
                        layout.recordOf(value.type()),
                        value.type().elementStorage().bytes());
            case GET_STATIC, GET_FIELD, PUT_FIELD, PUT_CACHE ->
                withMemory(
                        name + lazily(value) + stored(value.field().storage(), value),
                        value,
                        layout.offsetOf(value.field()));
            case ARRAY_LOAD, ARRAY_STORE -> withMemory(name + lazily(value) + stored(value.storage(), value), value);
            case ARRAY_LENGTH ->
                withMemory(name + (value.homes() == Homes.ANY ? "" : "<" + value.homes() + ">"), value);
            case COLUMN_VALUE, COLUMN_READ -> call(name + stored(value.storage(), value), List.of(), value);
            case TICK, BRIEF_TICK, SETTLE_TICKS -> name + "(ticks)";
            case SAME,
                    IS_LOCAL,
                    LOCAL_HASH,
                    HAS_LOCAL_HASHES,
                    RAISE,
                    CAUGHT,
                    COLUMN_IS_NULL,
                    COLUMN_LENGTH,
                    SET_NULL,
                    SET_BITS,
                    OPEN_REGION,
                    CLOSE_REGION,
                    LEAVE_REGION,
                    CROWDED_TOP,
                    LOCK,
                    UNLOCK,
                    HELD_LOCKS,
                    OPEN_JOURNAL,
                    WATCH_BLANKS,
                    JOURNAL,
                    ADDRESS,
                    SHOW_NAN -> call(name, List.of(), value);
            case GET_CLASS,
                    CHECK_DEPTH,
                    CHECK_STACK,
                    KEEP,
                    COMPACT,
                    IDENTITY_HASH,
                    NEW_ARRAY_LIKE,
                    CLONE,
                    REQUIRE_STORABLE,
                    REQUIRE_NO_BLANKS,
                    ARRAY_COPY,
                    COLUMN_COPY,
                    COLUMN_MATCHES,
                    SET_BYTES,
                    STAND_IN,
                    CLOSE_JOURNAL,
                    HAND_WRITTEN -> withMemory(name, value);
            case CONSTANT, PARAMETER, BOX, REQUIRE_INITIALIZED, CALL_VIRTUAL, CALL_REMEMBERED, CALL_REFLECTED ->
                throw new IllegalStateException(value.op() + " was not lowered");
        };
    }

    private String lazily(Value access) {
        boolean couldBeBlank = access.subject() instanceof JvmField field
                ? Lazy.couldBe(field)
                : access.storage() == Storage.REFERENCE;
        return layout.watchesBlanks() && couldBeBlank && access.homes() != Homes.HEAP ? "_lazily" : "";
    }

    private String withMemory(String function, Value value, int... numbers) {
        List<String> leading = new ArrayList<>(List.of("m"));
        for (int number : numbers) leading.add(Integer.toString(number));
        return call(function, leading, value);
    }

    private String call(String function, List<String> leading, Value value) {
        List<String> arguments = new ArrayList<>(leading);
        value.inputs().forEach(input -> arguments.add(operand(input)));
        return function + "(" + String.join(", ", arguments) + ")";
    }

    private static String stored(Storage storage, Value access) {
        String type = switch (storage) {
            case BYTE -> "i8";
            case CHAR -> "u16";
            case SHORT -> "i16";
            default -> typeOf(storage.kind());
        };
        return "<" + type + (access.homes() == Homes.ANY ? "" : ", " + access.homes()) + ">";
    }

    static String intLiteral(int value) {
        return value == Integer.MIN_VALUE ? "(i32)0x80000000u" : Integer.toString(value);
    }

    private static String longLiteral(long value) {
        return value == (int) value ? value + "ll" : "(i64)0x" + Long.toHexString(value) + "ull";
    }
}
