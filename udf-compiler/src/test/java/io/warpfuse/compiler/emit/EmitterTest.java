package io.warpfuse.compiler.emit;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.Subject;
import io.warpfuse.compiler.abi.DividedSource;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.store.Emitted;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class EmitterTest {
    private static final Pattern DEFINITION = Pattern.compile("(?s)WF_LINKED \\w+ (\\w+)\\([^)]*\\) \\{\n(.*?)\n}\n");
    private static final Pattern PRICE = Pattern.compile("(\\d+|none)(\\.\\d*)?\\b.*");
    private static final int[] PRIMES = {2, 3, 5, 7};

    @SuppressWarnings("FieldCanBeFinal")
    private static long offset = 3;

    private static long large(long x) {
        String text = Double.toString(x / 7.0);
        return PRICE.matcher(text).matches()
                ? new BigDecimal(text).pow(3).toString().hashCode() + fibonacci(x % 9)
                : 0;
    }

    /** It brings a static field, a class and a constant of its own. */
    private static long rare(long x) {
        return new short[(int) -x].length + PRIMES[(int) -x % 4] + offset;
    }

    private static long fibonacci(long n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    private static String sourceOf(Subject subject) {
        return Emitted.of(subject.lowered()).source();
    }

    @Test
    void aSmallProgramIsOnePiece() {
        assertThat(DividedSource.parse(sourceOf(Subject.profiled(EmitterTest::fibonacci, 5))))
                .isEmpty();
    }

    @Test
    void mostFragmentsStayWhenTheProfileGrows() {
        LongUnaryOperator body = x -> (x < 0 ? rare(x) : 0) + large(Math.abs(x));
        Emitted first = Emitted.of(Subject.profiled(body, 5, 1234).lowered());
        Program grown = Subject.profiled(body, 5, 1234, -5).lowered();
        List<String> before = DividedSource.parse(first.source()).orElseThrow().units();
        List<String> after =
                DividedSource.parse(first.next(grown).source()).orElseThrow().units();
        assertThat(after).filteredOn(unit -> !before.contains(unit)).hasSizeBetween(1, after.size() / 3);
    }

    @Test
    void noFunctionOfALargeOneCallsItself() {
        String source = sourceOf(Subject.profiled(EmitterTest::large, 5, 1234));
        assertThat(DividedSource.parse(source).orElseThrow().fragments()).hasSizeGreaterThan(3);
        List<MatchResult> functions = DEFINITION.matcher(source).results().toList();
        assertThat(functions).anyMatch(function -> function.group(1).endsWith("_fibonacci"));
        assertThat(functions).noneMatch(function -> function.group(2).contains(function.group(1) + "("));
    }
}
