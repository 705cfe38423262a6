package io.warpfuse.compiler.ir;

import java.util.ArrayList;
import java.util.List;

/** A way into a block, with a value for each of its parameters. */
public final class Edge {
    private Block target;
    private List<Value> arguments;

    public Edge(Block target, List<Value> arguments) {
        this.target = target;
        this.arguments = new ArrayList<>(arguments);
    }

    public static Edge to(Block target, Value... arguments) {
        return new Edge(target, List.of(arguments));
    }

    public Block target() {
        return target;
    }

    int argumentCount() {
        return arguments.size();
    }

    public Value argument(int index) {
        return arguments.get(index).current();
    }

    public List<Value> arguments() {
        return arguments.stream().map(Value::current).toList();
    }

    public void addArgument(Value argument) {
        arguments.add(argument);
    }

    public void redirect(Block newTarget, List<Value> newArguments) {
        target = newTarget;
        arguments = new ArrayList<>(newArguments);
    }

    public Edge copy() {
        return new Edge(target, arguments);
    }

    /** Puts an empty block on this edge, which then leads to it, and returns that block. */
    public Block split() {
        Block between = new Block();
        between.end(Exit.jump(copy()));
        redirect(between, List.of());
        return between;
    }
}
