package io.warpfuse.compiler.lower;

import io.warpfuse.compiler.abi.Limits;
import io.warpfuse.compiler.ir.Arithmetic;
import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Loop;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Bounds a row's time and stack. A kernel computes rows that Spark may never have asked for, on which a UDF need not
 * end; and on a GPU nothing interrupts it, while a stack overflow ruins the context.
 */
final class InsertBudgets {
    private InsertBudgets() {}

    static void run(Program program) {
        program.graphs().forEach(graph -> countLoops(graph, program.costs().isLong()));
        Set<Graph> recursive = program.recursive();
        // A function that calls only itself takes no more stack for that.
        if (!program.selfRecursive().containsAll(recursive)) checkStack(program, recursive);
        else recursive.forEach(graph -> graph.entry().instructions().add(0, marker(Op.CHECK_DEPTH)));
    }

    /** A check takes longer than many a small function, so those that nest only briefly go without. */
    private static void checkStack(Program program, Set<Graph> recursive) {
        Map<Graph, Integer> unchecked = new HashMap<>();
        for (Graph graph : program.graphs()) {
            int frames = 1
                    + program.callees(graph).stream()
                            .mapToInt(callee -> unchecked.getOrDefault(callee, 0))
                            .max()
                            .orElse(0);
            if (recursive.contains(graph) || frames > Limits.UNCHECKED_FRAMES) {
                graph.entry().instructions().add(0, marker(Op.CHECK_STACK));
            } else {
                unchecked.put(graph, frames);
            }
        }
    }

    private static void countLoops(Graph graph, boolean longRows) {
        List<Block> blocks = graph.blocks();
        List<List<Graph.Incoming>> incoming = Graph.incoming(blocks);
        List<Block> headers = blocks.stream()
                .filter(block -> incoming.get(block.id()).stream()
                        .anyMatch(edge -> edge.source().id() >= block.id()))
                .toList();
        if (headers.isEmpty()) return;
        Set<Block> brief = longRows ? scanningLoops(graph, headers) : Set.of();
        headers.forEach(
                header -> header.instructions().add(0, marker(brief.contains(header) ? Op.BRIEF_TICK : Op.TICK)));
        for (Block block : blocks) {
            Exit.Type type = block.exit().type();
            if (type == Exit.Type.RETURN || type == Exit.Type.THROW) block.add(marker(Op.SETTLE_TICKS));
        }
    }

    /** The headers of innermost loops that check one of their variables as an index. A wrong guess only bails out. */
    private static Set<Block> scanningLoops(Graph graph, List<Block> headers) {
        Set<Block> all = new HashSet<>(headers);
        return Loop.allOf(graph).stream()
                .filter(loop -> loop.blocks().stream().filter(all::contains).count() == 1)
                .filter(loop -> loop.blocks().stream()
                        .flatMap(block -> block.instructions().stream())
                        .anyMatch(value -> value.subject() == Arithmetic.BELOW
                                && loop.header().parameters().contains(value.input(0))))
                .map(Loop::header)
                .collect(Collectors.toSet());
    }

    private static Value marker(Op op) {
        return Value.of(op, Kind.VOID, null, List.of());
    }
}
