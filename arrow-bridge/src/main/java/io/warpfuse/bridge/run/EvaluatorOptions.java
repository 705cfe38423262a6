package io.warpfuse.bridge.run;

/**
 * How one call is to be evaluated.
 *
 * @param udfName for the log
 * @param exactMath whether a function that calls {@code Math}'s transcendental functions stays on the JVM
 * @param waitForKernel whether a batch waits while its kernel is built, or goes to the JVM meanwhile
 */
public record EvaluatorOptions(String udfName, boolean exactMath, boolean waitForKernel) {}
