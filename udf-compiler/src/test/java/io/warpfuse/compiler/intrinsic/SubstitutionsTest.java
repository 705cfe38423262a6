package io.warpfuse.compiler.intrinsic;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.model.Kind;
import io.warpfuse.compiler.model.UnsupportedCodeException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.objectweb.asm.Type;

/** A misspelt name would silently replace or guard nothing. */
class SubstitutionsTest {
    private static final JvmClass HERE = JvmClass.of(SubstitutionsTest.class);

    @TestFactory
    Stream<DynamicTest> everyReplacedMethodExistsWithTheSameKinds() {
        return annotated(Replaces.class)
                .flatMap(method -> Arrays.stream(
                                method.getAnnotation(Replaces.class).value())
                        .filter(key -> key.matches("(java|jdk|sun|scala|io/warpfuse)/.*"))
                        .map(key -> DynamicTest.dynamicTest(key, () -> check(method, key))));
    }

    @TestFactory
    Stream<DynamicTest> soDoThoseOfSomeVersionsWhereTheyExist() {
        return annotated(Replaces.class)
                .flatMap(method -> Arrays.stream(
                                method.getAnnotation(Replaces.class).inSomeVersions())
                        .filter(SubstitutionsTest::exists)
                        .map(key -> DynamicTest.dynamicTest(key, () -> check(method, key))));
    }

    @TestFactory
    Stream<DynamicTest> everyGuardedFieldExists() {
        return annotated(Guards.class)
                .flatMap(method ->
                        Arrays.stream(method.getAnnotation(Guards.class).value()))
                .map(key -> DynamicTest.dynamicTest(key, () -> {
                    String[] parts = key.split("\\.", -1);
                    assertThat(HERE.resolve(parts[0]).field(parts[1]).key()).isEqualTo(key);
                }));
    }

    private static JvmMethod find(String key) {
        String[] parts = key.split("\\.|(?=\\()", 3);
        return HERE.resolve(parts[0]).method(parts[1], parts[2]);
    }

    private static boolean exists(String key) {
        try {
            return find(key).key().equals(key);
        } catch (UnsupportedCodeException e) {
            return false;
        }
    }

    private static void check(Method replacement, String key) {
        JvmMethod original = find(key);
        assertThat(original.key()).isEqualTo(key);
        assertThat(kinds(List.of(Type.getArgumentTypes(replacement)))).isEqualTo(kinds(original.parameterTypes()));
        assertThat(Kind.of(Type.getReturnType(replacement))).isEqualTo(original.resultKind());
        assertThat(Substitutions.graphOf(original).blocks())
                .filteredOn(block -> block.exit().type() == Exit.Type.BAIL)
                .noneMatch(block -> block.exit().bail().reason().matches(".*(has no|cannot load).*"));
    }

    private static List<Kind> kinds(List<Type> types) {
        return types.stream().map(Kind::of).toList();
    }

    private static Stream<Method> annotated(Class<? extends Annotation> annotation) {
        return Substitutions.CLASSES.stream()
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                .filter(method -> method.isAnnotationPresent(annotation));
    }
}
