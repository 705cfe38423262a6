package io.warpfuse.compiler.ir;

import static io.warpfuse.compiler.model.Kind.DOUBLE;
import static io.warpfuse.compiler.model.Kind.FLOAT;
import static io.warpfuse.compiler.model.Kind.INT;
import static io.warpfuse.compiler.model.Kind.LONG;
import static io.warpfuse.compiler.model.Kind.REFERENCE;
import static io.warpfuse.compiler.model.Kind.VOID;

import io.warpfuse.compiler.model.Boxing;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.model.Kind;
import io.warpfuse.compiler.model.Storage;
import java.util.List;
import java.util.stream.IntStream;

/** The kinds that an operation gives and takes. */
record Signature(Kind result, List<Kind> inputs) {
    private static Signature of(Kind result, Kind... inputs) {
        return new Signature(result, List.of(inputs));
    }

    static Signature of(JvmMethod method) {
        return new Signature(
                method.resultKind(),
                method.parameterTypes().stream().map(Kind::of).toList());
    }

    /** What an instruction's operation and subject ask for, whatever kinds it has. */
    static Signature of(Value value) {
        return switch (value.op()) {
            case CONSTANT, PARAMETER -> of(value.kind());
            case ARITHMETIC ->
                of(value.arithmetic(), value.inputCount() > 0 && value.input(0).kind() == LONG);
            case MATH -> value.mathFunction().isBinary() ? of(DOUBLE, DOUBLE, DOUBLE) : of(DOUBLE, DOUBLE);
            case SAME -> of(INT, REFERENCE, REFERENCE);
            case HAS_CLASS, INSTANCE_OF, IS_LOCAL, IDENTITY_HASH, LOCAL_HASH, ADDRESS, ARRAY_LENGTH ->
                of(INT, REFERENCE);
            case HAS_LOCAL_HASHES -> of(INT);
            case GET_CLASS, CLONE -> of(REFERENCE, REFERENCE);
            case NEW, CAUGHT, JOURNAL -> of(REFERENCE);
            case NEW_ARRAY -> of(REFERENCE, INT);
            case NEW_ARRAY_LIKE -> of(REFERENCE, REFERENCE, INT);
            case BOX -> of(REFERENCE, Kind.of(value.boxing().primitive()));
            case GET_STATIC -> of(value.field().storage().kind());
            case GET_FIELD -> of(value.field().storage().kind(), REFERENCE);
            case PUT_FIELD, PUT_CACHE ->
                of(VOID, REFERENCE, value.field().storage().kind());
            case ARRAY_LOAD -> of(value.storage().kind(), REFERENCE, INT);
            case ARRAY_STORE -> of(VOID, REFERENCE, INT, value.storage().kind());
            case REQUIRE_STORABLE -> of(VOID, REFERENCE, REFERENCE);
            case ARRAY_COPY -> of(VOID, REFERENCE, INT, REFERENCE, INT, INT);
            case CALL, CALL_VIRTUAL, CALL_REMEMBERED, CALL_REFLECTED -> of(value.method());
            case RAISE, LOCK, UNLOCK, REQUIRE_NO_BLANKS, OPEN_JOURNAL -> of(VOID, REFERENCE);
            case COLUMN_IS_NULL, COLUMN_LENGTH -> of(INT, INT);
            case COLUMN_VALUE -> of(value.storage().kind(), INT);
            case COLUMN_READ -> of(value.storage().kind(), INT, INT);
            case COLUMN_COPY -> of(VOID, INT, INT, REFERENCE);
            case COLUMN_MATCHES -> of(INT, INT, INT, REFERENCE);
            case SET_BITS -> of(VOID, LONG);
            case SET_BYTES -> of(VOID, REFERENCE, INT);
            case STAND_IN -> of(REFERENCE, REFERENCE, REFERENCE);
            case CLOSE_JOURNAL -> of(VOID, REFERENCE, INT, INT, INT);
            case OPEN_REGION, HELD_LOCKS -> of(LONG);
            case LEAVE_REGION -> of(VOID, LONG);
            case CLOSE_REGION ->
                new Signature(
                        VOID,
                        IntStream.range(0, Math.max(1, value.inputCount()))
                                .mapToObj(index -> index == 0 ? LONG : REFERENCE)
                                .toList());
            case CROWDED_TOP -> of(INT, INT);
            case KEEP -> of(REFERENCE, INT, INT, REFERENCE);
            case COMPACT -> of(INT, INT, INT);
            case SHOW_NAN,
                    WATCH_BLANKS,
                    REQUIRE_INITIALIZED,
                    SET_NULL,
                    HAND_WRITTEN,
                    TICK,
                    BRIEF_TICK,
                    SETTLE_TICKS,
                    CHECK_DEPTH,
                    CHECK_STACK -> of(VOID);
        };
    }

    /** @param wide whether a comparison is of longs, since one operation serves for both kinds of integer */
    private static Signature of(Arithmetic arithmetic, boolean wide) {
        Kind result = arithmetic.result();
        return switch (arithmetic) {
            case IADD, ISUB, IMUL, IDIV, IREM, ISHL, ISHR, IUSHR, IAND, IOR, IXOR -> of(result, INT, INT);
            case LADD, LSUB, LMUL, LDIV, LREM, LAND, LOR, LXOR, LCMP, MULTIPLY_HIGH -> of(result, LONG, LONG);
            case LSHL, LSHR, LUSHR -> of(result, LONG, INT);
            case FADD, FSUB, FMUL, FDIV, FREM, FMIN, FMAX, FCMPL, FCMPG -> of(result, FLOAT, FLOAT);
            case DADD, DSUB, DMUL, DDIV, DREM, DMIN, DMAX, DCMPL, DCMPG -> of(result, DOUBLE, DOUBLE);
            case INEG, IOPAQUE, I2L, I2F, I2D, I2B, I2C, I2S, BITS_FLOAT, LEADING_ZEROS32, COUNT_BITS32 ->
                of(result, INT);
            case LNEG, LOPAQUE, L2I, L2F, L2D, BITS_DOUBLE, LEADING_ZEROS64, COUNT_BITS64 -> of(result, LONG);
            case FNEG, F2I, F2L, F2D, FLOAT_BITS, FABS -> of(result, FLOAT);
            case DNEG, D2I, D2L, D2F, DOUBLE_BITS, DABS, SQRT, FLOOR, CEIL, RINT -> of(result, DOUBLE);
            case FFMA, DFMA -> of(result, result, result, result);
            case EQUAL, LESS, BELOW -> wide ? of(result, LONG, LONG) : of(result, INT, INT);
        };
    }

    /** Whether the instruction has the subject that {@link Op} lists for it. */
    static boolean fitsSubject(Value value) {
        Object subject = value.subject();
        return switch (value.op()) {
            case ARITHMETIC -> subject instanceof Arithmetic;
            case MATH -> subject instanceof MathFunction;
            case HAS_CLASS, INSTANCE_OF, REQUIRE_INITIALIZED, STAND_IN -> subject instanceof JvmClass;
            case NEW -> subject instanceof JvmClass type && !type.isArray();
            case NEW_ARRAY -> subject instanceof JvmClass type && type.isArray();
            case BOX -> subject instanceof Boxing;
            case GET_STATIC -> subject instanceof JvmField field && field.isStatic();
            case GET_FIELD, PUT_FIELD -> subject instanceof JvmField field && !field.isStatic();
            case PUT_CACHE -> subject instanceof JvmField field && field.isCache();
            case ARRAY_LOAD, ARRAY_STORE, COLUMN_VALUE, COLUMN_READ -> subject instanceof Storage;
            case CALL, CALL_REMEMBERED, CALL_REFLECTED -> subject instanceof JvmMethod;
            case CALL_VIRTUAL -> subject instanceof JvmMethod method && !method.isStatic();
            case HAND_WRITTEN -> subject instanceof DeviceCode;
            default -> subject == null;
        };
    }
}
