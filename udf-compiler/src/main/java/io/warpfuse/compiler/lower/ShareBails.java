package io.warpfuse.compiler.lower;

import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Edge;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Graph;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Leaves a function one bail-out block for each status, which is all that a kernel reports. */
final class ShareBails {
    private ShareBails() {}

    static void run(Graph graph) {
        Map<RowStatus, Block> shared = new EnumMap<>(RowStatus.class);
        for (Block block : graph.blocks()) {
            for (Edge edge : block.exit().edges()) {
                Exit exit = edge.target().exit();
                if (exit.type() != Exit.Type.BAIL) continue;
                edge.redirect(shared.computeIfAbsent(exit.bail().status(), unused -> Block.endingIn(exit)), List.of());
            }
        }
    }
}
