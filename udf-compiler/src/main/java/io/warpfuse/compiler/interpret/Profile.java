package io.warpfuse.compiler.interpret;

import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmMethod;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What finished rows have done: the blocks that they reached, the receivers of their virtual calls and the results
 * of their remembered calls. It only grows. Its owner guards it against other threads.
 */
public final class Profile {
    /** Arguments and their result, all constants. */
    public record Answer(List<Value> arguments, Value result) {}

    /** One call instruction. */
    public static final class Site {
        private final List<JvmClass> receivers = new ArrayList<>();
        private final List<Answer> answers = new ArrayList<>();
        private boolean missed;

        public List<JvmClass> receivers() {
            return receivers;
        }

        public List<Answer> answers() {
            return answers;
        }

        /** Whether a remembered call has had to run its bytecode. */
        public boolean missed() {
            return missed;
        }
    }

    /** One method. Blocks and instructions are known by their ids. */
    public static final class Method {
        private final BitSet blocks = new BitSet();
        private final Map<Integer, Site> sites = new HashMap<>();

        public boolean reached(int blockId) {
            return blocks.get(blockId);
        }

        public Site site(Value call) {
            return sites.computeIfAbsent(call.id(), unused -> new Site());
        }
    }

    private final Map<JvmMethod, Method> methods = new HashMap<>();
    private final List<Runnable> undo = new ArrayList<>();
    private int version;

    public Method of(JvmMethod method) {
        return methods.computeIfAbsent(method, unused -> new Method());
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

    void reach(Method method, int blockId) {
        if (method.blocks.get(blockId)) return;
        method.blocks.set(blockId);
        undo.add(() -> method.blocks.clear(blockId));
    }

    void receive(Site site, JvmClass receiver) {
        if (site.receivers.contains(receiver)) return;
        site.receivers.add(receiver);
        undo.add(() -> site.receivers.remove(receiver));
    }

    void remember(Site site, Answer answer) {
        site.answers.add(answer);
        undo.add(() -> site.answers.remove(answer));
    }

    void miss(Site site) {
        if (site.missed) return;
        site.missed = true;
        undo.add(() -> site.missed = false);
    }

    /** Keeps what the current row has added. */
    void commit() {
        if (!undo.isEmpty()) version++;
        undo.clear();
    }

    /** Forgets it: code that leads only to a bail-out is not worth compiling. */
    void rollBack() {
        undo.forEach(Runnable::run);
        undo.clear();
    }
}
