package io.warpfuse.compiler.pass;

import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Edge;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Where boxes, nulls, constants and finished objects merge, as in {@code x == null ? None : Some(x)}, and are then
 * only inspected: asks each question before the merge, and merges the answers. The objects can then be replaced.
 */
final class SplitMerges implements Pass {
    /** Parameters that pass objects to each other, and all else that flows into them. */
    private record Web(Set<Value> parameters, Set<Value> sources) {}

    @Override
    public boolean run(Graph graph) {
        if (!new Merges(graph).split()) return false;
        graph.blocks().forEach(block -> block.instructions().removeIf(Value::isReplaced));
        return true;
    }

    private static final class Merges {
        private final List<List<Graph.Incoming>> incoming;
        private final Map<Value, Block> homes = new LinkedHashMap<>();
        private final Map<Value, List<Value>> neighbors = new HashMap<>();
        private final Map<Value, List<Value>> inspections = new HashMap<>();
        private final Set<Value> escaping = new HashSet<>();

        Merges(Graph graph) {
            List<Block> blocks = graph.blocks();
            incoming = Graph.incoming(blocks);
            escaping.addAll(graph.entry().parameters());
            for (Block block : blocks) {
                for (Value parameter : block.parameters()) {
                    if (parameter.kind() == Kind.REFERENCE) homes.put(parameter, block);
                }
                noteInstructions(block);
                if (block.exit().hasOperand()) escaping.add(block.exit().operand());
                block.exit().edges().forEach(this::noteEdge);
            }
        }

        private void noteInstructions(Block block) {
            Set<Value> madeHere = new HashSet<>();
            for (Value value : block.instructions()) {
                if (value.op() == Op.NEW) madeHere.add(value);
                for (int i = 0; i < value.inputCount(); i++) {
                    Value input = value.input(i);
                    if (input.kind() != Kind.REFERENCE || input.isConstant()) continue;
                    if (Escapes.inspects(value, i)) listOf(inspections, input).add(value);
                    else if (!Escapes.storesInto(value, i) || !madeHere.contains(input)) escaping.add(input);
                }
            }
        }

        private void noteEdge(Edge edge) {
            for (int i = 0; i < edge.target().parameters().size(); i++) {
                Value parameter = edge.target().parameters().get(i);
                Value argument = edge.argument(i);
                if (parameter.kind() != Kind.REFERENCE) continue;
                listOf(neighbors, parameter).add(argument);
                // A box or a constant never changes, so what else becomes of it does not matter.
                if (!isImmutable(argument)) listOf(neighbors, argument).add(parameter);
            }
        }

        boolean split() {
            Set<Value> seen = new HashSet<>();
            List<Web> webs = new ArrayList<>();
            for (Value parameter : homes.keySet()) {
                if (!seen.contains(parameter)) webs.add(webOf(parameter, seen));
            }
            webs.removeIf(web -> !canSplit(web));
            Map<Edge, Block> bridges = new HashMap<>();
            webs.forEach(web -> split(web, bridges));
            return !webs.isEmpty();
        }

        private Web webOf(Value start, Set<Value> seen) {
            Web web = new Web(new LinkedHashSet<>(), new LinkedHashSet<>());
            List<Value> work = new ArrayList<>(List.of(start));
            while (!work.isEmpty()) {
                Value value = work.remove(work.size() - 1);
                boolean added = (value.op() == Op.PARAMETER ? web.parameters() : web.sources()).add(value);
                if (added) work.addAll(neighbors.getOrDefault(value, List.of()));
            }
            seen.addAll(web.parameters());
            return web;
        }

        private boolean canSplit(Web web) {
            return web.parameters().stream().noneMatch(escaping::contains)
                    && web.parameters().stream().anyMatch(inspections::containsKey)
                    && web.sources().stream().anyMatch(source -> !source.isConstant())
                    && web.sources().stream()
                            .allMatch(source ->
                                    isImmutable(source) || (source.op() == Op.NEW && !escaping.contains(source)));
        }

        private void split(Web web, Map<Edge, Block> bridges) {
            List<Value> open = new ArrayList<>();
            web.parameters().forEach(parameter -> open.addAll(inspections.getOrDefault(parameter, List.of())));
            while (!open.isEmpty()) {
                Value question = open.get(0);
                Map<Value, Value> answers = mergeAnswers(web, question, bridges);
                List<Value> alike = open.stream()
                        .filter(other -> asksTheSame(question, other))
                        .toList();
                alike.forEach(asked -> asked.replaceWith(Objects.requireNonNull(answers.get(inspected(asked)))));
                open.removeAll(alike);
            }
        }

        /** Gives each parameter of the web a twin that holds the answer for its object. */
        private Map<Value, Value> mergeAnswers(Web web, Value question, Map<Edge, Block> bridges) {
            Map<Value, Value> answers = new HashMap<>();
            web.parameters()
                    .forEach(parameter ->
                            answers.put(parameter, homeOf(parameter).addParameter(question.kind())));
            for (Value parameter : web.parameters()) {
                int index = homeOf(parameter).parameters().indexOf(parameter);
                for (Graph.Incoming original : incoming.get(homeOf(parameter).id())) {
                    Block bridge = bridges.computeIfAbsent(original.edge(), Edge::split);
                    Edge edge = bridge.exit().edge(0);
                    Value source = edge.argument(index);
                    Value known = answers.get(source);
                    edge.addArgument(known != null ? known : ask(question, source, bridge));
                }
            }
            return answers;
        }

        /** A question that this source would never have been asked gets zero. */
        private static Value ask(Value question, Value source, Block block) {
            JvmClass exact = source.exactClass();
            if (question.op() == Op.SAME) return block.addSame(source, constantOf(question));
            boolean meaningless = exact == null
                    || (question.op() == Op.GET_FIELD
                            && !exact.isSubtypeOf(question.field().owner()));
            return meaningless ? Value.zero(question.kind()) : block.add(question.withInputs(List.of(source)));
        }

        private static boolean asksTheSame(Value first, Value second) {
            return first.op() == second.op()
                    && first.subject() == second.subject()
                    && (first.op() != Op.SAME || constantOf(first).isSameAs(constantOf(second)));
        }

        private static Value inspected(Value question) {
            return question.input(question.input(0).isConstant() ? 1 : 0);
        }

        private static Value constantOf(Value comparison) {
            return comparison.input(comparison.input(0).isConstant() ? 0 : 1);
        }

        private static boolean isImmutable(Value value) {
            return value.isConstant() || value.op() == Op.BOX;
        }

        private Block homeOf(Value parameter) {
            return Objects.requireNonNull(homes.get(parameter));
        }

        private static List<Value> listOf(Map<Value, List<Value>> map, Value key) {
            return map.computeIfAbsent(key, unused -> new ArrayList<>());
        }
    }
}
