package io.warpfuse.compiler.pass;

import io.warpfuse.compiler.intrinsic.RememberedCalls;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Stage;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.ir.Verifier;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.model.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The passes and their order. The C++ compiler does the usual scalar work; what it cannot do is remove objects and
 * class tests, so these passes aim at that, and at keeping the source small.
 */
public final class Optimizer {
    /** No larger than the call that it replaces. */
    private static final int TINY = 10;

    /** Copying one that calls nothing adds little, and its checks often fold. */
    private static final int TINY_LEAF = 24;

    /** Worth copying if that may remove an object. */
    private static final int MODEST = 60;

    /** Past this a function's compile time grows too fast for more to be put into it. */
    private static final int FULL = 1200;

    /** By how much inlining for objects may grow any program, and beyond that by which share of its size. */
    private static final int FREE_GROWTH = 1500;

    private static final int GROWTH_DIVISOR = 4;
    private static final int MOST_ROUNDS = 12;

    private final Program program;
    private final List<Pass> simplifications;

    private Optimizer(Program program) {
        this.program = program;
        simplifications = List.of(
                new FoldConstants(program.assumptions()),
                new SimplifyFlow(),
                new RemoveRepeats(),
                new RemoveReloads(new Stores(program)),
                new RemoveUnused(),
                new ScalarReplace(),
                new SplitMerges());
    }

    public static void optimize(Program program) {
        Optimizer optimizer = new Optimizer(program);
        simplify(program);
        removeDeadCatches(program);
        optimizer.inlineTinyMethods();
        // With constructors inlined, far fewer methods seem to store into others' objects.
        optimizer = new Optimizer(program);
        optimizer.inlineAroundObjects();
        optimizer.inlineSoleCalls();
        removeDeadCatches(program);
        simplify(program);
    }

    public static void simplify(Program program) {
        program.graphs().forEach(new Optimizer(program)::simplify);
    }

    private void simplify(Graph graph) {
        boolean changed = true;
        for (int round = 0; changed && round < MOST_ROUNDS; round++) {
            changed = false;
            program.deadline().check();
            for (Pass pass : simplifications) changed |= run(pass, graph);
        }
        run(new RemoveUnused(), graph);
    }

    private static boolean run(Pass pass, Graph graph) {
        boolean changed = pass.run(graph);
        assert !changed
                || Verifier.verify(graph, Stage.SPECIALIZED, pass.getClass().getSimpleName());
        return changed;
    }

    private static void removeDeadCatches(Program program) {
        RemoveDeadCatches.run(program);
        assert Verifier.verify(program, Stage.SPECIALIZED, "RemoveDeadCatches");
    }

    private void inlineTinyMethods() {
        for (Graph graph : program.graphs()) {
            simplify(graph);
            if (run(new Inline(program, (call, callee) -> isTiny(callee)), graph)) simplify(graph);
        }
    }

    private boolean isTiny(Graph callee) {
        int size = callee.size();
        return size <= TINY || (size <= TINY_LEAF && callee.instructions().noneMatch(value -> value.op() == Op.CALL));
    }

    /** Callers first: a shared method's chain of class tests shrinks to one once it is in a caller that knows. */
    private void inlineAroundObjects() {
        Set<Graph> recursive = program.recursive();
        List<Graph> callersFirst = new ArrayList<>(program.graphs());
        Collections.reverse(callersFirst);
        // Such an array cannot be removed, so it is better freed.
        Set<JvmMethod> makingArrays =
                collected(value -> value.op() == Op.NEW_ARRAY && !value.input(0).isConstant());
        int allowance = FREE_GROWTH + program.size() / GROWTH_DIVISOR;
        for (Graph graph : callersFirst) {
            int before = graph.size();
            for (int round = 0; round < MOST_ROUNDS && graph.size() < Math.min(FULL, before + allowance); round++) {
                boolean first = round < 3;
                Inline inline = new Inline(
                        program,
                        (call, callee) -> callee.size() <= MODEST
                                && (first || !recursive.contains(callee))
                                && !freesAtItsEnd(call, makingArrays)
                                && concernsNewObject(call, callee));
                if (!run(inline, graph)) break;
                simplify(graph);
            }
            allowance -= Math.max(0, graph.size() - before);
        }
    }

    /** The methods that make such an allocation, if rows give memory back. */
    private Set<JvmMethod> collected(Predicate<Value> allocation) {
        return program.costs().needsCollector() ? program.reaching(allocation) : Set.of();
    }

    /** Where a call that gives a number ends, all that it allocated can be freed. */
    private static boolean freesAtItsEnd(Value call, Set<JvmMethod> allocating) {
        return call.kind() != Kind.VOID && call.kind() != Kind.REFERENCE && allocating.contains(call.method());
    }

    private static boolean concernsNewObject(Value call, Graph callee) {
        if (call.method() == RememberedCalls.TEXT_EQUALITY) return false;
        return call.inputs().stream().anyMatch(Optimizer::mayVanish)
                || callee.blocks().stream()
                        .map(block -> block.exit())
                        .anyMatch(exit ->
                                exit.type() == Exit.Type.RETURN && exit.hasOperand() && mayVanish(exit.operand()));
    }

    /** Text is handed to too many large methods to be kept out of the heap. */
    private static boolean mayVanish(Value value) {
        return value.op() == Op.BOX
                || (value.op() == Op.NEW
                        && !value.type().name().startsWith("java/lang/String")
                        && !value.type().isSubtypeOf(JvmClass.of(Throwable.class)));
    }

    /** In a small program every call goes, so that numeric code is one function with no heap. */
    private void inlineSoleCalls() {
        Set<Graph> recursive = program.recursive();
        Map<Graph, Integer> calls = new HashMap<>();
        Map<Graph, Long> flatSizes = new HashMap<>();
        for (Graph graph : program.graphs()) {
            long flat = graph.size();
            for (Graph callee : program.callees(graph)) {
                calls.merge(callee, 1, Integer::sum);
                flat = Math.min(FULL, flat + flatSizes.getOrDefault(callee, (long) FULL));
            }
            flatSizes.put(graph, flat);
        }
        Set<JvmMethod> allocating = collected(Value::isAllocation);
        boolean flatten = flatSizes.getOrDefault(program.root(), 0L) < FULL;
        for (Graph graph : program.graphs()) {
            int[] size = {graph.size()};
            Inline inline = new Inline(program, (call, callee) -> {
                if (freesAtItsEnd(call, allocating)) return false;
                boolean sole = calls.getOrDefault(callee, 0) == 1
                        && !(recursive.contains(callee) && recursive.contains(graph) && callee.size() > MODEST);
                boolean take = flatten || (sole && size[0] + callee.size() <= FULL);
                if (take) size[0] += callee.size();
                return take;
            });
            if (run(inline, graph)) simplify(graph);
        }
    }
}
