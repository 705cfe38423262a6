package io.warpfuse.compiler.pass;

import io.warpfuse.compiler.ir.Graph;

/** A change to one graph that keeps the result of every row that finishes. */
interface Pass {
    /** Returns whether it changed anything. */
    boolean run(Graph graph);
}
