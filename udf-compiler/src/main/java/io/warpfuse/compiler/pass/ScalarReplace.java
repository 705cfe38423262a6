package io.warpfuse.compiler.pass;

import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Dominators;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Turns the fields of an object that never leaves the graph into values, so that it is not allocated. */
final class ScalarReplace implements Pass {
    private record Slot(Value object, JvmField field) {
        static Slot of(Value access) {
            return new Slot(access.input(0), access.field());
        }

        Kind kind() {
            return field.storage().kind();
        }
    }

    @Override
    public boolean run(Graph graph) {
        List<Block> blocks = graph.blocks();
        Map<Value, Block> objects = confinedObjects(blocks);
        if (objects.isEmpty()) return false;
        Set<Slot> slots = new LinkedHashSet<>();
        graph.instructions()
                .filter(value -> value.op() == Op.GET_FIELD && objects.containsKey(value.input(0)))
                .forEach(read -> slots.add(Slot.of(read)));

        List<List<Graph.Incoming>> incoming = Graph.incoming(blocks);
        Dominators dominators = new Dominators(incoming);
        List<Map<Slot, Value>> atExit = new ArrayList<>();
        Map<Block, List<Slot>> merged = new LinkedHashMap<>();
        for (Block block : blocks) {
            Map<Slot, Value> state = new HashMap<>();
            List<Graph.Incoming> edges = incoming.get(block.id());
            if (edges.size() == 1) {
                state.putAll(atExit.get(edges.get(0).source().id()));
            } else {
                List<Slot> live = slots.stream()
                        .filter(slot -> {
                            Block home = Objects.requireNonNull(objects.get(slot.object()));
                            return home != block && dominators.dominates(home, block);
                        })
                        .toList();
                live.forEach(slot -> state.put(slot, block.addParameter(slot.kind())));
                merged.put(block, live);
            }
            rewrite(block, objects.keySet(), state);
            atExit.add(state);
        }
        merged.forEach((block, live) -> {
            for (Graph.Incoming edge : incoming.get(block.id())) {
                live.forEach(slot -> edge.edge()
                        .addArgument(valueOf(slot, atExit.get(edge.source().id()))));
            }
        });
        return true;
    }

    private static void rewrite(Block block, Set<Value> objects, Map<Slot, Value> state) {
        List<Value> kept = new ArrayList<>();
        for (Value value : block.instructions()) {
            if (objects.contains(value)) {
                // In a loop this is a new object each time.
                state.keySet().removeIf(slot -> slot.object() == value);
            } else if (value.inputCount() == 0 || !objects.contains(value.input(0))) {
                kept.add(value);
            } else if (value.op() == Op.GET_FIELD) {
                value.replaceWith(valueOf(Slot.of(value), state));
            } else {
                state.put(Slot.of(value), value.input(1));
            }
        }
        block.instructions().clear();
        block.instructions().addAll(kept);
    }

    private static Value valueOf(Slot slot, Map<Slot, Value> state) {
        Value stored = state.get(slot);
        return stored == null ? Value.zero(slot.kind()) : stored;
    }

    /** Objects that are only loaded from and stored into. Folding has already answered the tests on them. */
    private static Map<Value, Block> confinedObjects(List<Block> blocks) {
        Map<Value, Block> objects = new HashMap<>();
        for (Block block : blocks) {
            for (Value value : block.instructions()) {
                if (value.op() == Op.NEW) objects.put(value, block);
                for (int i = 0; i < value.inputCount(); i++) {
                    if (value.op() != Op.GET_FIELD && !Escapes.storesInto(value, i)) objects.remove(value.input(i));
                }
            }
            if (block.exit().hasOperand()) objects.remove(block.exit().operand());
            block.exit().edges().forEach(edge -> edge.arguments().forEach(objects::remove));
        }
        return objects;
    }
}
