package io.warpfuse.spark.node;

import io.warpfuse.spark.input.RowBuffer;
import io.warpfuse.spark.task.NodeState;
import io.warpfuse.spark.task.RowLoops;
import io.warpfuse.spark.task.Ticket;
import io.warpfuse.spark.task.spec.NodeSpec;
import java.io.IOException;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows ahead, the next batch while a kernel has the last, and hands them on with their tickets. Generated code
 * calls it.
 *
 * <p>The consumer sees what it would have: it can stop just where the source could have paused, and a failure of the
 * source is raised when its row is reached.
 */
public final class RowBatches {
    /** The operators around the node. */
    public interface Pipeline {
        /** Runs those below until {@link RowBatches#isFull} says so, or they have no more rows. */
        void fill() throws IOException;

        /** Runs those above until they {@link RowBatches#stop}, or {@link RowBatches#hasNext} says no. */
        void drain() throws IOException;
    }

    private final NodeState node;
    private final BatchLimits limits;
    private final Pipeline pipeline;
    private final FileTrail files = new FileTrail();
    private final int width;
    private UnsafeRow row;
    private RowBuffer live;
    private RowBuffer ahead;
    private int nextRow;
    private long firstTicket;

    private boolean paused;
    private boolean sourceEnded;
    private @Nullable Throwable failure;

    /** Whether the live batch's kernels have yet to be waited for. */
    private boolean unfinished;

    /** The batch of all the remaining rows, once none may be read ahead. */
    private long lastBatch;

    /** Whether the operators above are running inside the source's loop. */
    private boolean draining;

    private boolean hasOverrun;
    private boolean stopped;

    /** The rest of one input row's output, after {@link #ahead}. */
    private @Nullable RowSpill spill;

    public RowBatches(NodeSpec spec, int width, Pipeline pipeline) {
        this.node = new NodeState(spec);
        this.limits = new BatchLimits(spec.settings());
        this.pipeline = pipeline;
        this.width = width;
        this.row = new UnsafeRow(width);
        this.live = new RowBuffer(width);
        this.ahead = new RowBuffer(width);
    }

    /** For a source that can pause after each row, and writes that row itself. */
    RowBuffer bufferForARow() {
        files.read();
        return ahead;
    }

    /** For a source that cannot pause among the rows that a join or a generator makes of one. */
    public void add(UnsafeRow added) throws IOException {
        if (spill == null && limits.areOverrun(ahead)) makeRoom();
        files.read();
        if (spill == null) ahead.add(added);
        else spill.add(added);
    }

    /** The operators above take the rows at once, as in Spark's own loop. If they stop first, the rest must wait. */
    private void makeRoom() throws IOException {
        hasOverrun = true;
        finishLive();
        files.afterReading();
        draining = true;
        pipeline.drain();
        draining = false;
        files.beforeReading();
        limits.cutShort();
        if (stopped) {
            spill = new RowSpill(width);
            node.atTaskEnd(spill::close);
        }
    }

    /** The source asks wherever it can pause. */
    public boolean isFull() {
        if (spill == null) ahead.markStop();
        paused = paused || spill != null || limits.areReached(ahead);
        return paused;
    }

    public boolean hasNext() {
        boolean more = nextRow < live.rowCount() || advance();
        if (!stopped) files.showNext();
        return more;
    }

    /** Valid until the next {@link #hasNext}. */
    public UnsafeRow next() {
        files.taken();
        live.point(row, nextRow++);
        return row;
    }

    /** That of the row which {@link #next} gave. */
    public long ticket() {
        RowLoops.enrol();
        return firstTicket + nextRow - 1;
    }

    /** Whether Spark would have asked if it should stop, after that row. */
    public boolean mayStop() {
        return live.stopsAfter(nextRow);
    }

    /** The operators above have a row for their own consumer, and take no more until they {@link #resume}. */
    public void stop() {
        stopped = true;
    }

    public boolean isStopped() {
        return stopped;
    }

    public void resume() {
        stopped = false;
    }

    private boolean advance() {
        if (lastBatch == 0) node.retire();
        while (ahead.rowCount() == 0 && !draining && (spill != null || !sourceEnded)) {
            readAhead();
            if (stopped) return false;
        }
        if (ahead.rowCount() == 0) {
            if (!draining) end();
            return false;
        }
        RowBuffer spent = live;
        live = ahead;
        ahead = spent;
        ahead.clear();
        nextRow = 0;
        if (!node.mayReadAhead()) {
            passOn();
            return true;
        }
        firstTicket = Ticket.of(node.start(live), 0);
        unfinished = true;
        if (node.isRunning() && !hasOverrun && !sourceEnded) readAhead();
        finishLive();
        // While reading ahead, the operators above may have been given these rows already.
        return !stopped && (nextRow < live.rowCount() || advance());
    }

    private void passOn() {
        if (lastBatch == 0) lastBatch = node.startOnJvm();
        // A row that repeats its predecessor's ticket would not be counted.
        firstTicket = Ticket.of(lastBatch, Ticket.row(firstTicket) == 0 ? Ticket.MAXIMUM_ROWS / 2 : 0);
    }

    private void finishLive() {
        if (unfinished) node.finish();
        unfinished = false;
    }

    private void end() {
        files.showNext();
        // As it is: Scala code throws checked exceptions without declaring them.
        if (failure != null) Platform.throwException(failure);
        node.close();
        // Whatever still refers to the pipeline must not keep the rows.
        live = new RowBuffer(width);
        ahead = live;
        nextRow = 0;
        row = new UnsafeRow(width);
    }

    private void readAhead() {
        limits.begin(node);
        if (!node.mayReadAhead()) limits.cutShort();

        try {
            if (spill == null) readSource();
            else readSpill(spill);
        } catch (Throwable thrown) {
            // The operators above have failed, and that cannot wait.
            if (draining) Platform.throwException(thrown);
            failure = thrown;
            sourceEnded = true;
        }
    }

    private void readSource() throws IOException {
        paused = false;
        files.beforeReading();
        try {
            pipeline.fill();
        } finally {
            files.afterReading();
        }
        sourceEnded = !paused;
    }

    private void readSpill(RowSpill rows) throws IOException {
        spill = null;
        do {
            ahead.add(rows.remove());
        } while (!rows.isEmpty() && !limits.areReached(ahead));
        if (!rows.isEmpty()) {
            spill = rows;
            return;
        }
        rows.close();
        if (paused) ahead.markStop();
    }
}
