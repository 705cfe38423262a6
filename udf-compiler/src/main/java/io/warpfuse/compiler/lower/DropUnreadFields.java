package io.warpfuse.compiler.lower;

import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.Kind;
import java.util.List;
import java.util.ListIterator;
import java.util.Set;
import java.util.stream.Collectors;

/** Removes stores to fields that the program never reads. Such a store to a shared object is still an effect. */
final class DropUnreadFields {
    private DropUnreadFields() {}

    static boolean run(Program program) {
        List<Graph> graphs = program.graphs();
        Set<JvmField> read = graphs.stream()
                .flatMap(Graph::instructions)
                .filter(value -> value.op() == Op.GET_FIELD)
                .map(Value::field)
                .collect(Collectors.toSet());
        boolean changed = false;
        for (Graph graph : graphs) {
            for (Block block : graph.blocks()) {
                for (ListIterator<Value> values = block.instructions().listIterator(); values.hasNext(); ) {
                    Value store = values.next();
                    if ((store.op() != Op.PUT_FIELD && store.op() != Op.PUT_CACHE) || read.contains(store.field())) continue;
                    if (store.op() == Op.PUT_CACHE || isBeingMade(store.input(0), graph)) values.remove();
                    else values.set(Value.of(Op.REQUIRE_LOCAL, Kind.VOID, null, List.of(store.input(0))));
                    changed = true;
                }
            }
        }
        return changed;
    }

    private static boolean isBeingMade(Value object, Graph graph) {
        return object.isAllocation()
                || (graph.method().name().equals("<init>") && object == graph.entry().parameters().get(0));
    }
}
