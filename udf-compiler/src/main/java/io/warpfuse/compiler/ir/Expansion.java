package io.warpfuse.compiler.ir;

import io.warpfuse.compiler.model.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The gap left by taking one instruction out of its block, for a pass to fill with control flow of its own.
 *
 * @param before the block's first part, which the pass must end
 * @param after the rest; the instruction's result, if any, is its parameter
 * @param threw where the instruction's exception went, if it was a call that was caught
 */
public record Expansion(Block before, Block after, @Nullable Edge threw) {
    public static Expansion of(Block block, int index) {
        List<Value> instructions = block.instructions();
        Value removed = instructions.get(index);
        boolean caught = block.exit().type() == Exit.Type.CATCH && index == instructions.size() - 1;
        Block after = Block.endingIn(caught ? Exit.jump(block.exit().edge(0)) : block.exit());
        after.instructions().addAll(instructions.subList(index + 1, instructions.size()));
        instructions.subList(index, instructions.size()).clear();
        if (removed.kind() != Kind.VOID) removed.replaceWith(after.addParameter(removed.kind()));
        return new Expansion(block, after, caught ? block.exit().edge(1) : null);
    }

    /** The edge that rejoins the rest of the block with this result. */
    public Edge rejoin(@Nullable Value result) {
        return result == null || after.parameters().isEmpty() ? Edge.to(after) : Edge.to(after, result);
    }

    /** Ends {@code block} with a call that takes the removed instruction's place. */
    public void finishWith(Block block, Value call) {
        block.add(call);
        if (threw == null) {
            block.end(Exit.jump(rejoin(call)));
        } else {
            block.end(Exit.catching(Edge.to(Block.endingIn(Exit.jump(rejoin(call)))), threw.copy()));
        }
    }
}
