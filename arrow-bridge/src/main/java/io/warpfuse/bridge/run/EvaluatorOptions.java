package io.warpfuse.bridge.run;

/**
 * How one call is to be evaluated.
 *
 * @param udfName for the log
 * @param exactMath whether a function that calls {@code Math}'s transcendental functions stays on the JVM
 */
public record EvaluatorOptions(String udfName, boolean exactMath) {}
