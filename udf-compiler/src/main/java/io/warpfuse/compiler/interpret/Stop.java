package io.warpfuse.compiler.interpret;

import io.warpfuse.compiler.abi.RowStatus;
import java.util.ArrayList;
import java.util.List;

/** Ends the interpretation of a row, as a bail-out ends it in a kernel. */
final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final RowStatus status;
    private final ArrayList<String> callPath = new ArrayList<>();

    Stop(RowStatus status, String reason) {
        super(reason, null, false, false);
        this.status = status;
    }

    static Stop effect(String reason) {
        return new Stop(RowStatus.EFFECT, reason);
    }

    Stop passing(String frame) {
        callPath.add(frame);
        return this;
    }

    Outcome outcome() {
        return new Outcome(status, String.valueOf(getMessage()), List.copyOf(callPath));
    }
}
