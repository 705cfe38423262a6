package io.warpfuse.compiler.intrinsic;

import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.bytecode.Builder;
import io.warpfuse.compiler.ir.Arithmetic;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Boxing;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.Kind;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The methods of {@code Math} and of the boxes that are single operations. The rest come from their bytecode. */
final class Numbers {
    private static final Map<String, Arithmetic> OPERATIONS = operations();
    private static final Map<String, Boxing> FACTORIES = new HashMap<>();

    static {
        for (Boxing boxing : Boxing.values()) FACTORIES.put(boxing.factoryKey(), boxing);
    }

    private Numbers() {}

    static Optional<Value> expand(String methodKey, List<Value> arguments, Builder builder) {
        Boxing boxing = FACTORIES.get(methodKey);
        if (boxing != null) return Optional.of(builder.add(Op.BOX, Kind.REFERENCE, boxing, arguments));
        Arithmetic operation = OPERATIONS.get(methodKey);
        if (operation == null) return Optional.empty();
        if (operation == Arithmetic.FLOAT_BITS || operation == Arithmetic.DOUBLE_BITS) {
            refuseVisibleNan(arguments.get(0), builder);
        }
        return Optional.of(builder.add(operation, arguments.toArray(Value[]::new)));
    }

    /** Processors differ in a NaN's sign and payload. The JDK shows them only through these few methods. */
    private static void refuseVisibleNan(Value number, Builder builder) {
        JvmClass caller = builder.method().owner();
        boolean hidden = caller.isOwn()
                || (caller.isPlatform()
                        && !caller.isLambda()
                        && !builder.method().name().matches("copySign|floatToFloat16")
                        && !caller.name().startsWith("java/nio/"));
        if (hidden) return;
        Value unordered =
                builder.add(number.kind() == Kind.FLOAT ? Arithmetic.FCMPG : Arithmetic.DCMPG, number, number);
        builder.bailIf(unordered, RowStatus.EFFECT, "reads the bits of a NaN");
    }

    private static Map<String, Arithmetic> operations() {
        Map<String, Arithmetic> table = new HashMap<>();
        for (Arithmetic operation : EnumSet.range(Arithmetic.SQRT, Arithmetic.POW)) {
            boolean binary = operation == Arithmetic.ATAN2 || operation == Arithmetic.POW;
            String method = operation.name().toLowerCase(Locale.ROOT) + (binary ? "(DD)D" : "(D)D");
            table.put("java/lang/Math." + method, operation);
            if (!operation.isApproximate()) table.put("java/lang/StrictMath." + method, operation);
        }
        // Until Java 25 the JVM runs this one's bytecode, so a kernel can match it exactly.
        if (Runtime.version().feature() < 25) table.remove("java/lang/Math.cbrt(D)D");
        table.put("java/lang/Math.abs(F)F", Arithmetic.FABS);
        table.put("java/lang/Math.abs(D)D", Arithmetic.DABS);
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
