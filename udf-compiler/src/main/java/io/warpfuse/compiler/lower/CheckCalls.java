package io.warpfuse.compiler.lower;

import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Edge;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Expansion;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmMethod;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes each call that can throw, and is not caught, test for that and bail out. Other calls test nothing. */
final class CheckCalls {
    private CheckCalls() {}

    static void run(Program program) {
        Set<JvmMethod> throwing = program.graphs().stream()
                .filter(graph ->
                        graph.blocks().stream().anyMatch(block -> block.exit().type() == Exit.Type.THROW))
                .map(Graph::method)
                .collect(Collectors.toSet());
        for (Graph graph : program.graphs()) {
            for (Block block : graph.blocks()) {
                int last = block.instructions().size() - (block.exit().type() == Exit.Type.CATCH ? 2 : 1);
                for (int i = last; i >= 0; i--) {
                    Value call = block.instructions().get(i);
                    if (call.op() == Op.CALL && throwing.contains(call.method())) check(call, Expansion.of(block, i));
                }
            }
        }
    }

    private static void check(Value call, Expansion gap) {
        Edge threw = Edge.to(Block.endingIn(Exit.unexpectedThrow(call.line())));
        new Expansion(gap.before(), gap.after(), threw).finishWith(gap.before(), call.withInputs(call.inputs()));
    }
}
