package io.warpfuse.compiler.abi;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a row function whose kernel is the given C++. Its own {@code apply} runs only on the JVM. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface HandWritten {
    /** Defines {@code wf_hand_written}, which sets the row's result. It is in parts, as a constant holds only 64 KiB. */
    String[] source();

    /** Whether rows need a heap. */
    boolean allocates();

    /** Whether its results may differ from the JVM's in their last bits. */
    boolean approximates();
}
