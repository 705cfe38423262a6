package io.warpfuse.compiler.api;

import io.warpfuse.compiler.interpret.Outcome;
import java.util.Optional;

/**
 * One way in which rows of a {@link DryRun} bailed out.
 *
 * @param temporary whether it goes once the JVM has initialized a class or filled a cache
 * @param userFrame the innermost frame of the call path that is in the function's own jar
 */
public record Obstacle(Outcome outcome, int rows, boolean temporary, Optional<String> userFrame) {}
