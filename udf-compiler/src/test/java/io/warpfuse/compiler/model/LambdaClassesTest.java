package io.warpfuse.compiler.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.Subject;
import java.io.Serializable;
import java.util.Comparator;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LambdaClassesTest {
    @Test
    void tellsATargetFromTheBoxingBesideIt() {
        Function<String, Integer> length = String::length;
        Function<Integer, Integer> identity = Integer::valueOf;
        Subject.profiled(x -> length.apply("four") * 10L + identity.apply((int) x), 1, 2);
        assertThat(JvmClass.of(length.getClass())).isNotSameAs(JvmClass.of(identity.getClass()));
    }

    @Test
    void tellsSerializableLambdasApartByTheirTypes() {
        Function<Object, String> any = (Function<Object, String> & Serializable) String::valueOf;
        Function<Long, String> onlyLong = (Function<Long, String> & Serializable) String::valueOf;
        assertThat(JvmClass.of(any.getClass()).isLambda()).isTrue();
        assertThat(JvmClass.of(any.getClass())).isNotSameAs(JvmClass.of(onlyLong.getClass()));
    }

    @Test
    void readsTheLambdasThatTheJdkMade() {
        Pattern digits = Pattern.compile("[0-4&&[^2]]+");
        Comparator<Long> order = Comparator.<Long>comparingLong(x -> x % 3).reversed();
        Subject subject = Subject.profiled(
                x -> digits.matcher(Long.toString(x)).matches() ? order.compare(x, 4L) : 9, 12, 13, 30);
        subject.assertAnswers(subject.lowered(), 12, 13, 30);
    }

    @Test
    void namesALambdaWithoutItsAddress() {
        Runnable nothing = () -> {};
        assertThat(JvmClass.of(nothing.getClass()).name()).matches(".*/LambdaClassesTest\\$\\$Lambda\\d{1,2}");
    }
}
