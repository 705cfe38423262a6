package io.warpfuse.compiler.lower;

import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.pass.Optimizer;

/** Spells out all that a kernel needs beyond what the JVM does, so that the emitter has nothing to decide. */
public final class Lowering {
    private Lowering() {}

    public static void lower(Program program) {
        program.graphs().forEach(graph -> ExpandBoxes.run(graph, program.assumptions()));
        for (int round = 0; round < 3 && DropUnreadFields.run(program); round++) {
            Optimizer.simplify(program);
        }
        CheckCalls.run(program);
        InsertBudgets.run(program);
        program.graphs().forEach(ShareBails::run);
    }
}
