package io.warpfuse.compiler.ir;

import io.warpfuse.compiler.model.Bits;

/**
 * The bits of a NaN that HotSpot computes on x86-64. Where they depend on how it has compiled the code, the NaN gets a
 * mark in their place, which every operation passes on; a row that would show the mark bails out. {@code nans.cuh} has
 * the same rules.
 */
public final class Nans {
    /** Whether the rules hold for this JVM. If not, a row that would show any NaN bails out. */
    public static final boolean ARE_KNOWN = "amd64".equals(System.getProperty("os.arch"))
            && System.getProperty("java.vm.name", "").endsWith("Server VM");

    public static final int FLOAT_MARK = Integer.MAX_VALUE;
    public static final long DOUBLE_MARK = Long.MAX_VALUE;

    private static final int FLOAT_QUIET = 0x7fc0_0000;
    private static final long DOUBLE_QUIET = 0x7ff8L << 48;

    /** How many more bits of fraction a double has. */
    private static final int WIDENING = 29;

    private Nans() {}

    /**
     * An operation's result. A NaN that it made is the processor's default, and one that it was given passes through.
     * A compiler may swap operands, or drop an operation that would only quiet a NaN.
     */
    static long of(float result, float first, float second) {
        if (!Float.isNaN(result)) return Bits.of(result);
        if (!Float.isNaN(first) && !Float.isNaN(second)) return Integer.MIN_VALUE | FLOAT_QUIET;
        long bits = Bits.of(Float.isNaN(first) ? first : second);
        boolean agree = bits == Bits.of(Float.isNaN(second) ? second : first);
        return agree && (bits & FLOAT_QUIET) == FLOAT_QUIET ? bits : FLOAT_MARK;
    }

    /** As for floats. */
    static long of(double result, double first, double second) {
        if (!Double.isNaN(result)) return Bits.of(result);
        if (!Double.isNaN(first) && !Double.isNaN(second)) return Long.MIN_VALUE | DOUBLE_QUIET;
        long bits = Bits.of(Double.isNaN(first) ? first : second);
        boolean agree = bits == Bits.of(Double.isNaN(second) ? second : first);
        return agree && (bits & DOUBLE_QUIET) == DOUBLE_QUIET ? bits : DOUBLE_MARK;
    }

    /** The operand of an operation that the JVM has in several forms, of which some drop a NaN's sign. */
    static float signless(float operand) {
        return Float.isNaN(operand) && Bits.of(operand) < 0 ? Bits.toFloat(FLOAT_MARK) : operand;
    }

    static double signless(double operand) {
        return Double.isNaN(operand) && Bits.of(operand) < 0 ? Bits.toDouble(DOUBLE_MARK) : operand;
    }

    /** A result of whose NaNs nothing is known. */
    static long marked(float result) {
        return Float.isNaN(result) ? FLOAT_MARK : Bits.of(result);
    }

    public static long marked(double result) {
        return Double.isNaN(result) ? DOUBLE_MARK : Bits.of(result);
    }

    /** What {@code Math.min} or {@code max} gave. In a loop, compiled code gives the constant NaN for any. */
    static long extreme(float result, float first, float second) {
        return of(result, first, second) == FLOAT_QUIET ? FLOAT_QUIET : marked(result);
    }

    static long extreme(double result, double first, double second) {
        return of(result, first, second) == DOUBLE_QUIET ? DOUBLE_QUIET : marked(result);
    }

    static long negate(float operand) {
        return Bits.of(operand) == FLOAT_MARK ? FLOAT_MARK : (int) Bits.of(operand) ^ Integer.MIN_VALUE;
    }

    static long negate(double operand) {
        return Bits.of(operand) == DOUBLE_MARK ? DOUBLE_MARK : Bits.of(operand) ^ Long.MIN_VALUE;
    }

    static long widen(float operand) {
        if (!Float.isNaN(operand)) return Bits.of((double) operand);
        long bits = of(operand, operand, operand);
        return bits == FLOAT_MARK
                ? DOUBLE_MARK
                : (bits & Long.MIN_VALUE) | DOUBLE_QUIET | (bits & FLOAT_MARK) << WIDENING;
    }

    static long narrow(double operand) {
        if (!Double.isNaN(operand)) return Bits.of((float) operand);
        long bits = of(operand, operand, operand);
        return (bits < 0 ? Integer.MIN_VALUE : 0) | ((int) (bits >>> WIDENING) & FLOAT_MARK);
    }
}
