package io.warpfuse.compiler.api;

import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.interpret.Outcome;
import io.warpfuse.compiler.model.JvmMethod;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;

/** Recognizes, by their idioms, the effects that happen only at a first use. It informs reports, never a kernel. */
final class FirstUses {
    private static final Pattern FILLS_A_CACHE = Pattern.compile(
            "(\\$lzycompute[$\\d]*|\\.computeIfAbsent|\\.getOrElseUpdate|\\.broadcast\\.Broadcast\\.value)\\(");
    private static final Pattern WRITES_A_FIELD = Pattern.compile("writes the (?:static )?field \\S+\\.(\\S+)");

    private FirstUses() {}

    /** Whether a first use is what stopped the row. */
    static boolean explain(Outcome outcome, CallPaths callPaths) {
        if (outcome.status() != RowStatus.EFFECT) return false;
        if (outcome.reason().endsWith(" is not initialized yet")) return true;
        if (outcome.callPath().stream().anyMatch(FILLS_A_CACHE.asPredicate())) return true;
        Matcher write = WRITES_A_FIELD.matcher(outcome.reason());
        return write.lookingAt()
                && outcome.callPath().stream()
                        .flatMap(frame -> callPaths.methodsOf(frame).stream())
                        .filter(JvmMethod::wasLoaded)
                        .anyMatch(method -> testsForNull(method, write.group(1)));
    }

    private static boolean testsForNull(JvmMethod method, String fieldName) {
        for (AbstractInsnNode instruction : method.node().instructions) {
            boolean reads = instruction.getOpcode() == Opcodes.GETFIELD || instruction.getOpcode() == Opcodes.GETSTATIC;
            if (reads && ((FieldInsnNode) instruction).name.equals(fieldName) && isNullTest(instruction.getNext())) {
                return true;
            }
        }
        return false;
    }

    /** The value may pass through a local variable first. Labels and line numbers have the opcode -1. */
    private static boolean isNullTest(AbstractInsnNode next) {
        return switch (next.getOpcode()) {
            case Opcodes.IFNULL, Opcodes.IFNONNULL -> true;
            case -1, Opcodes.DUP, Opcodes.ASTORE, Opcodes.ALOAD -> isNullTest(next.getNext());
            default -> false;
        };
    }
}
