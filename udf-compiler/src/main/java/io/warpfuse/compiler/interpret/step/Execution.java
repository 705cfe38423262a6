package io.warpfuse.compiler.interpret.step;

import io.warpfuse.compiler.abi.Row;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.interpret.profile.Answers;
import io.warpfuse.compiler.interpret.profile.Profile;
import io.warpfuse.compiler.interpret.row.CallStack;
import io.warpfuse.compiler.interpret.row.LocalObject;
import io.warpfuse.compiler.interpret.row.Operations;
import io.warpfuse.compiler.interpret.row.Outcome;
import io.warpfuse.compiler.interpret.row.RowHeap;
import io.warpfuse.compiler.interpret.row.SharedWrites;
import io.warpfuse.compiler.interpret.row.Stop;
import io.warpfuse.compiler.interpret.step.CallSite.Target;
import io.warpfuse.compiler.intrinsic.RememberedCalls;
import io.warpfuse.compiler.intrinsic.reflect.DirectAccess;
import io.warpfuse.compiler.ir.Homes;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.compiler.reason.RowReason;
import io.warpfuse.compiler.reason.UnsupportedCodeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One row's way through the steps. Its calls take none of the thread's stack. */
@SuppressWarnings("NullAway") // The IR checks a reference before it uses it, and only the first frame has no caller.
public final class Execution implements CallStack {
    /** Far more than a kernel's limit, since nothing is inlined here. */
    private static final int DEEPEST_CALL = 4096;

    private static final int MOST_SLOTS = 1 << 20;

    /** The budget is looked at after this many steps. */
    private static final int SLICE = 256;

    /** @param inMethods how many synchronized methods it was taken in */
    private record Held(int inMethods, Object lock) {}

    final Operations operations;

    private final Linker linker;
    private final Profile profile;
    private final RowHeap heap;
    private final List<Held> held = new ArrayList<>();

    /** Null once the row function has returned. */
    private @Nullable Activation top;

    private Step next;
    private int depth;
    private int slots;
    private long executed;

    public Execution(
            RowFunction function,
            JvmMethod start,
            Row row,
            Linker linker,
            Profile profile,
            SharedWrites writes,
            int heapBytes) {
        this.linker = linker;
        this.profile = profile;
        heap = new RowHeap(heapBytes, this::roots);
        operations = new Operations(function, row, heap, writes, this);
        Routine entry = linker.routineOf(start);
        top = push(entry, null, null, Profile.COMMON_CONTEXT);
        top.references[0] = function;
        next = follow(entry.entry, top);
    }

    /** Instructions, and words that were cleared or copied. */
    public long executed() {
        return executed + heap.wordsMoved();
    }

    public long allocatedBytes() {
        return heap.allocatedBytes();
    }

    public boolean hasFilled() {
        return operations.hasFilled();
    }

    public Outcome run(long budget, BooleanSupplier isAbandoned) {
        Outcome outcome = runToEnd(budget, isAbandoned);
        if (outcome.status() == RowStatus.EFFECT)
            operations.stoppedBy(outcome.reason().orElseThrow());
        return outcome;
    }

    private Outcome runToEnd(long budget, BooleanSupplier isAbandoned) {
        try {
            while (top != null) {
                if (executed() > budget || isAbandoned.getAsBoolean())
                    throw new Stop(RowStatus.OUT_OF_STEPS, Reason.of(RowReason.RUNS_LONG));
                runSlice();
            }
        } catch (Stop stop) {
            for (; top.caller != null; top = pop(top)) stop.passing(top.caller.routine.method, top.call.line);
            return stop.outcome();
        } finally {
            unwind();
        }
        Object exception = operations.exception();
        if (exception != null)
            return new Outcome(RowStatus.THROWN, Optional.of(Reason.of(RowReason.THROWS, RowHeap.classOf(exception))));
        return operations.status().finished()
                ? new Outcome(operations.status(), Optional.empty())
                : Stop.effect(RowReason.INVALID_OPERATION, "sets no result").outcome();
    }

    Step nextStep() {
        return next;
    }

    Activation top() {
        return top;
    }

    void abandonCall() {
        top = pop(top);
    }

    void unwind() {
        while (top != null) abandonCall();
    }

    private void runSlice() {
        Step step = next;
        try {
            for (int count = 0; count < SLICE && step != null; count++) {
                step = step.action.perform(step, top, this);
            }
            next = step;
        } catch (Stop stop) {
            throw stop.passing(top.routine.method, step.line);
        } catch (UnsupportedCodeException e) {
            throw new Stop(RowStatus.EFFECT, e.reason()).passing(top.routine.method, step.line);
        }
    }

    Step follow(Link link, Activation frame) {
        if (!link.isNoted) linker.note(link, frame.routine);
        if (link.moves != null) link.moves.apply(frame, frame);
        executed += link.cost;
        return link.start;
    }

    /** The object of an access that does not look for scratch. */
    Object accessed(Step step, Activation frame) {
        Object object = frame.references[step.first];
        met(step, object instanceof LocalObject ? Homes.HEAP : Homes.IMAGE);
        return object;
    }

    void met(Step access, int homes) {
        if ((homes & ~access.homes) != 0) linker.note(access, homes);
    }

    Step callDirectly(Step step, Activation frame) {
        return call(
                linker.calleeOf(step.call),
                frame,
                step,
                step.call.keepsContext ? frame.context : Profile.COMMON_CONTEXT);
    }

    Step callVirtually(Step step, Activation frame) {
        Target target = linker.targetOf(step, frame, frame.references[step.first]);
        return call(target.routine, frame, step, target.context);
    }

    Step callRemembered(Step step, Activation frame) {
        Value call = step.value;
        Profile.Site site = frame.routine.profile.site(step.block.id());
        Optional<Value> answer = Answers.find(call, frame, profile, site);
        if (answer.isPresent()) {
            frame.set(call, answer.get().bits());
            frame.set(call, answer.get().subject());
            return follow(step.onward, frame);
        }
        if (!RememberedCalls.hasFallback(call.method())) throw Stop.effect(RowReason.NOT_CONSTANT, call.method());
        profile.miss(site);
        return call(linker.calleeOf(step.call), frame, step, Profile.COMMON_CONTEXT);
    }

    Step callReflected(Step step, Activation frame) {
        JvmMethod called = step.value.method();
        Object subject = DirectAccess.subjectOf(called, frame.references[step.first], RowHeap::getReference);
        DirectAccess access = profile.access(frame.routine.profile.site(step.block.id()), called, subject);
        return call(linker.routineOf(access.body()), frame, step, Profile.COMMON_CONTEXT);
    }

    private Step call(Routine callee, Activation caller, Step step, int context) {
        Activation frame = push(callee, caller, step, context);
        step.call.arguments.apply(caller, frame);
        top = frame;
        return follow(callee.entry, frame);
    }

    @Nullable
    Step leave(Activation frame) {
        Activation caller = pop(frame);
        top = caller;
        if (caller == null) return null;
        return follow(operations.exception() == null ? frame.call.onward : frame.call.otherwise, caller);
    }

    private Activation push(Routine routine, @Nullable Activation caller, @Nullable Step call, int context) {
        if (depth >= DEEPEST_CALL || slots > MOST_SLOTS)
            throw new Stop(RowStatus.OUT_OF_STACK, Reason.of(RowReason.OUT_OF_STACK));
        Activation frame = routine.takeFrame();
        depth++;
        slots += frame.primitives.length;
        // They seldom differ from the frame's last use, and a store of a reference is dear.
        if (frame.caller != caller) frame.caller = caller;
        if (frame.call != call) frame.call = call;
        frame.context = context;
        return frame;
    }

    private @Nullable Activation pop(Activation frame) {
        depth--;
        slots -= frame.primitives.length;
        frame.routine.releaseFrame();
        return frame.caller;
    }

    void lock(Object object) {
        if (profile.keepsJournal()) held.add(new Held(locksOfMethods().size(), object));
    }

    void unlock(Object object) {
        for (int index = held.size() - 1; index >= 0; index--) {
            if (held.get(index).lock() != object) continue;
            held.remove(index);
            return;
        }
    }

    @Override
    public JvmMethod method() {
        return top.routine.method;
    }

    @Override
    public List<Object> locks() {
        List<Object> locks = locksOfMethods();
        int methods = locks.size();
        for (Held each : held) locks.add(Math.min(each.inMethods(), methods) + locks.size() - methods, each.lock());
        return locks;
    }

    private List<Object> locksOfMethods() {
        List<Object> locks = new ArrayList<>();
        for (Activation frame = top; frame != null; frame = frame.caller) {
            JvmMethod method = frame.routine.method;
            if (method.isSynchronized())
                locks.add(0, method.isStatic() ? method.owner().requireLive() : frame.references[0]);
        }
        return locks;
    }

    @Override
    public List<StackTraceElement> frames(int line) {
        List<StackTraceElement> frames = new ArrayList<>(List.of(top.routine.method.frameAt(line)));
        for (Activation frame = top; frame.caller != null && frames.size() < Stop.MOST_FRAMES; frame = frame.caller) {
            frames.add(frame.caller.routine.method.frameAt(frame.call.line));
        }
        return frames;
    }

    @Override
    public List<@Nullable Object> roots() {
        linker.dropIdleFrames();
        List<@Nullable Object> roots = new ArrayList<>();
        operations.addRootsTo(roots);
        for (Activation frame = top; frame != null; frame = frame.caller) roots.addAll(Arrays.asList(frame.references));
        return roots;
    }
}
