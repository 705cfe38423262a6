package io.warpfuse.compiler.api;

import io.warpfuse.compiler.layout.HeapImage;
import io.warpfuse.compiler.model.LoadedCode;
import io.warpfuse.compiler.snapshot.CopyBudget;
import io.warpfuse.compiler.snapshot.Witness;
import java.util.List;

/** A heap image, and the evidence that it is still true of one task's function. */
public final class Snapshot implements AutoCloseable {
    private final HeapImage image;
    private final List<Witness> witnesses;
    private final LoadedCode code;
    private final List<CopyBudget.Account> accounts;
    private boolean closed;

    /** It becomes one more user of the accounts, which the caller has open. */
    Snapshot(HeapImage image, List<Witness> witnesses, LoadedCode code, List<CopyBudget.Account> accounts) {

        this.image = image;
        this.witnesses = witnesses;
        this.code = code;
        this.accounts = accounts;
        accounts.forEach(CopyBudget.Account::use);
    }

    public HeapImage image() {
        return image;
    }

    /** Compares the image with the live objects, and the program with the JVM's code. */
    public boolean isCurrent() {
        for (Witness witness : witnesses) {
            if (!witness.holds()) return false;
        }
        return code.isCurrent();
    }

    /** What {@link #isCurrent} costs, in field reads. */
    public long checkCost() {
        return witnesses.stream().mapToLong(Witness::cost).sum();
    }

    /** Lets its memory go to other functions. */
    @Override
    public void close() {
        if (!closed) accounts.forEach(CopyBudget.Account::close);
        closed = true;
    }
}
