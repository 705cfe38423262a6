package io.warpfuse.compiler.pass;

import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Edge;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Parameters;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Bails out as soon as that is certain, joins straight runs of blocks, and drops parameters that say nothing. */
final class SimplifyFlow implements Pass {
    @Override
    public boolean run(Graph graph) {
        boolean changed = bailEarly(graph);
        changed |= skipEmptyBlocks(graph);
        changed |= Parameters.removeRedundant(graph);
        changed |= joinRuns(graph);
        return changed;
    }

    /** A row that bails out leaves nothing behind, so what it does on the way there does not matter. */
    private static boolean bailEarly(Graph graph) {
        boolean changed = false;
        List<Block> blocks = graph.blocks();
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Block block = blocks.get(i);
            Exit exit = block.exit();
            if (exit.type() == Exit.Type.BAIL) {
                changed |= !block.instructions().isEmpty();
                block.instructions().clear();
            } else if (!exit.edges().isEmpty() && exit.edges().stream().allMatch(SimplifyFlow::bails)) {
                block.replaceBody(exit.edge(0).target().exit());
                changed = true;
            } else if (exit.type() == Exit.Type.CATCH && bails(exit.edge(1))) {
                block.end(Exit.jump(exit.edge(0)));
                changed = true;
            }
        }
        return changed;
    }

    private static boolean bails(Edge edge) {
        return edge.target().exit().type() == Exit.Type.BAIL;
    }

    private static boolean skipEmptyBlocks(Graph graph) {
        boolean changed = false;
        for (Block block : graph.blocks()) {
            for (Edge edge : block.exit().edges()) {
                Block target = edge.target();
                if (onlyJumps(target) && !onlyJumps(target.exit().edge(0).target())) {
                    edge.redirect(
                            target.exit().edge(0).target(),
                            target.exit().edge(0).arguments());
                    changed = true;
                }
            }
        }
        return changed;
    }

    private static boolean onlyJumps(Block block) {
        return block.parameters().isEmpty()
                && block.instructions().isEmpty()
                && block.exit().type() == Exit.Type.JUMP;
    }

    private static boolean joinRuns(Graph graph) {
        List<Block> blocks = graph.blocks();
        List<List<Graph.Incoming>> incoming = Graph.incoming(blocks);
        Set<Block> absorbed = new HashSet<>();
        for (Block block : blocks) {
            while (!absorbed.contains(block) && block.exit().type() == Exit.Type.JUMP) {
                Block next = block.exit().edge(0).target();
                if (incoming.get(next.id()).size() > 1 || !next.parameters().isEmpty()) break;
                block.instructions().addAll(next.instructions());
                block.end(next.exit());
                absorbed.add(next);
            }
        }
        return !absorbed.isEmpty();
    }
}
