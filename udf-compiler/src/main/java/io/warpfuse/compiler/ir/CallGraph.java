package io.warpfuse.compiler.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Who calls whom in a program, as it was when this was made. Tarjan's algorithm finds the cycles in one walk. */
public final class CallGraph {
    private static final class Node {
        final Graph graph;
        final int number;
        final List<Graph> callees;
        final List<Graph> callers = new ArrayList<>();
        final Iterator<Graph> unvisited;

        /** The least number that it reaches among the nodes that are in no component yet. */
        int lowest;

        boolean inComponent;

        Node(Graph graph, int number, List<Graph> callees) {
            this.graph = graph;
            this.number = number;
            this.callees = callees;
            unvisited = callees.iterator();
            lowest = number;
        }
    }

    private final Map<Graph, Node> nodes = new HashMap<>();
    private final List<Graph> postorder = new ArrayList<>();
    private final List<List<Graph>> components = new ArrayList<>();

    CallGraph(Graph root, Function<Graph, List<Graph>> calls) {
        Deque<Node> path = new ArrayDeque<>(List.of(add(root, calls)));
        Deque<Node> unassigned = new ArrayDeque<>(path);
        while (!path.isEmpty()) {
            Node caller = path.getFirst();
            if (!caller.unvisited.hasNext()) {
                postorder.add(path.removeFirst().graph);
                if (caller.lowest == caller.number) components.add(takeComponent(caller, unassigned));
                else path.getFirst().lowest = Math.min(path.getFirst().lowest, caller.lowest);
                continue;
            }
            Graph next = caller.unvisited.next();
            Node callee = nodes.get(next);
            if (callee == null) {
                callee = add(next, calls);
                path.addFirst(callee);
                unassigned.addFirst(callee);
            } else if (!callee.inComponent) {
                caller.lowest = Math.min(caller.lowest, callee.number);
            }
            callee.callers.add(caller.graph);
        }
    }

    /** Callees before their callers, except in a cycle. The order is repeatable. */
    public List<Graph> postorder() {
        return postorder;
    }

    /** The largest groups whose members all reach each other, callees first. A graph in no cycle is a group alone. */
    public List<List<Graph>> components() {
        return components;
    }

    /** The components whose members can call themselves. */
    Stream<List<Graph>> cycles() {
        return components.stream()
                .filter(members -> members.size() > 1 || callees(members.get(0)).contains(members.get(0)));
    }

    /** Each once. */
    public List<Graph> callees(Graph caller) {
        return Objects.requireNonNull(nodes.get(caller)).callees;
    }

    /** Each once. */
    public List<Graph> callers(Graph callee) {
        return Objects.requireNonNull(nodes.get(callee)).callers;
    }

    private Node add(Graph graph, Function<Graph, List<Graph>> calls) {
        Node node = new Node(
                graph, nodes.size(), calls.apply(graph).stream().distinct().toList());
        nodes.put(graph, node);
        return node;
    }

    private static List<Graph> takeComponent(Node first, Deque<Node> unassigned) {
        List<Graph> component = new ArrayList<>();
        while (!first.inComponent) {
            Node member = unassigned.removeFirst();
            member.inComponent = true;
            component.add(member.graph);
        }
        return component;
    }
}
