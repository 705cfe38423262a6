package io.warpfuse.compiler.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a graph minimal SSA, so that its builders may give blocks every parameter that they might need. */
public final class Parameters {
    private Parameters() {}

    /** Replaces each parameter that always gets the same value. Returns whether there was one. */
    public static boolean removeRedundant(Graph graph) {
        List<Block> blocks = graph.blocks();
        List<List<Graph.Incoming>> incoming = Graph.incoming(blocks);
        boolean any = false;
        for (boolean changed = true; changed; any |= changed) {
            changed = false;
            for (Block block : blocks.subList(1, blocks.size())) {
                for (int i = 0; i < block.parameters().size(); i++) {
                    Value parameter = block.parameters().get(i);
                    Value sole = parameter.isReplaced() ? null : soleArgument(parameter, i, incoming.get(block.id()));
                    if (sole != null) parameter.replaceWith(sole);
                    changed |= sole != null;
                }
            }
        }
        if (any) retain(blocks, incoming, parameter -> !parameter.isReplaced());
        return any;
    }

    /** Removes the parameters and instructions on which no effect or exit depends. Returns whether there were any. */
    public static boolean removeUnused(Graph graph) {
        List<Block> blocks = graph.blocks();
        List<List<Graph.Incoming>> incoming = Graph.incoming(blocks);
        Set<Value> used = new HashSet<>();
        Deque<Value> work = new ArrayDeque<>();
        Consumer<Value> use = value -> {
            if (!value.isConstant() && used.add(value)) work.add(value);
        };
        Map<Value, Block> owners = new HashMap<>();
        for (Block block : blocks) {
            block.parameters().forEach(parameter -> owners.put(parameter, block));
            for (Value instruction : block.instructions()) {
                if (instruction.op().hasEffect()) use.accept(instruction);
            }
            if (block.exit().hasOperand()) use.accept(block.exit().operand());
        }
        while (!work.isEmpty()) {
            Value value = work.remove();
            value.inputs().forEach(use);
            Block owner = owners.get(value);
            if (owner != null) {
                int index = owner.parameters().indexOf(value);
                incoming.get(owner.id()).forEach(edge -> use.accept(edge.edge().argument(index)));
            }
        }
        boolean changed = retain(blocks, incoming, used::contains);
        for (Block block : blocks) changed |= block.instructions().removeIf(value -> !used.contains(value));
        return changed;
    }

    private static @Nullable Value soleArgument(Value parameter, int index, List<Graph.Incoming> incoming) {
        Value sole = null;
        for (Graph.Incoming edge : incoming) {
            Value argument = edge.edge().argument(index);
            if (argument == parameter) continue;
            if (sole != null && !sole.isSameAs(argument)) return null;
            sole = argument;
        }
        return sole;
    }

    private static boolean retain(List<Block> blocks, List<List<Graph.Incoming>> incoming, Predicate<Value> keep) {
        boolean changed = false;
        for (Block block : blocks.subList(1, blocks.size())) {
            List<Value> parameters = block.parameters();
            if (parameters.isEmpty() || parameters.stream().allMatch(keep)) continue;
            int[] kept = IntStream.range(0, parameters.size())
                    .filter(i -> keep.test(parameters.get(i)))
                    .toArray();
            for (Graph.Incoming edge : incoming.get(block.id())) {
                List<Value> arguments = new ArrayList<>();
                for (int index : kept) arguments.add(edge.edge().argument(index));
                edge.edge().redirect(block, arguments);
            }
            parameters.removeIf(keep.negate());
            changed = true;
        }
        return changed;
    }
}
