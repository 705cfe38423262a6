package io.warpfuse.compiler.ir;

/** A class for IR texts to name. They make up its methods. */
final class Cell {
    static long total;

    long value;
    Cell next;
}
