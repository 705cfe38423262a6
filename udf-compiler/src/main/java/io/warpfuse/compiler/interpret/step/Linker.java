package io.warpfuse.compiler.interpret.step;

import io.warpfuse.compiler.interpret.profile.Contexts;
import io.warpfuse.compiler.interpret.profile.Profile;
import io.warpfuse.compiler.interpret.row.RowHeap;
import io.warpfuse.compiler.interpret.row.Stop;
import io.warpfuse.compiler.interpret.step.CallSite.Target;
import io.warpfuse.compiler.intrinsic.TableHashes;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmMethod;
import io.warpfuse.compiler.reason.RowReason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Does what is needed only the first time that a row goes some way: it decodes methods, finds the targets of calls and
 * tells the profile. The steps then remember it, so a way that is known costs no look-up.
 */
public final class Linker {
    /** Where routines come from. */
    public interface Decoding {
        /** @param tracesScratch whether each access to an object must go through {@code Operations}, which traces it */
        Routine decode(JvmMethod method, boolean tracesScratch);
    }

    private final Decoding decoding;
    private final Profile profile;
    private final Contexts contexts;
    private final Map<JvmMethod, Routine> routines = new HashMap<>();
    private final List<Link> linksOfRow = new ArrayList<>();
    private final List<Step> accessesOfRow = new ArrayList<>();
    private final List<CallSite> callsOfRow = new ArrayList<>();
    private boolean tracesScratch;
    private boolean contextsMerged;

    public Linker(Decoding decoding, Profile profile, Contexts contexts) {
        this.decoding = decoding;
        this.profile = profile;
        this.contexts = contexts;
    }

    public void beginRow(boolean hasScratch) {
        if (hasScratch != tracesScratch || profile.areContextsMerged() != contextsMerged) routines.clear();
        tracesScratch = hasScratch;
        contextsMerged = profile.areContextsMerged();
        linksOfRow.clear();
        accessesOfRow.clear();
        callsOfRow.clear();
    }

    /** For when the profile forgets the row. */
    public void forgetRow() {
        for (Link link : linksOfRow) link.isNoted = false;
        for (Step access : accessesOfRow) access.homes = 0;
        for (CallSite call : callsOfRow) call.forgetTargets();
    }

    Routine routineOf(JvmMethod method) {
        Routine routine = routines.get(method);
        if (routine == null) {
            routine = decoding.decode(method, tracesScratch);
            routines.put(method, routine);
        }
        return routine;
    }

    void note(Link link, Routine routine) {
        profile.reach(routine.profile, link.target.id());
        link.isNoted = true;
        linksOfRow.add(link);
    }

    void note(Step access, int homes) {
        profile.meet(access.access, homes);
        access.homes |= homes;
        accessesOfRow.add(access);
    }

    Routine calleeOf(CallSite call) {
        Routine callee = call.callee;
        if (callee == null) {
            callee = routineOf(call.value.method());
            call.callee = callee;
        }
        return callee;
    }

    Target targetOf(Step step, Activation frame, Object receiver) {
        Target target = step.call.find(frame.context, RowHeap.shapeOf(receiver));
        if (target == null) target = addTarget(step, frame, receiver);
        if (target.context != Profile.COMMON_CONTEXT && target.knownReceiver != receiver) {
            if (contexts.meet(receiver, target.context, frame, step.value.method())) target.knownReceiver = receiver;
        }
        return target;
    }

    private Target addTarget(Step step, Activation frame, Object receiver) {
        JvmMethod called = step.value.method();
        JvmClass type = RowHeap.classOf(receiver);
        // The verifier does not check a receiver against an interface.
        if (!type.isSubtypeOf(called.owner()))
            throw Stop.effect(RowReason.INVALID_OPERATION, "calls " + called + " on " + type);
        int inner = contexts.ofVirtualCall(frame.routine.profile.site(step.block.id()), receiver, frame, called);
        callsOfRow.add(step.call);
        return step.call.add(
                frame.context,
                RowHeap.shapeOf(receiver),
                routineOf(TableHashes.select(frame.routine.method, type, called)),
                inner);
    }

    public void dropIdleFrames() {
        for (Routine routine : routines.values()) routine.dropIdleFrames();
    }
}
