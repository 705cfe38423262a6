package io.warpfuse.bridge.state;

import io.warpfuse.bridge.column.ArgumentBatch;
import io.warpfuse.bridge.column.BatchRow;
import io.warpfuse.bridge.column.ResultBatch;
import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.compiler.abi.ColumnType;
import io.warpfuse.compiler.abi.RowFunction;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.api.Snapshot;
import io.warpfuse.compiler.intrinsic.journal.JournalReader;
import io.warpfuse.compiler.layout.Fills;
import io.warpfuse.compiler.snapshot.StandIn;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The journals of one task's rows, for a program that keeps them. Its kernel writes to a batch of this class's, from which the
 * values go on to the caller's. A row's effects are applied when the row is taken, or not at all.
 */
public final class Journals implements AutoCloseable {
    /** In place of a stand-in's number. */
    private static final int BLANKS = -1;

    private final RowFunction function;
    private final ResultBatch raw;
    private final JournalReader reader = new JournalReader(address -> snapshot().objectAt(address), this::isFresh);
    private final BitSet withEffects = new BitSet();

    /** By its stand-in's number, whether a memo still has the entry that this task added last. */
    private final Map<Integer, BooleanSupplier> lastAnswers = new HashMap<>();

    private @Nullable ArgumentBatch arguments;
    private @Nullable Snapshot snapshot;
    private long runTime;

    /** What checks under locks have cost in this pass, in field reads. */
    private long spent;

    public Journals(Device device, RowFunction function) {
        this.function = function;
        raw = new ResultBatch(device, ColumnType.BINARY);
    }

    /** Returns the batch to launch with, in place of the caller's. Earlier journals are gone. */
    public ResultBatch begin(ArgumentBatch rows, ResultBatch results) {
        arguments = rows;
        withEffects.clear();
        spent = 0;
        raw.resetLike(results);
        return raw;
    }

    /** @param mayHaveEffects if not, rows that have any bail out here */
    public void unpack(Snapshot read, ResultBatch results, int firstRow, int endRow, boolean mayHaveEffects) {
        if (snapshot != read) lastAnswers.clear();
        snapshot = read;
        boolean binary = results.type() == ColumnType.BINARY;
        if (binary) {
            results.setOutputUsed(0);
            results.ensureOutput(raw.outputUsed());
        }
        for (int row = firstRow; row < endRow; row++) {
            RowStatus status = raw.status(row);
            if (status == RowStatus.VALUE) {
                boolean isPure = journalOf(row).isEmpty();
                withEffects.set(row, !isPure && mayHaveEffects);
                status = isPure || mayHaveEffects ? reader.status() : RowStatus.EFFECT;
            }
            results.setStatus(row, status);
            if (status == RowStatus.VALUE && binary)
                results.appendBinary(row, reader.binaryAddress(), (int) reader.bits());
            else if (status == RowStatus.VALUE) results.setBits(row, reader.bits());
        }
    }

    /** What the rows read. */
    public Snapshot snapshot() {
        return Objects.requireNonNull(snapshot);
    }

    /** Of a finished row. */
    public boolean hasEffects(int row) {
        return withEffects.get(row);
    }

    public boolean haveEffects() {
        return !withEffects.isEmpty();
    }

    boolean writesScratch(int row) {
        return journalOf(row).pages() > 0;
    }

    boolean metBlanks(int row) {
        return journalOf(row).fillWords() > 0;
    }

    /** Of a row that {@link #metBlanks}. */
    Fills fillsOf(int row) {
        return snapshot().fillsAt(journalOf(row).fillsAddress());
    }

    /** Returns false, having done nothing, if the JVM must run their row. */
    boolean apply(Fills fills) {
        return fills.apply(isKept -> fills.isLocked() ? isCurrent() : isFresh(BLANKS, isKept));
    }

    /** Whether it has entries of the one kind, or else of the other. */
    boolean hasEntries(int row, boolean predicted) {
        for (journalOf(row); reader.hasEntry(); reader.skipEntry()) {
            if (target().standIn().predicts() == predicted) return true;
        }
        return false;
    }

    /**
     * Replays a row's entries for the stand-ins that predict, or else for the others. Returns false if an answer was wrong; the
     * JVM must then run the row, which does again all that was done here.
     */
    boolean replay(int row, boolean predicted) {
        journalOf(row);
        return replayWithin(0, predicted);
    }

    /** Takes each entry under the locks that its row held. Neighbours that share one may have been one critical section, so they are here. */
    private boolean replayWithin(long held, boolean predicted) {
        while (reader.hasEntry()) {
            Snapshot.Target target = target();
            long locks = reader.locks();
            if (target.standIn().predicts() != predicted) {
                reader.skipEntry();
            } else if (locks == held) {
                if (!target.standIn().replay(target.live(), reader)) return false;
                reader.skipEntry();
            } else if (held == 0) {
                if (!holding(outerOf(locks), () -> replayWithin(outerOf(locks), predicted))) return false;
            } else if (held == outerOf(locks)) {
                if (!holding(innerOf(locks), () -> replayWithin(locks, predicted))) return false;
            } else {
                break;
            }
        }
        return true;
    }

    private static int outerOf(long locks) {
        return (int) locks;
    }

    private static int innerOf(long locks) {
        return (int) (locks >>> Integer.SIZE);
    }

    /** @param address of an object whose monitor is meant, or of a {@code Lock}'s stand-in; zero for none */
    private boolean holding(int address, BooleanSupplier action) {
        if (address == 0) return action.getAsBoolean();
        Object object = snapshot().objectAt(address);
        if (!(object instanceof StandIn standIn)) {
            synchronized (object) {
                return action.getAsBoolean();
            }
        }
        Lock lock = (Lock) snapshot().target(standIn.number()).live();
        lock.lock();
        try {
            return action.getAsBoolean();
        } finally {
            lock.unlock();
        }
    }

    boolean addsUnderLock(int row) {
        return locksOfAddition(row) != 0;
    }

    /** Of the first that has any. */
    private long locksOfAddition(int row) {
        for (journalOf(row); reader.hasEntry(); reader.skipEntry()) {
            if (reader.locks() != 0 && !target().standIn().predicts()) return reader.locks();
        }
        return 0;
    }

    /** Of a row that {@link #addsUnderLock}: whether all its effects were under those locks, but for additions under none. */
    boolean isOneSection(int row) {
        if (writesScratch(row) || metBlanks(row)) return false;
        long locks = locksOfAddition(row);
        for (journalOf(row); reader.hasEntry(); reader.skipEntry()) {
            if (reader.locks() != locks
                    && (reader.locks() != 0 || target().standIn().predicts())) return false;
        }
        return true;
    }

    /** Of a row that {@link #isOneSection}. Returns false if the JVM must run it. */
    boolean replayAsOneSection(int row) {
        long locks = locksOfAddition(row);
        return holding(
                outerOf(locks),
                () -> holding(innerOf(locks), () -> isCurrent() && replay(row, true) && replay(row, false)));
    }

    /**
     * Whether what the row read is known to be unchanged. Under a lock that must be so, since another thread may have changed it under
     * the same one, and may count on no more being done.
     */
    private boolean isCurrent() {
        spent += snapshot().checkCost();
        return spent <= Policy.mostReads(Objects.requireNonNull(arguments).rowCount())
                && snapshot().isCurrent();
    }

    /**
     * Another thread may change what a memo's values are computed from, and empty it. An older value would then stay there for
     * good. Where comparing the witness costs too much for each entry, the loss of the last one is the sign to do so.
     */
    private boolean isFresh(BooleanSupplier isKept) {
        return reader.locks() != 0 ? isCurrent() : isFresh(reader.standIn(), isKept);
    }

    private boolean isFresh(int standIn, BooleanSupplier isKept) {
        BooleanSupplier last = lastAnswers.put(standIn, isKept);
        return (!Policy.canCheckEachEntry(snapshot().checkCost()) && last != null && last.getAsBoolean())
                || snapshot().isCurrent();
    }

    /** Adds the row's scratch to that which later rows wrote, by page. Returns whether any of it was new. */
    boolean cover(int row, Map<Integer, Long> written) {
        boolean isNew = false;
        journalOf(row);
        for (int index = 0; index < reader.pages(); index++) {
            long before = written.getOrDefault(reader.pageNumber(index), 0L);
            if ((reader.bytesWritten(index) & ~before) == 0) continue;
            written.put(reader.pageNumber(index), before | reader.bytesWritten(index));
            isNew = true;
        }
        return isNew;
    }

    /** Has the JVM run a finished row, with all its effects. It has no result if it throws, as it should not. */
    BatchRow run(int row) {
        BatchRow onJvm = new BatchRow(Objects.requireNonNull(arguments), row);
        long start = System.nanoTime();
        try {
            function.apply(onJvm);
        } catch (Exception e) {
            // Its message could hold a value of the row's.
            LoggerFactory.getLogger(Journals.class)
                    .warn(
                            "A UDF threw {} on the JVM for a row that its kernel finished",
                            e.getClass().getName());
        }
        runTime += System.nanoTime() - start;
        return onJvm;
    }

    /** The nanoseconds that the JVM has spent on finished rows since this was last asked. */
    public long takeRunTime() {
        long taken = runTime;
        runTime = 0;
        return taken;
    }

    private JournalReader journalOf(int row) {
        return reader.at(raw.binaryAddress(row), raw.binaryLength(row));
    }

    private Snapshot.Target target() {
        return snapshot().target(reader.standIn());
    }

    @Override
    public void close() {
        raw.close();
    }
}
