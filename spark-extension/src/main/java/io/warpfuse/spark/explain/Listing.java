package io.warpfuse.spark.explain;

/** Code that a report can show for a kernel. */
public enum Listing {
    /** The optimized IR. */
    IR,
    /** The row function's CUDA C++. */
    SOURCE
}
