package io.warpfuse.compiler.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.Subject;
import io.warpfuse.compiler.intrinsic.Substitutions;
import io.warpfuse.compiler.model.JvmClass;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Each construct gives the JVM's answer as it is translated, and after every later stage. */
class TranslatorTest {
    private static final long[] ROWS = LongStream.rangeClosed(-3, 12).toArray();

    record Point(int x, double y, String name) {}

    interface Shape {
        default long area() {
            return 7;
        }
    }

    interface Square extends Shape {
        @Override
        default long area() {
            return Shape.super.area() * 2;
        }
    }

    static class Plain implements Shape {
        long sides() {
            return 1;
        }
    }

    static class Tiled extends Plain implements Square {
        @Override
        long sides() {
            return super.sides() + 3;
        }
    }

    enum Level {
        LOW,
        HIGH
    }

    static int triangle(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += i;
        return sum;
    }

    @Test
    void printsALoopInSsaForm() {
        assertThat(Substitutions.graphOf(JvmClass.of(TranslatorTest.class).method("triangle", "(I)I"))
                        .copy())
                .hasToString("""
                        io.warpfuse.compiler.bytecode.TranslatorTest.triangle(I)I
                        b0(v0: int):
                          jump b1(0, 0)
                        b1(v1: int, v2: int):
                          v3 = less v2 v0
                          branch v3 b2 b3
                        b2:
                          v4 = iadd v1 v2
                          v5 = iadd v2 1
                          jump b1(v4, v5)
                        b3:
                          return v1
                        """);
    }

    @TestFactory
    Stream<DynamicTest> constructs() {
        return Stream.of(
                agrees("swapping loop variables", x -> {
                    long a = x;
                    long b = 1;
                    for (int i = 0; i < x; i++) {
                        long old = a;
                        a = b;
                        b = old;
                    }
                    return a * 100 + b;
                }),
                agrees("dense and sparse switches", x -> switch ((int) x) {
                    case 1, 2 -> 10;
                    case 3 -> 11;
                    default ->
                        switch ((int) x * 1000) {
                            case -3000 -> 12;
                            case 9000 -> 13;
                            default -> 14;
                        };
                }),
                agrees("switches on strings and enums", x -> switch ("k" + x % 2) {
                    case "k0" ->
                        switch (Level.values()[(int) (x & 2) / 2]) {
                            case LOW -> 1;
                            case HIGH -> 2;
                        };
                    default -> 3;
                }),
                agrees("wide values on the stack", x -> {
                    long[] cells = {x, 2};
                    double[] weights = {1.5};
                    long old = cells[0]++;
                    cells[1] += old;
                    double scaled = weights[0] *= (double) x;
                    return cells[0] + cells[1] + (long) scaled;
                }),
                agrees("default methods and super calls", x -> {
                    Plain shape = x > 2 ? new Tiled() : new Plain();
                    return shape.area() * 10 + shape.sides();
                }),
                agrees("records", x -> {
                    Point point = new Point((int) x, x / 2.0, x > 0 ? "p" : null);
                    return (long) point.hashCode()
                            + point.toString().hashCode()
                            + (point.equals(new Point(2, 1, "p")) ? 1 : 0);
                }),
                agrees("concatenation", x -> ("\1" + x + 'é' + (byte) x + (x > 0) + 1.5f + null + "\2€").hashCode()),
                agrees("arrays of arrays", x -> {
                    int[][][] grid = new int[2][(int) (x & 3) + 1][];
                    grid[1][0] = new int[] {5};
                    return (long) grid[1][0][0] + grid[0].length + (grid[0][0] == null ? 100 : 0);
                }),
                agrees("method references that box and unbox", x -> {
                    Function<Integer, Long> widen = Long::valueOf;
                    ToLongFunction<Integer> unbox = Integer::intValue;
                    BiFunction<Long, Long, Long> add = Long::sum;
                    IntFunction<StringBuilder> make = StringBuilder::new;
                    return add.apply(widen.apply((int) x), unbox.applyAsLong(4))
                            + make.apply(9).capacity();
                }),
                agrees("each fault that the JVM raises", TranslatorTest::faults),
                agrees("finally and rethrow", TranslatorTest::nestedHandlers),
                agrees(
                        "streams",
                        x -> List.of(3L, x, 5L).stream()
                                .filter(v -> v % 2 != 0)
                                .sorted()
                                .reduce(0L, (a, b) -> a * 7 + b)));
    }

    private static long faults(long x) {
        try {
            Object value = x == 0 ? null : x == 1 ? "text" : (Object) x;
            long[] table = new long[((Long) value).intValue() + 1];
            return table[3] + 10 / (x - 5);
        } catch (NullPointerException e) {
            return -1;
        } catch (ClassCastException e) {
            return -2;
        } catch (NegativeArraySizeException e) {
            return -3;
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            return e instanceof ArithmeticException ? -4 : -5;
        }
    }

    private static long nestedHandlers(long x) {
        long trace = 1;
        try {
            try {
                trace = 2;
                trace = Long.parseLong(x % 3 == 0 ? "x" : "3");
            } finally {
                trace = trace * 10 + 4;
            }
        } catch (IllegalArgumentException e) {
            trace = trace * 10 + e.getMessage().length();
        }
        return trace;
    }

    private static DynamicTest agrees(String name, LongUnaryOperator body) {
        return DynamicTest.dynamicTest(name, () -> {
            Subject subject = Subject.profiled(body, ROWS);
            subject.assertAnswers(subject.specialized(), ROWS);
            subject.assertAnswers(subject.optimized(), ROWS);
            subject.assertAnswers(subject.lowered(), ROWS);
        });
    }
}
