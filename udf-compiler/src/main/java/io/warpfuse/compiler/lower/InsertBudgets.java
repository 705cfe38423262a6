package io.warpfuse.compiler.lower;

import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Kind;
import java.util.List;

/**
 * Bounds a row's time and stack. A kernel computes rows that Spark may never have asked for, on which a UDF need not
 * end; and on a GPU nothing interrupts it, while a stack overflow ruins the context.
 */
final class InsertBudgets {
    private InsertBudgets() {}

    static void run(Program program) {
        boolean recursive = !program.recursive().isEmpty();
        for (Graph graph : program.graphs()) {
            countLoops(graph);
            // Every function, so that at most one frame is ever beyond the last check.
            if (recursive) graph.entry().instructions().add(0, marker(Op.CHECK_STACK));
        }
    }

    private static void countLoops(Graph graph) {
        List<Block> blocks = graph.blocks();
        List<List<Graph.Incoming>> incoming = Graph.incoming(blocks);
        List<Block> headers = blocks.stream()
                .filter(block -> incoming.get(block.id()).stream()
                        .anyMatch(edge -> edge.source().id() >= block.id()))
                .toList();
        if (headers.isEmpty()) return;
        headers.forEach(header -> header.instructions().add(0, marker(Op.TICK)));
        for (Block block : blocks) {
            Exit.Type type = block.exit().type();
            if (type == Exit.Type.RETURN || type == Exit.Type.THROW) block.add(marker(Op.SETTLE_TICKS));
        }
    }

    private static Value marker(Op op) {
        return Value.of(op, Kind.VOID, null, List.of());
    }
}
