package io.warpfuse.bridge.run;

import java.util.Random;
import java.util.function.Supplier;

/** Writes a well-typed {@code LongBinaryOperator} that mixes arithmetic, objects, arrays, calls and exceptions. */
final class RandomProgram {
    private static final String TEMPLATE = """
            import java.util.*;
            import java.util.function.*;
            public class %s implements LongBinaryOperator {
                static class Cell {
                    int value; long wide; byte small; Cell next;
                    Cell(int value, Cell next) { this.value = value; this.next = next; }
                    int twist(int x) { return x ^ value; }
                }
                static class Odd extends Cell {
                    Odd(int value) { super(value, null); }
                    int twist(int x) { if (x %% 5 == 0) throw new IllegalStateException(); return ++value - x; }
                }
                private final int[] table = {3, -1, 0, 77};
                private final Cell shared = new Cell(9, new Cell(8, null));
                private static int apply(IntUnaryOperator f, int x) { return f.applyAsInt(x); }
                private static int checked(int x) { if ((x & 7) == 3) throw new IllegalArgumentException(); return x; }
                public long applyAsLong(long a, long b) {
                    int i = (int) a, j = (int) b; long l = a * b; double d = a / 3.0;
                    Cell p = new Cell(i, null), q = new Cell(j, null); Integer box = null; Optional<Integer> maybe = Optional.empty();
                    int[] ints = new int[4]; String s = "ab";
                    try { %s } catch (RuntimeException e) { l = l * 7 + e.getClass().getName().length(); }
                    return ((((l * 31 + i) * 31 + j) * 31 + Double.doubleToLongBits(d)) * 31 + %s) * 31 + %s;
                }
            }
            """;

    private final Random random;
    private int names;

    private RandomProgram(long seed) {
        random = new Random(seed);
    }

    static String write(String className, long seed) {
        RandomProgram program = new RandomProgram(seed);
        // A different part of the state is observed each time, so that the rest need not exist.
        String[] observed = {
            "(p == null ? 1 : p.value + p.wide + p.small)",
            "(q == null ? 1 : q.value)",
            "(p == q ? 5 : 6)",
            "(box == null ? 2 : box)",
            "maybe.orElse(4)",
            "Arrays.hashCode(ints)",
            "s.hashCode()"
        };
        return TEMPLATE.formatted(
                className, program.block(3) + program.block(3), program.any(observed), program.any(observed));
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Fills each {@code #} with an int, {@code ¿} with a condition, {@code @} with a cell and {@code $} with a block. */
    private String fill(int depth, String... patterns) {
        String name = "v" + names++;
        StringBuilder text = new StringBuilder();
        for (char symbol : any(patterns).toCharArray()) {
            Supplier<String> part = switch (symbol) {
                case '#' -> () -> number(depth - 1);
                case '¿' -> () -> condition(depth - 1);
                case '@' -> () -> cell(depth - 1);
                case '$' -> () -> block(depth - 1);
                case '`' -> () -> name;
                default -> () -> String.valueOf(symbol);
            };
            text.append(part.get());
        }
        return text.toString();
    }

    private String block(int depth) {
        StringBuilder block = new StringBuilder("{");
        for (int left = 1 + random.nextInt(3); left > 0; left--)
            block.append(statement(depth)).append('\n');
        return block.append('}').toString();
    }

    private String statement(int depth) {
        if (depth <= 0 || random.nextInt(3) == 0) {
            return fill(
                    3,
                    "i = #;",
                    "j += #;",
                    "l = l * # + (l >>> #);",
                    "d = d * # - l;",
                    "p = @;",
                    "q = @;",
                    "p.value = #;",
                    "q.wide -= #;",
                    "p.small += #;",
                    "p.next = @;",
                    "ints[# & 3] = #;",
                    "box = ¿ ? null : (Integer) (#);",
                    "maybe = ¿ ? Optional.of(#) : Optional.ofNullable(box);",
                    "maybe = maybe.filter(` -> ` % 3 != 0);",
                    "if (s.length() < 40) s += #;",
                    "{ Cell ` = p; p = q; q = `; }",
                    "{ int ` = i; i = j; j = `; }");
        }
        return fill(
                depth,
                "if (¿) $ else $",
                "if (¿) $",
                "for (int ` = # & 3; ` >= 0; `--) { $ if (¿) break; if (¿) continue; i++; }",
                "{ int ` = 0; do $ while (++` < 3 && ¿); }",
                "switch (# % 4) { case 0: $ case -1: $ break; default: $ }",
                "try $ catch (NullPointerException | ArithmeticException `) $",
                "try $ catch (RuntimeException `) $",
                "try $ finally $",
                "if (¿ && ¿) return l + #;");
    }

    private String number(int depth) {
        if (depth <= 0)
            return any("i", "j", "i", "j", "1", "(-7)", "33", "Integer.MIN_VALUE", "p.value", "(int) l", "(int) d");
        return fill(
                depth,
                "(# + #)",
                "(# * #)",
                "(# - #)",
                "(# / (# & 15))",
                "(# % (# | 1))",
                "(# << #)",
                "(# >>> #)",
                "(# ^ #)",
                "((byte) # + 0)",
                "((char) # + 0)",
                "(¿ ? # : #)",
                "@.value",
                "@.twist(#)",
                "(int) @.wide",
                "ints[# & 3]",
                "table[# & 4]",
                "checked(#)",
                "apply(` -> ` * 3 + table[` & 1], #)",
                "maybe.map(` -> ` + 1).orElse(#).intValue()",
                "(box == null ? # : box.intValue())",
                "(s.charAt(# & 3) + 0)",
                "Math.max(#, #)");
    }

    private String condition(int depth) {
        return fill(
                Math.max(depth, 1),
                "(# < #)",
                "((# & 1) == 0)",
                "((# & 3) != 0)",
                "(d >= #)",
                "(l <= #)",
                "(@ == p)",
                "(p.next == null)",
                "(@ instanceof Odd)",
                "maybe.isPresent()",
                "(box == (Integer) (# & 255))");
    }

    private String cell(int depth) {
        if (depth <= 0) return any("p", "q");
        return fill(
                depth,
                "p",
                "q",
                "new Cell(#, null)",
                "new Cell(#, @)",
                "((Cell) new Odd(#))",
                "(¿ ? @ : @)",
                "p.next",
                "(¿ && ¿ ? shared.next : q)");
    }
}
