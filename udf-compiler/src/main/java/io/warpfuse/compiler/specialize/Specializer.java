package io.warpfuse.compiler.specialize;

import io.warpfuse.compiler.abi.Limits;
import io.warpfuse.compiler.bytecode.Addition;
import io.warpfuse.compiler.interpret.profile.Contexts;
import io.warpfuse.compiler.interpret.profile.Profile;
import io.warpfuse.compiler.intrinsic.Substitutions;
import io.warpfuse.compiler.intrinsic.TableHashes;
import io.warpfuse.compiler.intrinsic.journal.FieldCounters;
import io.warpfuse.compiler.ir.Assumptions;
import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Deadline;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Expansion;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Homes;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Stage;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.ir.Verifier;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.model.Kind;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a closed program out of all the code that a function could reach: what its profile saw, and such cold blocks
 * as come cheaply. Everything else bails out.
 */
public final class Specializer {
    /** Below this many methods a program links quickly anyway, so it may take in more to avoid being rebuilt. */
    private static final int FEW_METHODS = 60;

    private static final int SMALL_METHOD = 40;
    private static final int TINY_METHOD = 8;

    /** How many calls deep cold code may go into methods that never ran. */
    private static final int COLD_DEPTH = 3;

    private record Wanted(JvmMethod method, int coldDepth) {}

    private final Profile profile;
    private final boolean generous;
    /** Whether it is large or slow enough to gain by leaving out the accesses that rows have not needed. */
    private final boolean speculates;

    private final Versions versions = new Versions();
    private final Assumptions assumptions = new Assumptions();

    private Specializer(Profile profile) {
        this.profile = profile;
        this.generous = profile.methodCount() < FEW_METHODS;
        this.speculates = !generous || profile.costs().isHeavy();
    }

    public static Program specialize(JvmMethod root, Profile profile) {
        return specialize(root, profile, new Deadline(Limits.COMPILE_TIME));
    }

    public static Program specialize(JvmMethod root, Profile profile, Deadline deadline) {
        return new Specializer(profile).programOf(profile.startOf(root), deadline);
    }

    private Program programOf(JvmMethod root, Deadline deadline) {
        Map<JvmMethod, Graph> graphs = new HashMap<>();
        Queue<Wanted> wanted = new ArrayDeque<>(List.of(new Wanted(root, 0)));
        for (Wanted next = wanted.poll(); next != null; next = wanted.poll()) {
            if (graphs.containsKey(next.method())) continue;
            deadline.check();
            Graph graph = cut(next);
            graphs.put(next.method(), graph);
            int depth = next.coldDepth();
            graph.instructions().filter(value -> value.op() == Op.CALL).forEach(call -> {
                boolean hasRun = profile.hasRun(versions.behind(call.method()).method());
                wanted.add(new Wanted(call.method(), hasRun ? 0 : depth + 1));
            });
        }
        Program program = new Program(root, graphs, assumptions, deadline, profile.costs());
        assert Verifier.verify(program, Stage.SPECIALIZED, "specialization");
        return program;
    }

    private Graph cut(Wanted wanted) {
        Versions.Version version = versions.behind(wanted.method());
        Graph graph = new Graph(
                wanted.method(), Substitutions.graphOf(version.method()).copy().entry());
        Profile.Method seen = profile.of(version.method());
        Map<Block, Integer> kept = new HashMap<>();
        for (Block block : graph.blocks()) {
            boolean reached = seen.reached(block.id());
            boolean keep = block.instructions().stream().allMatch(value -> isReady(value, reached))
                    && (reached || isCheap(block, wanted));
            if (speculates) expectHomes(block, seen);
            if (keep) kept.put(block, block.id());
            else block.replaceBody(Dispatch.cold());
        }
        for (Block block : graph.blocks()) {
            Integer id = kept.get(block);
            if (id == null) continue;
            resolveStatics(block);
            resolveJournal(block);
            resolveHashes(block);
            resolveCall(block, graph, () -> seen.site(id), version.context());
        }
        ReplayGuards.resolve(version.method(), graph, profile);
        assumptions.include(version.method(), graph);
        return graph;
    }

    private void expectHomes(Block block, Profile.Method seen) {
        for (int index = 0; index < block.instructions().size(); index++) {
            Value value = block.instructions().get(index);
            int homes = Homes.concern(value.op()) ? profile.homesOf(seen.accessAt(block, index)) : 0;
            if (homes != 0) value.expect(homes);
        }
    }

    /** A profile from another JVM has reached blocks whose classes nothing has initialized in this one. */
    private static boolean isReady(Value value, boolean reached) {
        JvmClass needed = mustBeInitialized(value);
        return needed == null || (reached ? needed.initializeIfHarmless() : needed.isInitialized());
    }

    private static @Nullable JvmClass mustBeInitialized(Value value) {
        return switch (value.op()) {
            case REQUIRE_INITIALIZED -> value.type();
            case GET_STATIC -> value.field().owner();
            default -> null;
        };
    }

    private boolean isCheap(Block block, Wanted wanted) {
        return block.exit().type() != Exit.Type.THROW
                && block.instructions().stream().allMatch(value -> isCheap(value, wanted));
    }

    private boolean isCheap(Value value, Wanted wanted) {
        boolean welcome = wanted.method().owner().isOwn()
                || (generous
                        && (wanted.coldDepth() > 0 || !wanted.method().owner().isPlatform()));
        return switch (value.op()) {
            case CALL_VIRTUAL, CALL_REMEMBERED, CALL_REFLECTED, SHOW_NAN, JOURNAL, HELD_LOCKS, LOCAL_HASH -> false;
            case GET_STATIC -> welcome || value.kind() != Kind.REFERENCE;
            case CALL -> {
                JvmMethod callee = value.method();
                if (profile.hasRun(callee)) yield welcome || sizeOf(callee) <= TINY_METHOD;
                yield welcome
                        && wanted.coldDepth() < COLD_DEPTH
                        && !makesException(callee)
                        && sizeOf(callee) <= SMALL_METHOD;
            }
            default -> true;
        };
    }

    private static boolean makesException(JvmMethod method) {
        return method.descriptor().endsWith(")Ljava/lang/Throwable;")
                || method.owner().isSubtypeOf(JvmClass.of(Throwable.class));
    }

    private static int sizeOf(JvmMethod method) {
        return Substitutions.graphOf(method).size();
    }

    private void resolveStatics(Block block) {
        for (Value value : block.instructions()) {
            JvmClass needed = mustBeInitialized(value);
            if (needed != null) assumptions.requireInitialized(needed);
            if (value.op() == Op.GET_STATIC && value.field().isFinal()) {
                value.replaceWith(assumptions.read(value.field(), null));
            }
        }
        block.instructions().removeIf(value -> value.isReplaced() || value.op() == Op.REQUIRE_INITIALIZED);
    }

    /** Keys only served the interpreter, and without a journal nothing has a stand-in. */
    private void resolveJournal(Block block) {
        block.instructions().replaceAll(value -> {
            if (value.op() != Op.STAND_IN) return value;
            Value none = Value.object(null);
            boolean mayHaveOne = profile.keepsJournal();
            if (value.input(1).isConstant() && value.input(1).subject() instanceof Addition addition) {
                mayHaveOne = profile.hasRun(FieldCounters.firstUse());
                if (mayHaveOne) addition.accessors().forEach(assumptions::remember);
            }
            value.replaceWith(mayHaveOne ? value.withInputs(List.of(value.input(0), none)) : none);
            return value.current();
        });
        block.instructions().removeIf(Value::isConstant);
        if (!profile.fillsBlanks()) block.instructions().removeIf(value -> value.op() == Op.WATCH_BLANKS);
    }

    private void resolveHashes(Block block) {
        for (Value value : block.instructions()) {
            if (value.op() == Op.HAS_LOCAL_HASHES && !profile.hasRun(TableHashes.firstUse()))
                value.replaceWith(Value.constant(false));
        }
        block.instructions().removeIf(Value::isReplaced);
    }

    /** A call is the last instruction of its block, so expanding it disturbs nothing before it. */
    private void resolveCall(Block block, Graph graph, Supplier<Profile.Site> site, int context) {
        int last = block.instructions().size() - 1;
        if (last < 0) return;
        Value call = block.instructions().get(last);
        switch (call.op()) {
            case CALL_VIRTUAL ->
                Dispatch.virtual(
                        call,
                        targetsOf(versions.behind(graph.method()).method(), call, site.get(), context),
                        Expansion.of(block, last));
            case CALL_REMEMBERED -> {
                assumptions.remember(call.method());
                Dispatch.remembered(call, site.get(), Expansion.of(block, last));
            }
            case CALL_REFLECTED -> {
                site.get().accesses().forEach(access -> access.addTo(assumptions));
                Dispatch.reflected(call, site.get(), Expansion.of(block, last));
            }
            case CALL -> {
                JvmMethod target = versions.of(call.method(), Contexts.ofDirectCall(call, graph, context));
                if (target == call.method()) return;
                call.replaceWith(Dispatch.directCall(call, target));
                block.instructions().set(last, call.current());
            }
            default -> {}
        }
    }

    private Map<JvmClass, JvmMethod> targetsOf(JvmMethod caller, Value call, Profile.Site site, int context) {
        Map<JvmClass, JvmMethod> targets = new LinkedHashMap<>();
        site.routes().forEach((route, inner) -> {
            if (route.context() == context) {
                TableHashes.replaced(caller, route.receiver(), call.method()).forEach(assumptions::remember);
                targets.put(
                        route.receiver(),
                        versions.of(TableHashes.select(caller, route.receiver(), call.method()), inner));
            }
        });
        return targets;
    }
}
