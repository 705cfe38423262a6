package io.warpfuse.compiler.ir;

import io.warpfuse.compiler.abi.RowCosts;
import io.warpfuse.compiler.model.JvmMethod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A closed set of graphs: every call is direct and its target is here. */
public final class Program {
    private final JvmMethod root;
    private final Map<JvmMethod, Graph> graphs;
    private final Assumptions assumptions;
    private final Deadline deadline;
    private final RowCosts costs;

    public Program(
            JvmMethod root, Map<JvmMethod, Graph> graphs, Assumptions assumptions, Deadline deadline, RowCosts costs) {
        this.costs = costs;
        this.assumptions = assumptions;
        this.deadline = deadline;
        this.root = root;
        this.graphs = new HashMap<>(graphs);
    }

    public Assumptions assumptions() {
        return assumptions;
    }

    public Deadline deadline() {
        return deadline;
    }

    public RowCosts costs() {
        return costs;
    }

    public Graph root() {
        return graphOf(root);
    }

    boolean has(JvmMethod method) {
        return graphs.containsKey(method);
    }

    public Graph graphOf(JvmMethod method) {
        return Objects.requireNonNull(graphs.get(method));
    }

    /** The graphs that the root can reach, callees before their callers except in a cycle. The order is repeatable. */
    public List<Graph> graphs() {
        return callGraph().postorder();
    }

    public CallGraph callGraph() {
        return new CallGraph(root(), this::callees);
    }

    /** A graph for each call, so one may appear several times. */
    public List<Graph> callees(Graph caller) {
        return caller.instructions()
                .filter(value -> value.op() == Op.CALL)
                .map(call -> graphOf(call.method()))
                .toList();
    }

    /** The methods that have such an instruction, or call one that has. */
    public Set<JvmMethod> reaching(Predicate<Value> test) {
        CallGraph calls = callGraph();
        List<Graph> open = new ArrayList<>(calls.postorder());
        open.removeIf(graph -> graph.instructions().noneMatch(test));
        Set<JvmMethod> found = new HashSet<>();
        while (!open.isEmpty()) {
            Graph next = open.remove(open.size() - 1);
            if (found.add(next.method())) open.addAll(calls.callers(next));
        }
        return found;
    }

    /** The graphs that can call themselves, directly or not. */
    public Set<Graph> recursive() {
        return callGraph().cycles().flatMap(List::stream).collect(Collectors.toSet());
    }

    /** Those that call themselves, and are in no cycle with any other. */
    public Set<Graph> selfRecursive() {
        return callGraph()
                .cycles()
                .filter(members -> members.size() == 1)
                .flatMap(List::stream)
                .collect(Collectors.toSet());
    }

    /** The C++ that it has in place of JVM code, if any. */
    public Optional<DeviceCode> deviceCode() {
        return root().instructions()
                .filter(value -> value.op() == Op.HAND_WRITTEN)
                .map(value -> (DeviceCode) Objects.requireNonNull(value.subject()))
                .findFirst();
    }

    public int size() {
        return graphs().stream().mapToInt(Graph::size).sum();
    }

    @Override
    public String toString() {
        return Printer.print(graphs());
    }
}
