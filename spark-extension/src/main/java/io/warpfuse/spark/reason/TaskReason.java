package io.warpfuse.spark.reason;

import static io.warpfuse.compiler.reason.Wording.lasting;

import io.warpfuse.compiler.reason.ReasonCode;
import io.warpfuse.compiler.reason.Wording;

/** Why a task keeps a call from its kernel, for what it finds only when it runs. */
public enum TaskReason implements ReasonCode {
    READER_MAY_STOP(lasting(
            "its rows go to code that may stop early or read them twice, so computing ahead could take long or show",
            "Cache or checkpoint its results before that code reads them.")),
    CODE_IN_BETWEEN(lasting(
            "other code runs before its values are used, and could change what it reads",
            "Cache or checkpoint its results before that code, or have it read no mutable state.")),
    TWO_OBJECTS(lasting("it reached a task as two objects", "Please report it, with the query's plan."));

    private final Wording wording;

    TaskReason(Wording wording) {
        this.wording = wording;
    }

    @Override
    public Wording wording() {
        return wording;
    }
}
