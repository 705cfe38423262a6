package io.warpfuse.compiler.pass;

import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.JvmMethod;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The fields that each method may store into, itself or through its callees, of objects that it did not make. */
final class Stores {
    private final Map<JvmMethod, Set<JvmField>> fields = new HashMap<>();

    /** No pass adds to what a method stores, so this stays true of the program. */
    Stores(Program program) {
        List<Graph> graphs = program.graphs();
        Map<Graph, List<Graph>> callees = new HashMap<>();
        for (Graph graph : graphs) {
            callees.put(graph, program.callees(graph));
            fields.put(
                    graph.method(),
                    graph.instructions()
                            .filter(value -> Escapes.storesInto(value, 0)
                                    && !value.input(0).isAllocation())
                            .map(Value::field)
                            .collect(Collectors.toCollection(HashSet::new)));
        }
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Graph graph : graphs) {
                for (Graph callee : callees.getOrDefault(graph, List.of())) {
                    grew |= of(graph.method()).addAll(of(callee.method()));
                }
            }
        }
    }

    Set<JvmField> of(JvmMethod method) {
        return Objects.requireNonNull(fields.get(method));
    }
}
