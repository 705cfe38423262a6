package io.warpfuse.compiler.library;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method for remembered calls that make a new object each time. It is given the JVM's one answer and the
 * call's first argument, and returns what the row gets.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Renews {
    /** Each as {@code java/time/ZoneId.of(Ljava/lang/String;)Ljava/time/ZoneId;}. */
    String[] value();

    /** Classes whose methods show the result to no one, and so may have the answer itself. */
    String[] except() default {};
}
