package io.warpfuse.compiler.ir;

import java.util.Arrays;
import java.util.List;

/** The dominator tree of blocks in reverse postorder, by the iteration of Cooper, Harvey and Kennedy. */
public final class Dominators {
    private final int[] parents;

    public Dominators(List<List<Graph.Incoming>> incoming) {
        parents = new int[incoming.size()];
        Arrays.fill(parents, 1, parents.length, -1);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int block = 1; block < parents.length; block++) {
                int parent = -1;
                for (Graph.Incoming edge : incoming.get(block)) {
                    int source = edge.source().id();
                    if (parents[source] >= 0) parent = parent < 0 ? source : commonAncestor(parent, source);
                }
                changed |= parent != parents[block];
                parents[block] = parent;
            }
        }
    }

    /** The id of the block's immediate dominator. */
    public int parent(Block block) {
        return parents[block.id()];
    }

    /** Whether every path to {@code below} goes through {@code above}. A block dominates itself. */
    public boolean dominates(Block above, Block below) {
        int block = below.id();
        while (block > above.id()) block = parents[block];
        return block == above.id();
    }

    private int commonAncestor(int first, int second) {
        while (first != second) {
            if (first > second) first = parents[first];
            else second = parents[second];
        }
        return first;
    }
}
