package io.warpfuse.compiler.interpret.step;

import io.warpfuse.compiler.interpret.row.Operations;
import io.warpfuse.compiler.interpret.row.RowHeap;
import io.warpfuse.compiler.interpret.row.Stop;
import io.warpfuse.compiler.ir.Arithmetic;
import io.warpfuse.compiler.ir.Arithmetic.Ternary;
import io.warpfuse.compiler.model.Bits;
import java.util.Arrays;

/**
 * What a step does: it takes operands from their slots to the operation's meaning, which is elsewhere. Each is a small
 * method because HotSpot compiles those within milliseconds, where it compiles one large switch anew for each case
 * that turns up.
 */
@SuppressWarnings("NullAway") // The IR checks a reference before it uses it, and the row function returns nothing.
enum Action {
    /** Left to {@link Operations}. */
    GENERAL {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            row.operations.execute(step.value, frame);
            return step.next;
        }
    },
    /** The same, for an access by a row that keeps a journal. */
    TRACED_ACCESS {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            Object object = frame.references[step.first];
            row.operations.execute(step.value, frame);
            row.met(step, row.operations.homesOf(object));
            return step.next;
        }
    },
    ARITHMETIC {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.primitives[step.result] = step.function.apply(
                    frame.primitives[step.first], frame.primitives[step.second], frame.primitives[step.third]);
            return step.next;
        }
    },
    ADD {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.primitives[step.result] =
                    Arithmetics.IADD.apply(frame.primitives[step.first], frame.primitives[step.second], 0);
            return step.next;
        }
    },
    SUBTRACT {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.primitives[step.result] =
                    Arithmetics.ISUB.apply(frame.primitives[step.first], frame.primitives[step.second], 0);
            return step.next;
        }
    },
    AND {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.primitives[step.result] =
                    Arithmetics.IAND.apply(frame.primitives[step.first], frame.primitives[step.second], 0);
            return step.next;
        }
    },
    OR {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.primitives[step.result] =
                    Arithmetics.IOR.apply(frame.primitives[step.first], frame.primitives[step.second], 0);
            return step.next;
        }
    },
    SAME {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.primitives[step.result] = Bits.of(frame.references[step.first] == frame.references[step.second]);
            return step.next;
        }
    },
    INSTANCE_OF {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.primitives[step.result] = Bits.of(step.test.accepts(frame.references[step.first]));
            return step.next;
        }
    },
    REQUIRE_INITIALIZED {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            Operations.requireInitialized(step.value.type());
            return step.next;
        }
    },
    LOCK {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            row.lock(frame.references[step.first]);
            return step.next;
        }
    },
    UNLOCK {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            row.unlock(frame.references[step.first]);
            return step.next;
        }
    },
    GET_BITS {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.primitives[step.result] = RowHeap.getBits(row.accessed(step, frame), step.field);
            return step.next;
        }
    },
    GET_REFERENCE {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.references[step.result] = RowHeap.getReference(row.accessed(step, frame), step.field);
            return step.next;
        }
    },
    PUT {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            RowHeap.put(
                    row.accessed(step, frame),
                    step.field,
                    frame.primitives[step.second],
                    frame.references[step.second]);
            return step.next;
        }
    },
    LENGTH {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.primitives[step.result] = RowHeap.lengthOf(row.accessed(step, frame));
            return step.next;
        }
    },
    LOAD_BITS {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.primitives[step.result] =
                    RowHeap.loadBits(row.accessed(step, frame), step.storage, (int) frame.primitives[step.second]);
            return step.next;
        }
    },
    LOAD_REFERENCE {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.references[step.result] =
                    RowHeap.loadReference(row.accessed(step, frame), (int) frame.primitives[step.second]);
            return step.next;
        }
    },
    STORE {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            RowHeap.store(
                    row.accessed(step, frame),
                    step.storage,
                    (int) frame.primitives[step.second],
                    frame.primitives[step.third],
                    frame.references[step.third]);
            return step.next;
        }
    },
    /** A comparison and the branch on it. */
    IF_EQUAL {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            return branch(
                    step,
                    frame,
                    row,
                    Arithmetics.EQUAL.apply(frame.primitives[step.first], frame.primitives[step.second], 0));
        }
    },
    IF_LESS {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            return branch(
                    step,
                    frame,
                    row,
                    Arithmetics.LESS.apply(frame.primitives[step.first], frame.primitives[step.second], 0));
        }
    },
    IF_BELOW {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            return branch(
                    step,
                    frame,
                    row,
                    Arithmetics.BELOW.apply(frame.primitives[step.first], frame.primitives[step.second], 0));
        }
    },
    IF_SAME {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            return branch(step, frame, row, Bits.of(frame.references[step.first] == frame.references[step.second]));
        }
    },
    IF {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            return row.follow((int) frame.primitives[step.first] != 0 ? step.onward : step.otherwise, frame);
        }
    },
    JUMP {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            return row.follow(step.onward, frame);
        }
    },
    SWITCH {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            int index = Arrays.binarySearch(step.keys, (int) frame.primitives[step.first]);
            return row.follow(index < 0 ? step.otherwise : step.cases[index], frame);
        }
    },
    CALL {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            return row.callDirectly(step, frame);
        }
    },
    CALL_VIRTUAL {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            return row.callVirtually(step, frame);
        }
    },
    CALL_REMEMBERED {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            return row.callRemembered(step, frame);
        }
    },
    CALL_REFLECTED {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            return row.callReflected(step, frame);
        }
    },
    RETURN {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            return row.leave(frame);
        }
    },
    RETURN_BITS {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.caller.primitives[frame.call.result] = frame.primitives[step.first];
            return row.leave(frame);
        }
    },
    RETURN_REFERENCE {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            frame.caller.references[frame.call.result] = frame.references[step.first];
            return row.leave(frame);
        }
    },
    THROW {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            row.operations.raise(frame.references[step.first]);
            return row.leave(frame);
        }
    },
    BAIL {
        @Override
        Step perform(Step step, Activation frame, Execution row) {
            throw new Stop(step.bail.status(), step.bail.reason());
        }
    };

    /** As constants, HotSpot inlines them. */
    private static final class Arithmetics {
        static final Ternary IADD = Arithmetic.IADD.function();
        static final Ternary ISUB = Arithmetic.ISUB.function();
        static final Ternary IAND = Arithmetic.IAND.function();
        static final Ternary IOR = Arithmetic.IOR.function();
        static final Ternary EQUAL = Arithmetic.EQUAL.function();
        static final Ternary LESS = Arithmetic.LESS.function();
        static final Ternary BELOW = Arithmetic.BELOW.function();
    }

    /** Returns the next step, or null at the row's end. */
    abstract Step perform(Step step, Activation frame, Execution row);

    private static Step branch(Step step, Activation frame, Execution row, long condition) {
        frame.primitives[step.result] = condition;
        return row.follow(condition != 0 ? step.onward : step.otherwise, frame);
    }
}
