package io.warpfuse.compiler.specialize;

import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.interpret.Profile;
import io.warpfuse.compiler.intrinsic.Substitutions;
import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Expansion;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.model.Kind;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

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

    private Specializer(Profile profile) {
        this.profile = profile;
        this.generous = profile.methodCount() < FEW_METHODS;
    }

    public static Program specialize(JvmMethod root, Profile profile) {
        Specializer specializer = new Specializer(profile);
        Map<JvmMethod, Graph> graphs = new HashMap<>();
        Queue<Wanted> wanted = new ArrayDeque<>(List.of(new Wanted(root, 0)));
        for (Wanted next = wanted.poll(); next != null; next = wanted.poll()) {
            if (graphs.containsKey(next.method())) continue;
            Graph graph = specializer.cut(next);
            graphs.put(next.method(), graph);
            int depth = next.coldDepth();
            graph.instructions()
                    .filter(value -> value.op() == Op.CALL)
                    .forEach(call ->
                            wanted.add(new Wanted(call.method(), profile.hasRun(call.method()) ? 0 : depth + 1)));
        }
        return new Program(root, graphs);
    }

    private Graph cut(Wanted wanted) {
        Graph graph = Substitutions.graphOf(wanted.method()).copy();
        Profile.Method seen = profile.of(wanted.method());
        for (Block block : graph.blocks()) {
            boolean keep = block.instructions().stream().allMatch(Specializer::isReady)
                    && (seen.reached(block.id()) || isCheap(block, wanted));
            if (keep) resolve(block, seen);
            else block.replaceBody(cold());
        }
        return graph;
    }

    static Exit cold() {
        return Exit.bail(RowStatus.COLD, "not in the profile", 0);
    }

    private static boolean isReady(Value value) {
        return switch (value.op()) {
            case REQUIRE_INITIALIZED -> value.type().isInitialized();
            case GET_STATIC -> value.field().owner().isInitialized();
            default -> true;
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
            case CALL_VIRTUAL, CALL_REMEMBERED -> false;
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

    /** A call is the last instruction of its block, so expanding it disturbs nothing before it. */
    private static void resolve(Block block, Profile.Method seen) {
        List<Value> instructions = block.instructions();
        for (Value value : instructions) {
            if (value.op() == Op.GET_STATIC && value.field().isFinal())
                value.replaceWith(Value.read(value.field(), null));
        }
        instructions.removeIf(value -> value.isReplaced() || value.op() == Op.REQUIRE_INITIALIZED);
        if (instructions.isEmpty()) return;
        int last = instructions.size() - 1;
        Value call = instructions.get(last);
        if (call.op() == Op.CALL_VIRTUAL) Dispatch.virtual(call, seen.site(call), Expansion.of(block, last));
        if (call.op() == Op.CALL_REMEMBERED) Dispatch.remembered(call, seen.site(call), Expansion.of(block, last));
    }
}
