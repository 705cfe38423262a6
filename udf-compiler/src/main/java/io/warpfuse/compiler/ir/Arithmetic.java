package io.warpfuse.compiler.ir;

import static io.warpfuse.compiler.ir.Nans.signless;
import static io.warpfuse.compiler.model.Bits.toDouble;
import static io.warpfuse.compiler.model.Bits.toFloat;
import static io.warpfuse.compiler.model.Kind.DOUBLE;
import static io.warpfuse.compiler.model.Kind.FLOAT;
import static io.warpfuse.compiler.model.Kind.INT;
import static io.warpfuse.compiler.model.Kind.LONG;

import io.warpfuse.compiler.model.Bits;
import io.warpfuse.compiler.model.Kind;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Pure operations on up to three primitives. Each is defined here by the JVM's own result, with {@link Nans}, and in
 * {@code arithmetic.cuh} by a function of the same name. Division by zero is excluded by an earlier branch.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum Arithmetic {
    IADD(INT, (a, b) -> (int) (a + b)),
    ISUB(INT, (a, b) -> (int) (a - b)),
    IMUL(INT, (a, b) -> (int) (a * b)),
    IDIV(INT, (a, b) -> b == 0 ? 0 : (int) (a / b)),
    IREM(INT, (a, b) -> b == 0 ? 0 : a % b),
    INEG(INT, (a, b) -> (int) -a),
    ISHL(INT, (a, b) -> (int) (a << (b & 31))),
    ISHR(INT, (a, b) -> a >> (b & 31)),
    IUSHR(INT, (a, b) -> (int) ((a & 0xFFFFFFFFL) >>> (b & 31))),
    IAND(INT, (a, b) -> a & b),
    IOR(INT, (a, b) -> a | b),
    IXOR(INT, (a, b) -> a ^ b),
    LADD(LONG, (a, b) -> a + b),
    LSUB(LONG, (a, b) -> a - b),
    LMUL(LONG, (a, b) -> a * b),
    LDIV(LONG, (a, b) -> b == 0 ? 0 : a / b),
    LREM(LONG, (a, b) -> b == 0 ? 0 : a % b),
    LNEG(LONG, (a, b) -> -a),
    LSHL(LONG, (a, b) -> a << b),
    LSHR(LONG, (a, b) -> a >> b),
    LUSHR(LONG, (a, b) -> a >>> b),
    LAND(LONG, (a, b) -> a & b),
    LOR(LONG, (a, b) -> a | b),
    LXOR(LONG, (a, b) -> a ^ b),

    // The same value, of which a device's compiler knows nothing.
    IOPAQUE(INT, (a, b) -> a),
    LOPAQUE(LONG, (a, b) -> a),
    FADD(FLOAT, onFloats((a, b) -> a + b)),
    FSUB(FLOAT, onFloats((a, b) -> a - b)),
    FMUL(FLOAT, onFloats((a, b) -> a * b)),
    FDIV(FLOAT, onFloats((a, b) -> a / b)),
    FREM(FLOAT, (a, b) -> Nans.of(toFloat(a) % toFloat(b), signless(toFloat(a)), signless(toFloat(b)))),
    FNEG(FLOAT, (a, b) -> Nans.negate(toFloat(a))),
    DADD(DOUBLE, onDoubles((a, b) -> a + b)),
    DSUB(DOUBLE, onDoubles((a, b) -> a - b)),
    DMUL(DOUBLE, onDoubles((a, b) -> a * b)),
    DDIV(DOUBLE, onDoubles((a, b) -> a / b)),
    DREM(DOUBLE, (a, b) -> Nans.of(toDouble(a) % toDouble(b), signless(toDouble(a)), signless(toDouble(b)))),
    DNEG(DOUBLE, (a, b) -> Nans.negate(toDouble(a))),

    I2L(LONG, (a, b) -> a),
    I2F(FLOAT, (a, b) -> Bits.of((float) a)),
    I2D(DOUBLE, (a, b) -> Bits.of((double) a)),
    I2B(INT, (a, b) -> (byte) a),
    I2C(INT, (a, b) -> (char) a),
    I2S(INT, (a, b) -> (short) a),
    L2I(INT, (a, b) -> (int) a),
    L2F(FLOAT, (a, b) -> Bits.of((float) a)),
    L2D(DOUBLE, (a, b) -> Bits.of((double) a)),
    F2I(INT, (a, b) -> (int) toFloat(a)),
    F2L(LONG, (a, b) -> (long) toFloat(a)),
    F2D(DOUBLE, (a, b) -> Nans.widen(toFloat(a))),
    D2I(INT, (a, b) -> (int) toDouble(a)),
    D2L(LONG, (a, b) -> (long) toDouble(a)),
    D2F(FLOAT, (a, b) -> Nans.narrow(toDouble(a))),
    FLOAT_BITS(INT, (a, b) -> a),
    DOUBLE_BITS(LONG, (a, b) -> a),
    BITS_FLOAT(FLOAT, (a, b) -> a),
    BITS_DOUBLE(DOUBLE, (a, b) -> a),

    LCMP(INT, Long::compare),
    FCMPL(INT, (a, b) -> compare(toFloat(a), toFloat(b), -1)),
    FCMPG(INT, (a, b) -> compare(toFloat(a), toFloat(b), 1)),
    DCMPL(INT, (a, b) -> compare(toDouble(a), toDouble(b), -1)),
    DCMPG(INT, (a, b) -> compare(toDouble(a), toDouble(b), 1)),
    EQUAL(INT, (a, b) -> Bits.of(a == b)),
    LESS(INT, (a, b) -> Bits.of(a < b)),
    BELOW(INT, (a, b) -> Bits.of(Long.compareUnsigned(a, b) < 0)),

    LEADING_ZEROS32(INT, (a, b) -> Integer.numberOfLeadingZeros((int) a)),
    LEADING_ZEROS64(INT, (a, b) -> Long.numberOfLeadingZeros(a)),
    COUNT_BITS32(INT, (a, b) -> Integer.bitCount((int) a)),
    COUNT_BITS64(INT, (a, b) -> Long.bitCount(a)),
    MULTIPLY_HIGH(LONG, Math::multiplyHigh),
    FABS(FLOAT, (a, b) -> Nans.of(Math.abs(toFloat(a)), signless(toFloat(a)), 0)),
    DABS(DOUBLE, (a, b) -> Nans.of(Math.abs(toDouble(a)), signless(toDouble(a)), 0)),
    SQRT(Math::sqrt),
    FLOOR(Math::floor),
    CEIL(Math::ceil),
    RINT(DOUBLE, (a, b) -> Nans.of(Math.rint(toDouble(a)), signless(toDouble(a)), 0)),
    FFMA(FLOAT, (a, b, c) -> Nans.marked(Math.fma(toFloat(a), toFloat(b), toFloat(c)))),
    DFMA(DOUBLE, (a, b, c) -> Nans.marked(Math.fma(toDouble(a), toDouble(b), toDouble(c)))),

    FMIN(FLOAT, (a, b) -> Nans.extreme(Math.min(toFloat(a), toFloat(b)), toFloat(a), toFloat(b))),
    FMAX(FLOAT, (a, b) -> Nans.extreme(Math.max(toFloat(a), toFloat(b)), toFloat(a), toFloat(b))),
    DMIN(DOUBLE, (a, b) -> Nans.extreme(Math.min(toDouble(a), toDouble(b)), toDouble(a), toDouble(b))),
    DMAX(DOUBLE, (a, b) -> Nans.extreme(Math.max(toDouble(a), toDouble(b)), toDouble(a), toDouble(b)));

    private interface FloatBinaryOperator {
        float applyAsFloat(float first, float second);
    }

    /** As {@link Arithmetic#apply}. */
    public interface Ternary {
        long apply(long first, long second, long third);
    }

    private final Kind result;
    private final Ternary function;

    Arithmetic(Kind result, Ternary function) {
        this.result = result;
        this.function = function;
    }

    Arithmetic(Kind result, LongBinaryOperator function) {
        this(result, (a, b, c) -> function.applyAsLong(a, b));
    }

    Arithmetic(DoubleUnaryOperator function) {
        this(DOUBLE, (a, b, c) -> Nans.of(function.applyAsDouble(toDouble(a)), toDouble(a), 0));
    }

    public Kind result() {
        return result;
    }

    public Ternary function() {
        return function;
    }

    /** On values as {@link Bits} has them. An operation ignores those that it does not take. */
    public long apply(long first, long second, long third) {
        return function.apply(first, second, third);
    }

    private static LongBinaryOperator onFloats(FloatBinaryOperator function) {
        return (a, b) -> Nans.of(function.applyAsFloat(toFloat(a), toFloat(b)), toFloat(a), toFloat(b));
    }

    private static LongBinaryOperator onDoubles(DoubleBinaryOperator function) {
        return (a, b) -> Nans.of(function.applyAsDouble(toDouble(a), toDouble(b)), toDouble(a), toDouble(b));
    }

    private static int compare(double a, double b, int unordered) {
        return a < b ? -1 : a > b ? 1 : a == b ? 0 : unordered;
    }
}
