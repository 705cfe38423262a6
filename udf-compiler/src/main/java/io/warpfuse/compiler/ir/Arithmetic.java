package io.warpfuse.compiler.ir;

import static io.warpfuse.compiler.model.Bits.toDouble;
import static io.warpfuse.compiler.model.Bits.toFloat;
import static io.warpfuse.compiler.model.Kind.DOUBLE;
import static io.warpfuse.compiler.model.Kind.FLOAT;
import static io.warpfuse.compiler.model.Kind.INT;
import static io.warpfuse.compiler.model.Kind.LONG;

import io.warpfuse.compiler.model.Bits;
import io.warpfuse.compiler.model.Kind;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Pure operations on one or two primitives. Each is defined here by the JVM's own result, and in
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
    FADD(FLOAT, (a, b) -> Bits.of(toFloat(a) + toFloat(b))),
    FSUB(FLOAT, (a, b) -> Bits.of(toFloat(a) - toFloat(b))),
    FMUL(FLOAT, (a, b) -> Bits.of(toFloat(a) * toFloat(b))),
    FDIV(FLOAT, (a, b) -> Bits.of(toFloat(a) / toFloat(b))),
    FREM(FLOAT, (a, b) -> Bits.of(toFloat(a) % toFloat(b))),
    FNEG(FLOAT, (a, b) -> Bits.of(-toFloat(a))),
    DADD(DOUBLE, (a, b) -> Bits.of(toDouble(a) + toDouble(b))),
    DSUB(DOUBLE, (a, b) -> Bits.of(toDouble(a) - toDouble(b))),
    DMUL(DOUBLE, (a, b) -> Bits.of(toDouble(a) * toDouble(b))),
    DDIV(DOUBLE, (a, b) -> Bits.of(toDouble(a) / toDouble(b))),
    DREM(DOUBLE, (a, b) -> Bits.of(toDouble(a) % toDouble(b))),
    DNEG(DOUBLE, (a, b) -> Bits.of(-toDouble(a))),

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
    F2D(DOUBLE, (a, b) -> Bits.of((double) toFloat(a))),
    D2I(INT, (a, b) -> (int) toDouble(a)),
    D2L(LONG, (a, b) -> (long) toDouble(a)),
    D2F(FLOAT, (a, b) -> Bits.of((float) toDouble(a))),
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
    FABS(FLOAT, (a, b) -> Bits.of(Math.abs(toFloat(a)))),
    DABS(Math::abs),
    SQRT(Math::sqrt),
    FLOOR(Math::floor),
    CEIL(Math::ceil),
    RINT(Math::rint),

    // From here on, a kernel's result may be 2 ulp from the correctly rounded one.
    SIN(Math::sin),
    COS(Math::cos),
    TAN(Math::tan),
    ASIN(Math::asin),
    ACOS(Math::acos),
    ATAN(Math::atan),
    SINH(Math::sinh),
    COSH(Math::cosh),
    TANH(Math::tanh),
    EXP(Math::exp),
    EXPM1(Math::expm1),
    LOG(Math::log),
    LOG10(Math::log10),
    LOG1P(Math::log1p),
    CBRT(Math::cbrt),
    ATAN2(DOUBLE, (a, b) -> Bits.of(Math.atan2(toDouble(a), toDouble(b)))),
    POW(DOUBLE, (a, b) -> Bits.of(Math.pow(toDouble(a), toDouble(b))));

    private final Kind result;
    private final LongBinaryOperator function;

    Arithmetic(Kind result, LongBinaryOperator function) {
        this.result = result;
        this.function = function;
    }

    Arithmetic(DoubleUnaryOperator function) {
        this(DOUBLE, (a, b) -> Bits.of(function.applyAsDouble(toDouble(a))));
    }

    public Kind result() {
        return result;
    }

    /** On values as {@link Bits} has them; a unary operation ignores the second. */
    public long apply(long first, long second) {
        return function.applyAsLong(first, second);
    }

    public boolean isApproximate() {
        return compareTo(SIN) >= 0;
    }

    private static int compare(double a, double b, int unordered) {
        return a < b ? -1 : a > b ? 1 : a == b ? 0 : unordered;
    }
}
