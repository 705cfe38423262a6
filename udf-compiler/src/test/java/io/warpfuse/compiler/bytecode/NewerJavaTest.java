package io.warpfuse.compiler.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.Subject;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;

/** Code that Java 17 cannot compile, so the running JDK does. */
@EnabledForJreRange(min = JRE.JAVA_21)
class NewerJavaTest {
    private static final long[] ROWS = LongStream.range(0, 60).toArray();

    @TestFactory
    Stream<DynamicTest> givesTheJvmsAnswers(@TempDir Path classes) throws Exception {
        Path source = Path.of(NewerJavaTest.class.getResource("Java21.java.txt").toURI());
        Path copy = Files.copy(source, classes.resolve("Java21.java"));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", copy.toString()))
                .isZero();
        URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
        return Arrays.stream(loader.loadClass("Java21").getFields())
                .map(field -> DynamicTest.dynamicTest(field.getName(), () -> check(field)));
    }

    private static void check(Field field) throws IllegalAccessException {
        Subject subject = Subject.profiled((LongUnaryOperator) field.get(null), ROWS);
        subject.assertAnswers(subject.lowered(), ROWS);
    }
}
