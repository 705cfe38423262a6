package io.warpfuse.compiler.interpret.step;

import io.warpfuse.compiler.ir.Arithmetic.Ternary;
import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Homes;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.Storage;

/** An instruction or an exit, decoded. Its operands are slots of an {@link Activation}. */
@SuppressWarnings("NullAway.Init") // The decoder sets the fields that the action reads.
final class Step {
    final Action action;
    final Block block;
    int line;
    Step next;

    int result;
    int first;
    int second;
    int third;

    Value value;
    Ternary function;
    TypeTest test;
    JvmField field;
    Storage storage;
    /** Its name in the profile, if it has {@link Homes}. */
    Object access;
    /** Those that the profile has been told of. */
    int homes;

    /** Where a jump goes, a branch if its condition holds, and a call if it returns. */
    Link onward;

    /** Where a branch goes otherwise, and a call if it throws. */
    Link otherwise;

    /** A switch's keys in rising order. It has a link for each, and {@link #otherwise}. */
    int[] keys;

    Link[] cases;
    CallSite call;
    Exit.Bail bail;

    Step(Action action, Block block) {
        this.action = action;
        this.block = block;
    }
}
