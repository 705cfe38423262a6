package io.warpfuse.compiler.emit;

import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Edge;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Kind;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The calls that a function makes to itself, where no other function is in its cycle. They are written as turns of one loop, with
 * their frames at the end of the row's heap. The rows of a warp can then work together at any depths, as in searching a tree. With real
 * calls they take turns, and a GPU loses track of which should meet again afterwards.
 */
final class SelfCalls {
    private final Graph graph;
    /** What each needs again once it has returned, widest first. */
    private final Map<Value, List<Value>> saved = new LinkedHashMap<>();

    /** The graph's values must be numbered. */
    SelfCalls(Graph graph) {
        this.graph = graph;
        graph.instructions().filter(this::contains).forEach(call -> saved.put(call, List.of()));
        List<Block> blocks = graph.blocks();
        Map<Block, Set<Value>> liveAtStart = new HashMap<>();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int id = blocks.size() - 1; id >= 0; id--) {
                Set<Value> live = walkBack(blocks.get(id), liveAtStart);
                changed |= !live.equals(liveAtStart.put(blocks.get(id), live));
            }
        }
    }

    private Set<Value> walkBack(Block block, Map<Block, Set<Value>> liveAtStart) {
        Set<Value> live = new HashSet<>();
        for (Edge edge : block.exit().edges()) {
            live.addAll(liveAtStart.getOrDefault(edge.target(), Set.of()));
            live.addAll(edge.arguments());
        }
        if (block.exit().hasOperand()) live.add(block.exit().operand());
        for (int index = block.instructions().size() - 1; index >= 0; index--) {
            Value value = block.instructions().get(index);
            live.remove(value);
            if (contains(value)) saved.put(value, toSave(live));
            live.addAll(value.inputs());
        }
        block.parameters().forEach(live::remove);
        return live;
    }

    private List<Value> toSave(Set<Value> live) {
        return live.stream()
                .filter(value -> !value.isConstant() && !isSameAtEveryDepth(value))
                .sorted(Comparator.comparingInt((Value value) -> -bytesOf(value))
                        .thenComparingInt(Value::id))
                .toList();
    }

    private boolean isSameAtEveryDepth(Value value) {
        int index = graph.entry().parameters().indexOf(value);
        return index >= 0 && saved.keySet().stream().allMatch(call -> call.input(index) == value);
    }

    static int bytesOf(Value value) {
        return value.kind() == Kind.LONG || value.kind() == Kind.DOUBLE ? Long.BYTES : Integer.BYTES;
    }

    boolean contains(Value value) {
        return value.op() == Op.CALL && value.method() == graph.method();
    }

    Set<Value> all() {
        return saved.keySet();
    }

    List<Value> savedBy(Value call) {
        return Objects.requireNonNull(saved.get(call));
    }
}
