package io.warpfuse.compiler.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class TrivialityTest {
    private static final AtomicBoolean INITIALIZED = new AtomicBoolean();

    private static final class Rates {
        static final long BONUS = INITIALIZED.getAndSet(true) ? 1 : 2;
    }

    private static final class Clamp implements Function<Long, Long> {
        @Override
        public Long apply(Long value) {
            return Math.max(0, Math.min(100, value));
        }
    }

    private static boolean isTrivial(Function<Long, Object> function) {
        return Triviality.isTrivial(function);
    }

    private static long halve(long value) {
        return value < 2 ? value : halve(value / 2);
    }

    private static long countBits(long value) {
        long count = 0;
        for (long rest = value; rest != 0; rest >>>= 1) count++;
        return count;
    }

    @Test
    void straightArithmeticIsTrivial() {
        long limit = System.nanoTime();
        assertThat(isTrivial(value -> value * 2 + 1)).isTrue();
        assertThat(isTrivial(value -> value > limit ? value / 3.0 : null)).isTrue();
        assertThat(Triviality.isTrivial(new Clamp())).isTrue();
    }

    @Test
    void whatCanTakeLongIsNot() {
        Function<Long, Object> unknown = value -> value;
        assertThat(isTrivial(value -> countBits(value))).as("a loop").isFalse();
        assertThat(isTrivial(value -> halve(value))).as("recursion").isFalse();
        assertThat(isTrivial(value -> Math.sin(value))).as("a library's work").isFalse();
        assertThat(isTrivial(value -> unknown.apply(value))).as("an open call").isFalse();
        assertThat(isTrivial(value -> new long[value.intValue()].length))
                .as("an allocation")
                .isFalse();
        assertThat(isTrivial(value -> value / 3 / 5 / 7 / 9 / 11 / 13))
                .as("many divisions")
                .isFalse();
        assertThat(Triviality.isTrivial(new Object())).as("no function").isFalse();
    }

    @Test
    void noClassIsInitialized() {
        assertThat(isTrivial(value -> value + Rates.BONUS)).isTrue();
        assertThat(INITIALIZED).isFalse();
    }
}
