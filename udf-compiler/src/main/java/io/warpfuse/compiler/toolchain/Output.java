package io.warpfuse.compiler.toolchain;

/**
 * The result of a compile or link that succeeded.
 *
 * @param log warnings, and what was asked for with a verbose option
 */
public record Output(Code code, String log) {}
