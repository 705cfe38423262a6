package io.warpfuse.compiler.library;

/**
 * What is known of one library beyond its bytecode. Implementations are services, found once by the compiler's own class
 * loader. The compiler believes them, so a false entry can give a wrong answer.
 */
public interface Library {
    /** It runs whether or not the library is on the class path, and must not call the compiler. */
    void register(Registry registry);
}
