package io.warpfuse.compiler.ir;

import io.warpfuse.compiler.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A basic block. Its parameters do the work of phi functions. */
public final class Block {
    private final List<Value> parameters = new ArrayList<>();
    private final List<Value> instructions = new ArrayList<>();
    private @Nullable Exit exit;
    private int id = -1;

    public static Block endingIn(Exit exit) {
        Block block = new Block();
        block.end(exit);
        return block;
    }

    public List<Value> parameters() {
        return parameters;
    }

    public List<Value> instructions() {
        return instructions;
    }

    public Exit exit() {
        return Objects.requireNonNull(exit, "the block has no exit yet");
    }

    boolean hasExit() {
        return exit != null;
    }

    public void end(Exit newExit) {
        exit = newExit;
    }

    public Value addParameter(Kind kind) {
        Value parameter = Value.of(Op.PARAMETER, kind, null, List.of());
        parameters.add(parameter);
        return parameter;
    }

    public Value add(Value instruction) {
        instructions.add(instruction);
        return instruction;
    }

    public Value add(Op op, Kind kind, @Nullable Object subject, Value... inputs) {
        return add(Value.of(op, kind, subject, List.of(inputs)));
    }

    public Value add(Arithmetic arithmetic, Value... inputs) {
        return add(Op.ARITHMETIC, arithmetic.result(), arithmetic, inputs);
    }

    /** Adds a test for the same object, or the same bits. */
    public Value addSame(Value first, Value second) {
        return switch (first.kind()) {
            case REFERENCE -> add(Op.SAME, Kind.INT, null, first, second);
            case FLOAT -> addSame(add(Arithmetic.FLOAT_BITS, first), add(Arithmetic.FLOAT_BITS, second));
            case DOUBLE -> addSame(add(Arithmetic.DOUBLE_BITS, first), add(Arithmetic.DOUBLE_BITS, second));
            default -> add(Arithmetic.EQUAL, first, second);
        };
    }

    /** Ends this block with a branch, and returns the new block in which the condition holds. */
    public Block continueIf(Value condition, Edge otherwise) {
        Block next = new Block();
        end(Exit.branch(condition, Edge.to(next), otherwise));
        return next;
    }

    public Block continueUnless(Value condition, Edge otherwise) {
        Block next = new Block();
        end(Exit.branch(condition, otherwise, Edge.to(next)));
        return next;
    }

    /** Drops the instructions and ends the block at once. */
    public void replaceBody(Exit newExit) {
        instructions.clear();
        end(newExit);
    }

    /** Its place in its graph's reverse postorder, since {@link Graph#blocks}. */
    public int id() {
        return id;
    }

    void setId(int number) {
        id = number;
    }
}
