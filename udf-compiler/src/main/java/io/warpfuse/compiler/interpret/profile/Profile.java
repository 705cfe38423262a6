package io.warpfuse.compiler.interpret.profile;

import io.warpfuse.compiler.abi.RowCosts;
import io.warpfuse.compiler.intrinsic.journal.Journal;
import io.warpfuse.compiler.intrinsic.reflect.DirectAccess;
import io.warpfuse.compiler.intrinsic.reflect.DirectAccesses;
import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.JvmMethod;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What finished rows have done: the blocks that they reached, where their objects were, the receivers of their virtual calls, the results
 * of their remembered calls and the members of their reflective ones. It only grows. Its owner guards it against other threads.
 */
public final class Profile {
    /** Of all calls to which {@link Contexts} gives none of their own. */
    public static final int COMMON_CONTEXT = 0;

    /** Arguments and their result, all constants. */
    public record Answer(List<Value> arguments, Value result) {}

    /** A virtual call in one of {@link Contexts}, on one class. */
    public record Route(int context, JvmClass receiver) {}

    /**
     * Something that the current row has added.
     *
     * @param repeat adds it to another profile; null if what it is depends on what earlier rows added
     */
    public record Finding(Runnable undo, @Nullable Consumer<Profile> repeat) {}

    private record Position(JvmMethod method, int blockId, int index) {}

    /** One call instruction. */
    public static final class Site {
        private final Map<Route, Integer> routes = new LinkedHashMap<>();
        private final List<Answer> answers = new ArrayList<>();
        private final Set<DirectAccess> accesses = new LinkedHashSet<>();
        private final JvmMethod method;
        private final int blockId;
        private boolean missed;

        private Site(JvmMethod method, int blockId) {
            this.method = method;
            this.blockId = blockId;
        }

        /** The context in which each goes on. */
        public Map<Route, Integer> routes() {
            return routes;
        }

        public List<Answer> answers() {
            return answers;
        }

        public Set<DirectAccess> accesses() {
            return accesses;
        }

        /** Whether a remembered call has had to run its bytecode. */
        public boolean missed() {
            return missed;
        }
    }

    /** One method. A block is known by its id, and a call by the block that it ends. */
    public static final class Method {
        private final BitSet blocks = new BitSet();
        private final Map<Integer, Site> sites = new HashMap<>();
        private final JvmMethod method;

        private Method(JvmMethod method) {
            this.method = method;
        }

        public boolean reached(int blockId) {
            return blocks.get(blockId);
        }

        public Site site(int blockId) {
            return sites.computeIfAbsent(blockId, unused -> new Site(method, blockId));
        }

        /** Names an access for {@link Profile#homesOf}. Those of one field share a name, so that a few rows tell more. */
        public Object accessAt(Block block, int index) {
            return block.instructions().get(index).subject() instanceof JvmField field
                    ? field
                    : new Position(method, block.id(), index);
        }
    }

    private final Map<JvmMethod, Method> methods = new HashMap<>();
    private final Map<Object, Integer> homes = new HashMap<>();
    private final List<Finding> findings = new ArrayList<>();
    /** Shared with the copies, whose findings name the same methods. */
    private DirectAccesses assembled = new DirectAccesses();

    private int version;
    private int contextCount = 1;
    private boolean contextsMerged;
    private boolean keepsJournal;
    private boolean fillsBlanks;
    private RowCosts costs = RowCosts.LIGHT;

    public Method of(JvmMethod method) {
        return methods.computeIfAbsent(method, Method::new);
    }

    /** Whether rows may write to scratch and use stand-ins, at some cost to all that they do. */
    public boolean keepsJournal() {
        return keepsJournal;
    }

    public void keepJournal() {
        keepsJournal = true;
    }

    /** Whether they may fill lazy fields and elements too, at some more. */
    public boolean fillsBlanks() {
        return fillsBlanks;
    }

    public void fillBlanks() {
        if (fillsBlanks) return;
        fillsBlanks = true;
        findings.add(new Finding(() -> fillsBlanks = false, Profile::fillBlanks));
    }

    /** Where the rows of a function with this method begin. */
    public JvmMethod startOf(JvmMethod apply) {
        return keepsJournal ? Journal.start() : apply;
    }

    public boolean hasRun(JvmMethod method) {
        return of(method).reached(0);
    }

    public long methodCount() {
        return methods.values().stream().filter(method -> method.reached(0)).count();
    }

    /** Rises whenever the profile grows; 0 while it is empty. */
    public int version() {
        return version;
    }

    public void reach(Method method, int blockId) {
        if (method.blocks.get(blockId)) return;
        method.blocks.set(blockId);
        findings.add(new Finding(
                () -> method.blocks.clear(blockId), other -> other.reach(other.of(method.method), blockId)));
    }

    /** The {@link Homes} of the objects that an access has met. */
    public int homesOf(Object access) {
        return homes.getOrDefault(access, 0);
    }

    public void meet(Object access, int more) {
        int added = more & ~homesOf(access);
        if (added == 0) return;
        homes.put(access, homesOf(access) | added);
        findings.add(
                new Finding(() -> homes.put(access, homesOf(access) & ~added), other -> other.meet(access, added)));
    }

    public void route(Site site, Route route, int context) {
        if (site.routes.putIfAbsent(route, context) != null) return;
        Consumer<Profile> repeat = other -> other.route(other.of(site.method).site(site.blockId), route, context);
        findings.add(new Finding(() -> site.routes.remove(route), context == COMMON_CONTEXT ? repeat : null));
        contextCount = Math.max(contextCount, context + 1);
    }

    int unusedContext() {
        return contextCount;
    }

    public boolean areContextsMerged() {
        return contextsMerged;
    }

    /** Makes every route one of the common context, now and from now on. */
    public void mergeContexts() {
        contextsMerged = true;
        for (Method method : methods.values()) {
            for (Site site : method.sites.values()) {
                List<Route> routes = List.copyOf(site.routes.keySet());
                site.routes.clear();
                routes.forEach(route -> site.routes.put(new Route(COMMON_CONTEXT, route.receiver()), COMMON_CONTEXT));
            }
        }
        if (version > 0) version++;
    }

    public void remember(Site site, Answer answer) {
        site.answers.add(answer);
        findings.add(new Finding(() -> site.answers.remove(answer), null));
    }

    /** Notes what a reflective call has reached, and returns the code for that. */
    public DirectAccess access(Site site, JvmMethod call, Object subject) {
        DirectAccess access = assembled.of(call, subject);
        if (site.accesses.add(access)) {
            findings.add(new Finding(
                    () -> site.accesses.remove(access),
                    other -> other.access(other.of(site.method).site(site.blockId), call, subject)));
        }
        return access;
    }

    public RowCosts costs() {
        return costs;
    }

    public void cost(long instructions, long bytes) {
        RowCosts before = costs;
        costs = before.including(instructions, bytes);
        if (!costs.equals(before))
            findings.add(new Finding(() -> costs = before, other -> other.cost(instructions, bytes)));
    }

    public void miss(Site site) {
        if (site.missed) return;
        site.missed = true;
        findings.add(new Finding(() -> site.missed = false, null));
    }

    /** Keeps what the current row has added. */
    public List<Finding> commit() {
        List<Finding> kept = List.copyOf(findings);
        if (!kept.isEmpty()) version++;
        findings.clear();
        return kept;
    }

    /** Forgets it: code that leads only to a bail-out is not worth compiling. Returns whether there was any. */
    public boolean rollBack() {
        boolean any = !findings.isEmpty();
        for (Finding finding : findings) finding.undo().run();
        findings.clear();
        return any;
    }

    /** Between rows. */
    public Profile copy() {
        Profile copy = new Profile();
        for (Method method : methods.values()) {
            Method twin = copy.of(method.method);
            twin.blocks.or(method.blocks);
            for (Site site : method.sites.values()) {
                Site other = twin.site(site.blockId);
                other.routes.putAll(site.routes);
                other.answers.addAll(site.answers);
                other.accesses.addAll(site.accesses);
                other.missed = site.missed;
            }
        }
        copy.homes.putAll(homes);
        copy.assembled = assembled;
        copy.version = version;
        copy.contextCount = contextCount;
        copy.contextsMerged = contextsMerged;
        copy.keepsJournal = keepsJournal;
        copy.fillsBlanks = fillsBlanks;
        copy.costs = costs;
        return copy;
    }
}
