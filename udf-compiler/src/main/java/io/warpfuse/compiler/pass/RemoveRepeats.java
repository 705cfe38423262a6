package io.warpfuse.compiler.pass;

import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Dominators;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reuses a pure value that a dominating block has computed, and the outcome of a test that led here. */
final class RemoveRepeats implements Pass {
    /** An object compared by identity. */
    private record Identity(@Nullable Object object) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Identity identity && identity.object == object;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(object);
        }
    }

    private record Constant(Kind kind, long bits, Identity object) {}

    private record Expression(Op op, @Nullable Object subject, List<Object> inputs) {}

    private record Available(Block from, Value value) {}

    /** In the blocks that {@code from} dominates, the condition is known to be zero or not. */
    private record Fact(Block from, Value condition, boolean holds) {}

    @Override
    public boolean run(Graph graph) {
        return new Walk(graph).run();
    }

    private static final class Walk {
        private final Graph graph;
        private final List<Block> blocks;
        private final List<List<Graph.Incoming>> incoming;
        private final Dominators dominators;
        private final Map<Expression, List<Available>> available = new HashMap<>();

        /** By condition, and by the object that a class test is about. */
        private final Map<Value, List<Fact>> facts = new HashMap<>();

        Walk(Graph graph) {
            this.graph = graph;
            blocks = graph.blocks();
            incoming = Graph.incoming(blocks);
            dominators = new Dominators(incoming);
        }

        boolean run() {
            boolean changed = false;
            for (Block block : blocks) {
                for (Value value : block.instructions()) {
                    if (value.op().isPure()) simplify(value, block);
                }
                changed |= block.instructions().removeIf(Value::isReplaced);
                if (block.exit().type() == Exit.Type.BRANCH) changed |= branch(block);
            }
            return changed;
        }

        private void simplify(Value value, Block block) {
            Value implied = implied(value, block);
            if (implied != null) {
                value.replaceWith(implied);
                return;
            }
            List<Object> inputs = value.inputs().stream()
                    .map(input -> input.isConstant()
                            ? new Constant(input.kind(), input.bits(), new Identity(input.subject()))
                            : (Object) input)
                    .toList();
            List<Available> same = available.computeIfAbsent(
                    new Expression(value.op(), value.subject(), inputs), unused -> new ArrayList<>());
            for (Available earlier : same) {
                if (dominators.dominates(earlier.from(), block)) {
                    Fact fact = factAbout(earlier.value(), block);
                    value.replaceWith(fact != null && isTest(value) ? Value.constant(fact.holds()) : earlier.value());
                    return;
                }
            }
            same.add(new Available(block, value));
        }

        /** What a class test that passed says about other tests of the same object. */
        private @Nullable Value implied(Value value, Block block) {
            if (!isTest(value)) return null;
            Value object = value.input(0);
            boolean nullTest = value.op() == Op.SAME && value.input(1).isNull();
            if (nullTest
                    && !graph.method().isStatic()
                    && object == graph.entry().parameters().get(0)) {
                return Value.constant(false);
            }
            for (Fact fact : facts.getOrDefault(object, List.of())) {
                if (!dominators.dominates(fact.from(), block)) continue;
                Value test = fact.condition();
                if (nullTest) return Value.constant(false);
                if (value.op() == Op.INSTANCE_OF && test.type().isSubtypeOf(value.type())) return Value.constant(true);
                if (value.op() != Op.SAME
                        && (test.op() == Op.HAS_CLASS || test.type().isLeaf())) {
                    return Value.constant(test.type() == value.type());
                }
            }
            return null;
        }

        private boolean branch(Block block) {
            Exit exit = block.exit();
            Value condition = exit.operand();
            Fact known = factAbout(condition, block);
            if (known != null) {
                block.end(Exit.jump(exit.edge(known.holds() ? 0 : 1)));
                return true;
            }
            for (int side = 0; side < 2; side++) {
                Block target = exit.edge(side).target();
                if (incoming.get(target.id()).size() > 1) continue;
                Fact fact = new Fact(target, condition, side == 0);
                note(condition, fact);
                boolean classTest = condition.op() == Op.HAS_CLASS || condition.op() == Op.INSTANCE_OF;
                if (classTest && fact.holds()) note(condition.input(0), fact);
            }
            return false;
        }

        private void note(Value about, Fact fact) {
            facts.computeIfAbsent(about, unused -> new ArrayList<>()).add(fact);
        }

        private @Nullable Fact factAbout(Value condition, Block block) {
            for (Fact fact : facts.getOrDefault(condition, List.of())) {
                if (dominators.dominates(fact.from(), block)) return fact;
            }
            return null;
        }

        private static boolean isTest(Value value) {
            return value.op() == Op.SAME || value.op() == Op.HAS_CLASS || value.op() == Op.INSTANCE_OF;
        }
    }
}
