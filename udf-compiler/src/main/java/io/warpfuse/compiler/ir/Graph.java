package io.warpfuse.compiler.ir;

import io.warpfuse.compiler.model.JvmMethod;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A method's control flow: the blocks that can be reached from its entry. No edge leads back to the entry. */
public final class Graph {
    private record Visit(Block block, ListIterator<Edge> edges) {
        static Visit of(Block block) {
            List<Edge> edges = block.hasExit() ? block.exit().edges() : List.of();
            return new Visit(block, edges.listIterator(edges.size()));
        }
    }

    /** An edge and the block that it leaves. */
    public record Incoming(Block source, Edge edge) {}

    private final JvmMethod method;
    private final Block entry;

    public Graph(JvmMethod method, Block entry) {
        this.method = method;
        this.entry = entry;
    }

    public JvmMethod method() {
        return method;
    }

    public Block entry() {
        return entry;
    }

    /** The blocks in reverse postorder, which also becomes their ids. */
    public List<Block> blocks() {
        List<Block> order = new ArrayList<>();
        Set<Block> seen = new HashSet<>(Set.of(entry));
        Deque<Visit> path = new ArrayDeque<>(List.of(Visit.of(entry)));
        while (!path.isEmpty()) {
            Visit visit = path.getFirst();
            if (!visit.edges().hasPrevious()) {
                order.add(path.removeFirst().block());
                continue;
            }
            Block next = visit.edges().previous().target();
            if (seen.add(next)) path.addFirst(Visit.of(next));
        }
        Collections.reverse(order);
        for (int i = 0; i < order.size(); i++) order.get(i).setId(i);
        return order;
    }

    public Stream<Value> instructions() {
        return blocks().stream().flatMap(block -> block.instructions().stream());
    }

    /** The edges into each of {@code blocks}, by its id. */
    public static List<List<Incoming>> incoming(List<Block> blocks) {
        List<List<Incoming>> incoming = new ArrayList<>();
        blocks.forEach(unused -> incoming.add(new ArrayList<>(2)));
        for (Block block : blocks) {
            for (Edge edge : block.exit().edges())
                incoming.get(edge.target().id()).add(new Incoming(block, edge));
        }
        return incoming;
    }

    /** Visits every use of a value. */
    public void forEachUse(Consumer<Value> visitor) {
        for (Block block : blocks()) {
            block.instructions().forEach(instruction -> instruction.inputs().forEach(visitor));
            if (block.exit().hasOperand()) visitor.accept(block.exit().operand());
            block.exit().edges().forEach(edge -> edge.arguments().forEach(visitor));
        }
    }

    /** Gives the values ids from zero, and returns how many there are. */
    public int number() {
        int count = 0;
        for (Block block : blocks()) {
            for (Value parameter : block.parameters()) parameter.setId(count++);
            for (Value instruction : block.instructions()) instruction.setId(count++);
        }
        return count;
    }

    /** A measure of how much code this becomes. */
    public int size() {
        return blocks().stream()
                .mapToInt(block ->
                        block.instructions().size() + block.exit().edges().size() / 2)
                .sum();
    }

    /** A copy whose blocks and values have the ids of their originals. */
    public Graph copy() {
        List<Block> blocks = blocks();
        Map<Block, Block> newBlocks = new HashMap<>();
        Map<Value, Value> newValues = new HashMap<>();
        UnaryOperator<Value> values =
                value -> value.isConstant() ? value : Objects.requireNonNull(newValues.get(value));
        UnaryOperator<Block> targets = block -> Objects.requireNonNull(newBlocks.get(block));
        for (Block block : blocks) {
            Block copy = new Block();
            copy.setId(block.id());
            newBlocks.put(block, copy);
            block.parameters().forEach(parameter -> newValues.put(parameter, copy.addParameter(parameter.kind())));
            for (Value instruction : block.instructions()) {
                List<Value> inputs = instruction.inputs().stream().map(values).toList();
                newValues.put(instruction, copy.add(instruction.withInputs(inputs)));
            }
        }
        newValues.forEach((original, copy) -> copy.setId(original.id()));
        blocks.forEach(block -> targets.apply(block).end(block.exit().map(values, targets)));
        return new Graph(method, targets.apply(entry));
    }

    @Override
    public String toString() {
        return Printer.print(List.of(this));
    }
}
