package io.warpfuse.compiler.abi;

/**
 * What the compiler compiles: code that reads one row's arguments, calls the user's function and sets the result.
 * The object's fields, and all that they reach, are data; only its code becomes source.
 */
public interface RowFunction {
    /** Ends by calling exactly one of the row's setters. A row that throws is left to the JVM. */
    void apply(Row row) throws Exception;
}
