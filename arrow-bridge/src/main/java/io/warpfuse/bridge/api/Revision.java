package io.warpfuse.bridge.api;

/** Counts how often one function's results have been taken back, which takes back those of the functions that used them. */
final class Revision {
    private final Revision[] inputs;
    private long number;
    private long numberAtBatch;
    private long inputsUsed;

    Revision(Revision[] inputs) {
        this.inputs = inputs;
    }

    long number() {
        return number;
    }

    void advance() {
        number++;
    }

    void beginBatch() {
        numberAtBatch = number;
    }

    /** If so, the live batch is not started again. */
    boolean hasAdvancedInBatch() {
        return number != numberAtBatch;
    }

    /** Says that results are being computed from the inputs' present ones. */
    void useInputs() {
        inputsUsed = sumOfInputs();
    }

    boolean haveInputsAdvanced() {
        return inputsUsed != sumOfInputs();
    }

    private long sumOfInputs() {
        long sum = 0;
        for (Revision input : inputs) sum += input.number;
        return sum;
    }
}
