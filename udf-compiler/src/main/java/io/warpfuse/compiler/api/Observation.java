package io.warpfuse.compiler.api;

import io.warpfuse.compiler.interpret.Outcome;
import java.util.List;
import java.util.Optional;

/**
 * What interpreting some rows showed.
 *
 * @param promising how many of those that were tried a kernel could finish
 * @param blocked the rows that met an effect; the JVM may clear it, as by initializing a class or filling a cache
 * @param obstacle what stopped the first row that did not finish
 */
public record Observation(int tried, int promising, List<Integer> blocked, Optional<Outcome> obstacle) {}
