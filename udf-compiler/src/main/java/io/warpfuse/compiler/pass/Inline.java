package io.warpfuse.compiler.pass;

import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Edge;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Expansion;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Kind;
import java.util.function.BiPredicate;

/** Replaces the calls that a policy picks with copies of their targets, one level deep. */
final class Inline implements Pass {
    private final Program program;
    private final BiPredicate<Value, Graph> policy;

    /** The policy is given each call and its target. */
    Inline(Program program, BiPredicate<Value, Graph> policy) {
        this.program = program;
        this.policy = policy;
    }

    @Override
    public boolean run(Graph graph) {
        boolean changed = false;
        for (Block block : graph.blocks()) {
            // From the end, so that the part still to be looked at stays in this block.
            for (int i = block.instructions().size() - 1; i >= 0; i--) {
                Value call = block.instructions().get(i);
                if (call.op() != Op.CALL) continue;
                Graph callee = program.graphOf(call.method());
                if (callee == graph || !policy.test(call, callee)) continue;
                splice(call, callee.copy(), Expansion.of(block, i));
                changed = true;
            }
        }
        return changed;
    }

    private static void splice(Value call, Graph body, Expansion gap) {
        Edge threw = gap.threw();
        for (Block block : body.blocks()) {
            Exit exit = block.exit();
            if (exit.type() == Exit.Type.RETURN) {
                block.end(Exit.jump(gap.rejoin(exit.hasOperand() ? exit.operand() : null)));
            } else if (exit.type() == Exit.Type.THROW && threw == null) {
                block.end(Exit.unexpectedThrow(call.line()));
            } else if (exit.type() == Exit.Type.THROW && threw != null) {
                block.add(Op.RAISE, Kind.VOID, null, exit.operand());
                block.end(Exit.jump(threw.copy()));
            }
        }
        gap.before().end(Exit.jump(new Edge(body.entry(), call.inputs())));
    }
}
