package io.warpfuse.compiler.pass;

import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Parameters;

/** Removes the parameters and instructions on which no effect or exit depends. */
final class RemoveUnused implements Pass {
    @Override
    public boolean run(Graph graph) {
        return Parameters.removeUnused(graph);
    }
}
