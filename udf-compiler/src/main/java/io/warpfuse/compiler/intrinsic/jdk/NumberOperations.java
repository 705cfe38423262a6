package io.warpfuse.compiler.intrinsic.jdk;

import io.warpfuse.compiler.bytecode.Builder;
import io.warpfuse.compiler.intrinsic.CallPlugin;
import io.warpfuse.compiler.ir.Arithmetic;
import io.warpfuse.compiler.ir.MathFunction;
import io.warpfuse.compiler.ir.Nans;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Boxing;
import io.warpfuse.compiler.model.Kind;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.compiler.reason.RowReason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The methods of {@code Math} and of the boxes that are single operations. The rest come from their bytecode. */
final class NumberOperations implements CallPlugin {
    private static final Map<String, Arithmetic> OPERATIONS = operations();
    private static final Map<String, Boxing> FACTORIES = new HashMap<>();

    /** The JDK's methods that read a number's raw bits, and let nothing of a NaN's sign or payload out. */
    private static final Pattern TREATS_NANS_ALIKE = Pattern.compile("java/lang/(Strict)?Math\\.(?!copySign).*"
            + "|java/lang/(Double\\.doubleToLong|Float\\.floatToInt)Bits.*|java/lang/FdLibm.*|jdk/internal/math/.*");

    static {
        for (Boxing boxing : Boxing.values()) FACTORIES.put(boxing.factoryKey(), boxing);
    }

    @Override
    public Optional<Value> expand(Call call, Builder builder) {
        String methodKey = call.key();
        List<Value> arguments = call.arguments();
        Boxing boxing = FACTORIES.get(methodKey);
        if (boxing != null) return Optional.of(builder.add(Op.BOX, Kind.REFERENCE, boxing, arguments));
        Optional<MathFunction> function = MathFunction.of(methodKey);
        if (function.isPresent()) return Optional.of(builder.add(Op.MATH, Kind.DOUBLE, function.get(), arguments));
        Arithmetic operation = OPERATIONS.get(methodKey);
        if (operation == null) return Optional.empty();
        Value result = builder.add(operation, arguments.toArray(Value[]::new));
        if (operation == Arithmetic.FLOAT_BITS || operation == Arithmetic.DOUBLE_BITS) {
            guardNan(arguments.get(0), result, builder);
        }
        return Optional.of(result);
    }

    private static void guardNan(Value number, Value bits, Builder builder) {
        if (TREATS_NANS_ALIKE.matcher(builder.method().key()).matches()) return;
        boolean single = number.kind() == Kind.FLOAT;
        builder.onlyIf(builder.add(single ? Arithmetic.FCMPG : Arithmetic.DCMPG, number, number), () -> {
            builder.add(Op.SHOW_NAN, Kind.VOID, null);
            Value mark = Value.constant(bits.kind(), single ? Nans.FLOAT_MARK : Nans.DOUBLE_MARK);
            builder.bailIf(
                    Nans.ARE_KNOWN ? builder.same(bits, mark) : Value.constant(true), Reason.of(RowReason.NAN_BITS));
        });
    }

    private static Map<String, Arithmetic> operations() {
        Map<String, Arithmetic> table = new HashMap<>();
        for (String owner : List.of("java/lang/Math.", "java/lang/StrictMath.")) {
            table.put(owner + "sqrt(D)D", Arithmetic.SQRT);
            table.put(owner + "floor(D)D", Arithmetic.FLOOR);
            table.put(owner + "ceil(D)D", Arithmetic.CEIL);
            table.put(owner + "rint(D)D", Arithmetic.RINT);
            table.put(owner + "fma(FFF)F", Arithmetic.FFMA);
            table.put(owner + "fma(DDD)D", Arithmetic.DFMA);
        }
        table.put("java/lang/Math.abs(F)F", Arithmetic.FABS);
        table.put("java/lang/Math.abs(D)D", Arithmetic.DABS);
        table.put("java/lang/Math.min(FF)F", Arithmetic.FMIN);
        table.put("java/lang/Math.max(FF)F", Arithmetic.FMAX);
        table.put("java/lang/Math.min(DD)D", Arithmetic.DMIN);
        table.put("java/lang/Math.max(DD)D", Arithmetic.DMAX);
        table.put("java/lang/Math.multiplyHigh(JJ)J", Arithmetic.MULTIPLY_HIGH);
        table.put("java/lang/Float.floatToRawIntBits(F)I", Arithmetic.FLOAT_BITS);
        table.put("java/lang/Float.intBitsToFloat(I)F", Arithmetic.BITS_FLOAT);
        table.put("java/lang/Double.doubleToRawLongBits(D)J", Arithmetic.DOUBLE_BITS);
        table.put("java/lang/Double.longBitsToDouble(J)D", Arithmetic.BITS_DOUBLE);
        table.put("java/lang/Integer.numberOfLeadingZeros(I)I", Arithmetic.LEADING_ZEROS32);
        table.put("java/lang/Long.numberOfLeadingZeros(J)I", Arithmetic.LEADING_ZEROS64);
        table.put("java/lang/Integer.bitCount(I)I", Arithmetic.COUNT_BITS32);
        table.put("java/lang/Long.bitCount(J)I", Arithmetic.COUNT_BITS64);
        return table;
    }
}
