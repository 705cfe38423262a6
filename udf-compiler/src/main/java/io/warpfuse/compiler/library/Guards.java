package io.warpfuse.compiler.library;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method that is given an object before any of these fields is read. It lets a kernel carry a value
 * that it cannot know, such as the time, and bail out only if the value is wanted.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Guards {
    /** Each as {@code java/util/Calendar.time}. */
    String[] value();

    /** Methods whose own reads are not guarded. */
    String[] except() default {};
}
