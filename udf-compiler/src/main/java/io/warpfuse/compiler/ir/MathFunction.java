package io.warpfuse.compiler.ir;

import io.warpfuse.compiler.model.Bits;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Type;

/**
 * A function of {@code Math} or {@code StrictMath} for which this JVM runs machine code, not bytecode. Its last bit
 * can depend on the processor and the JVM's flags, so it is never folded: a stored program is right on any host.
 */
public final class MathFunction {
    private static final List<String> NAMES =
            List.of("sin cos tan asin acos atan atan2 sinh cosh tanh exp expm1 log log10 log1p cbrt pow IEEEremainder"
                    .split(" "));

    private static final List<MathFunction> ALL = Stream.of(Math.class, StrictMath.class)
            .flatMap(owner -> NAMES.stream().map(name -> methodOf(owner, name)))
            .filter(method -> isIntrinsic(method) || isNative(method.getName()))
            .map(MathFunction::new)
            .toList();

    private final Method method;
    private final String key;
    private final MethodHandle handle;

    private MathFunction(Method method) {
        this.method = method;
        key = Type.getInternalName(method.getDeclaringClass()) + "." + name() + Type.getMethodDescriptor(method);
        try {
            MethodHandle direct = MethodHandles.publicLookup().unreflect(method);
            handle = isBinary() ? direct : MethodHandles.dropArguments(direct, 1, double.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError(key, e);
        }
    }

    /** In a fixed order. */
    public static List<MathFunction> all() {
        return ALL;
    }

    /** The function with this {@link #key}. */
    public static Optional<MathFunction> of(String key) {
        return ALL.stream().filter(function -> function.key.equals(key)).findFirst();
    }

    /** As {@code java/lang/Math.sin(D)D}. */
    public String key() {
        return key;
    }

    public String name() {
        return method.getName();
    }

    public boolean isBinary() {
        return method.getParameterCount() == 2;
    }

    /** Whether Java fixes every bit of its result. */
    public boolean isStrict() {
        return method.getDeclaringClass() == StrictMath.class || name().equals("IEEEremainder");
    }

    /** Whether HotSpot generates its code. If not, it ends in the native {@code StrictMath} method of its name. */
    public boolean isIntrinsic() {
        return isIntrinsic(method);
    }

    /** What device code calls it. */
    public String deviceName() {
        return (method.getDeclaringClass() == StrictMath.class ? "wf_strict_math_" : "wf_math_") + name();
    }

    /** The JVM's result, on values as {@link Bits} has them. A unary function ignores the second. */
    public long apply(long first, long second) {
        try {
            double result = (double) handle.invokeExact(Bits.toDouble(first), Bits.toDouble(second));
            boolean givenMark = first == Nans.DOUBLE_MARK || (isBinary() && second == Nans.DOUBLE_MARK);
            return givenMark ? Nans.marked(result) : Bits.of(result);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new LinkageError(key, e);
        }
    }

    /** {@code atan2} is marked as one, but HotSpot has no code for it. */
    private static boolean isIntrinsic(Method method) {
        return !method.getName().equals("atan2")
                && Arrays.stream(method.getDeclaredAnnotations())
                        .anyMatch(mark -> mark.annotationType().getSimpleName().equals("IntrinsicCandidate"));
    }

    private static boolean isNative(String name) {
        return Modifier.isNative(methodOf(StrictMath.class, name).getModifiers());
    }

    private static Method methodOf(Class<?> owner, String name) {
        return Arrays.stream(owner.getMethods())
                .filter(method -> method.getName().equals(name) && method.getReturnType() == double.class)
                .findFirst()
                .orElseThrow();
    }

    @Override
    public String toString() {
        return method.getDeclaringClass().getSimpleName() + "." + name();
    }
}
