package io.warpfuse.it.queries.generator;

import io.warpfuse.it.queries.user.Type;
import java.util.function.Supplier;

/** Writes calls of Spark's own costly functions. They are few, since each has a kernel of its own to build. */
record CostlyFunctions(Dice dice, boolean mayThrow, Supplier<String> text) {
    String of(Type type) {
        return switch (type) {
            case TEXT -> text(text.get());
            case BYTES -> "unhex(md5(%s))".formatted(text.get());
            case LONG -> number();
            case DOUBLE -> fraction();
            case BOOLEAN ->
                dice.chance(50)
                        ? "(%s rlike '[1-4]$')".formatted(text.get())
                        // A filter moves such a test behind its others.
                        : "(%s is not null)".formatted(fraction());
            case SPAN -> "span(%s)".formatted(number());
            case LONGS -> "transform(split(%s, '[2-5]'), part -> bigint(length(part)))".formatted(text.get());
        };
    }

    private String text(String argument) {
        return dice.<String>choice()
                .or(3, () -> "regexp_replace(%s, '[0-9]+', '<$0>')".formatted(argument))
                // Spark skips the later arguments where the first is null, and caches the last pattern.
                .or(
                        2,
                        () -> "regexp_replace(%s, concat('[0-', pmod(id, 3), ']'), %s)"
                                .formatted(argument, replacement()))
                .or(1, () -> "md5(%s)".formatted(argument))
                // Spark fuses no operator that has it, and interprets its argument.
                .or(3, () -> "from_json(concat('{\"a\":\"', %s, '\"}'), 'a string').a".formatted(argument))
                .make();
    }

    /** A dollar sign or a backslash would make it throw. */
    private String replacement() {
        return mayThrow ? text.get() : "'-'";
    }

    private String number() {
        return "bigint(levenshtein(%s, %s))".formatted(text.get(), text.get());
    }

    private String fraction() {
        String argument = "if(id %% %d = 1, %s, '1.5')".formatted(mayThrow ? 90 : 3, text.get());
        return (mayThrow ? "cast(%s as double)" : "try_cast(%s as double)").formatted(argument);
    }
}
