package io.warpfuse.compiler.interpret.row;

import io.warpfuse.compiler.bytecode.Addition;
import io.warpfuse.compiler.intrinsic.journal.FieldCounters;
import io.warpfuse.compiler.ir.Homes;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.compiler.reason.RowReason;
import io.warpfuse.compiler.snapshot.Place;
import io.warpfuse.compiler.snapshot.StandIn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The operations of a row that keeps a journal. It finds objects' stand-ins, and learns which others need one. */
final class RowJournal {
    /**
     * A call that a stand-in could have taken.
     *
     * @param earlierWrites to its receiver
     */
    private record Chance(TracedObject receiver, JvmClass kind, int key, int earlierWrites, StackTraceElement method) {}

    private record Sum(TracedObject holder, JvmField field) {}

    private static final JvmClass COUNTERS = JvmClass.of(FieldCounters.class);

    /** Later ones in a row teach nothing more. */
    private static final int MOST_CHANCES = 256;

    /** As in {@code locks.cuh}. */
    private static final int MOST_LOCKS = 2;

    private final Object journal;
    private final SharedWrites writes;
    private final CallStack stack;
    private final RowScratch scratch;
    private final RowBlanks blanks;
    private final List<Chance> chances = new ArrayList<>();
    private final Map<TracedObject, StandIn> counters = new HashMap<>();

    /** For each field that the row added to, whether it ever did so under a guard that the JVM could not take again. */
    private final Map<Sum, Boolean> additions = new LinkedHashMap<>();

    RowJournal(Object journal, Object function, RowHeap heap, SharedWrites writes, CallStack stack) {
        this.journal = journal;
        this.writes = writes;
        this.stack = stack;
        scratch = new RowScratch(function, writes.map(), heap, stack);
        blanks = new RowBlanks(writes.map().lazies(), writes.mayHaveEffects(), scratch, stack);
    }

    void addRootsTo(List<@Nullable Object> roots) {
        roots.add(journal);
        scratch.addCopiesTo(roots);
        blanks.addRootsTo(roots);
    }

    boolean hasFilled() {
        return blanks.hasFilled();
    }

    /** An object that this row is the first to write to may be in the region from now on. */
    int homesOfShared(Object live) {
        TracedObject trace = scratch.traceOf(live);
        if (trace != null && trace.isInRegion()) return Homes.WRITTEN_REGION;
        return trace != null && trace.isWritten() ? Homes.IMAGE | Homes.WRITTEN_REGION : Homes.IMAGE;
    }

    /** Returns false if the operation has its usual meaning. */
    boolean execute(Value value, FrameValues frame) {
        switch (value.op()) {
            case JOURNAL -> frame.set(value, journal);
            case HELD_LOCKS -> frame.set(value, heldLocks());
            case STAND_IN -> frame.set(value, standIn(value, frame));
            case CLOSE_JOURNAL ->
                close(frame.intInput(value, 1) != 0, frame.intInput(value, 2) != 0, frame.intInput(value, 3) != 0);
            default -> {
                return blanks.execute(value, frame) || scratch.execute(value, frame);
            }
        }
        return true;
    }

    /** Nothing is replayed from here, so only their number matters. */
    private long heldLocks() {
        Set<Object> shared = Collections.newSetFromMap(new IdentityHashMap<>());
        stack.locks().stream().filter(lock -> !(lock instanceof LocalObject)).forEach(shared::add);
        if (shared.size() > MOST_LOCKS) throw Stop.effect(RowReason.UNUSUAL_ENTRY, "more than two locks");
        return 0;
    }

    private void close(boolean hasEntries, boolean predicts, boolean forbidsFills) {
        if (writes.mayHaveEffects()
                && !forbidsFills
                && (blanks.hasMetAny() || !leftChanged().isEmpty())) blanks.teach();
        teachCounters();
        scratch.requireNothingCarried();
        if (blanks.hasMetAny() && scratch.hasWritten()) throw Stop.effect(RowReason.MEMO_WITH_SCRATCH);
        blanks.requireReplayable(forbidsFills);
        // Before anything is learnt, since a place that is scratch counts as changed by every row that writes it.
        if (!writes.mayHaveEffects() && (hasEntries || scratch.leavesScratch()))
            throw Stop.effect(RowReason.EFFECT_WITH_NO_TURN);
        scratch.learn();
        if (predicts && scratch.hasWritten()) throw Stop.effect(RowReason.MEMO_WITH_SCRATCH);
    }

    private @Nullable Object standIn(Value value, FrameValues frame) {
        TracedObject receiver = scratch.traceOf(frame.reference(value.input(0)));
        if (receiver == null) return null;
        if (frame.reference(value.input(1)) instanceof Addition addition) return counters(receiver, addition.field());
        JvmClass kind = receiver.standIn();
        if (kind == COUNTERS) return counters.computeIfAbsent(receiver, RowJournal::countersOf);
        if (kind != null) return writes.standInFor(receiver.live(), kind);
        if (chances.size() < MOST_CHANCES) {
            int key = hashOf(frame.reference(value.input(1)));
            chances.add(new Chance(
                    receiver,
                    value.type(),
                    key,
                    receiver.writeCount(),
                    stack.frames(0).get(0)));
        }
        return null;
    }

    private @Nullable Object counters(TracedObject holder, JvmField field) {
        holder.beginAddition(field.slot());
        additions.merge(new Sum(holder, field), scratch.mayHoldGuard(), Boolean::logicalOr);
        return holder.standIn() == COUNTERS ? counters.computeIfAbsent(holder, RowJournal::countersOf) : null;
    }

    private static StandIn countersOf(TracedObject holder) {
        return StandIn.of(holder.live(), COUNTERS, holder.counted(), 0);
    }

    private void teachCounters() {
        additions.forEach((sum, isGuarded) -> {
            TracedObject holder = sum.holder();
            if (isGuarded && holder.counted().get(sum.field().slot()))
                writes.map().stopCounting(holder.path());
            else if (!isGuarded && holder.sums().contains(sum.field()))
                writes.map().count(holder.path(), new Place.Field(sum.field()), COUNTERS);
        });
    }

    /** Keys that no journal could hold are all alike, so they never make a memo. */
    private static int hashOf(@Nullable Object key) {
        if (key == null) return 0;
        JvmClass type = RowHeap.classOf(key);
        if (type == JvmClass.of(String.class)) return Objects.hashCode(RowHeap.toLive(key));
        boolean isNumber = type == JvmClass.of(Long.class) || type == JvmClass.of(Integer.class);
        return isNumber ? Long.hashCode(RowHeap.getBits(key, type.field("value"))) : 0;
    }

    List<Reason> leftChanged() {
        return scratch.leftChanged();
    }

    /** Only the calls that wrote count. */
    void stoppedBy(Reason reason) {
        Map<TracedObject, Integer> laterWrites = new HashMap<>();
        for (int index = chances.size() - 1; index >= 0; index--) {
            Chance chance = chances.get(index);
            TracedObject receiver = chance.receiver();
            Integer next = laterWrites.put(receiver, chance.earlierWrites());
            boolean wrote = next != null
                    ? next > chance.earlierWrites()
                    : receiver.writeCount() > chance.earlierWrites() || isWithin(reason, chance.method());
            if (wrote && !receiver.isReset()) consider(chance);
        }
    }

    private void consider(Chance chance) {
        Object live = chance.receiver().live();
        StandIn example = StandIn.create(chance.kind());
        // Each look-up in a memo is an entry.
        if (!example.suits(live) || (example.predicts() && !writes.mayHaveEffects())) return;
        writes.map().consider(chance.receiver().path(), chance.kind(), example.patience(live), chance.key());
    }

    private static boolean isWithin(Reason reason, StackTraceElement method) {
        return reason.frames().stream()
                .anyMatch(frame -> frame.getClassName().equals(method.getClassName())
                        && frame.getMethodName().equals(method.getMethodName()));
    }
}
