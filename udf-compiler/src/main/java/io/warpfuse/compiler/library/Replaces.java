package io.warpfuse.compiler.library;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method whose code is compiled in place of others'. It takes their receiver, then their parameters;
 * a type that cannot be named may be {@code Object}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Replaces {
    /** Each as {@code java/lang/Math.abs(I)I}. */
    String[] value() default {};

    /** Likewise, for methods that only some versions of the JDK or of Scala have. */
    String[] inSomeVersions() default {};
}
