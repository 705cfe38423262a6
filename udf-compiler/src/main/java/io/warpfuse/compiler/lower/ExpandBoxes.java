package io.warpfuse.compiler.lower;

import io.warpfuse.compiler.ir.Arithmetic;
import io.warpfuse.compiler.ir.Assumptions;
import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Edge;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Expansion;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Boxing;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.Kind;
import io.warpfuse.compiler.model.Storage;
import java.util.Objects;

/** Makes the boxes that no pass could remove, taking small values from the JVM's own caches as {@code ==} shows. */
final class ExpandBoxes {
    private ExpandBoxes() {}

    static void run(Graph graph, Assumptions assumptions) {
        for (Block block : graph.blocks()) {
            for (int i = block.instructions().size() - 1; i >= 0; i--) {
                Value box = block.instructions().get(i);
                if (box.op() == Op.BOX) expand(box.boxing(), box.input(0), Expansion.of(block, i), assumptions);
            }
        }
    }

    private static void expand(Boxing boxing, Value primitive, Expansion gap, Assumptions assumptions) {
        Block block = gap.before();
        if (boxing == Boxing.BOOLEAN) {
            Value yes = assumptions.read(boxing.box().field("TRUE"), null);
            Value no = assumptions.read(boxing.box().field("FALSE"), null);
            block.end(Exit.branch(primitive, gap.rejoin(yes), gap.rejoin(no)));
            return;
        }
        if (boxing != Boxing.FLOAT && boxing != Boxing.DOUBLE) block = tryCache(boxing, primitive, gap, assumptions);
        Value box = block.add(Op.NEW, Kind.REFERENCE, boxing.box());
        block.add(Op.PUT_FIELD, Kind.VOID, boxing.field(), box, primitive);
        block.end(Exit.jump(gap.rejoin(box)));
    }

    /** Returns the block for a value that is not cached. */
    private static Block tryCache(Boxing boxing, Value primitive, Expansion gap, Assumptions assumptions) {
        JvmClass box = boxing.box();
        JvmClass holder = box.resolve(box.name() + "$" + box.requireLive().getSimpleName() + "Cache");
        holder.initialize();
        Object[] cache = (Object[]) Objects.requireNonNull(
                assumptions.read(holder.field("cache"), null).subject());
        Block block = gap.before();
        Value wide = primitive.kind() == Kind.LONG ? primitive : block.add(Arithmetic.I2L, primitive);
        Value index = block.add(
                Arithmetic.LSUB, wide, Value.constant(Kind.LONG, boxing.field().readBits(cache[0])));
        Block cached = new Block();
        Value shared = cached.add(
                Op.ARRAY_LOAD,
                Kind.REFERENCE,
                Storage.REFERENCE,
                Value.object(cache),
                cached.add(Arithmetic.L2I, index));
        cached.end(Exit.jump(gap.rejoin(shared)));
        return block.continueUnless(
                block.add(Arithmetic.BELOW, index, Value.constant(Kind.LONG, cache.length)), Edge.to(cached));
    }
}
