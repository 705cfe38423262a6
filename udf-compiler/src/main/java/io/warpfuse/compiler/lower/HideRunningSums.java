package io.warpfuse.compiler.lower;

import io.warpfuse.compiler.ir.Arithmetic;
import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Kind;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Keeps nvJitLink from reasoning about a sum that a loop carries. If it grows with the square of the turns, and its
 * lowest bit ends the loop, the linker divides by zero and takes the JVM with it. That bit can be asked for in many
 * ways, so it is the sum that is hidden, wherever it could reach a next turn. The mark costs no instruction.
 */
final class HideRunningSums {
    private static final Set<Arithmetic> ADDITIONS =
            EnumSet.of(Arithmetic.IADD, Arithmetic.ISUB, Arithmetic.LADD, Arithmetic.LSUB);
    private static final Set<Arithmetic> CONVERSIONS =
            EnumSet.of(Arithmetic.I2L, Arithmetic.I2B, Arithmetic.I2C, Arithmetic.I2S, Arithmetic.L2I);

    private HideRunningSums() {}

    static void run(Graph graph) {
        List<Block> blocks = graph.blocks();
        Set<Value> sums = new HashSet<>();
        Set<Value> passedOn = new HashSet<>();
        for (Block block : blocks) {
            for (Value value : block.instructions()) {
                if (isSumOfVariables(value, sums)) sums.add(value);
                if (value.op() == Op.PUT_FIELD || value.op() == Op.ARRAY_STORE) {
                    passedOn.add(value.input(value.inputCount() - 1));
                }
            }
            Exit exit = block.exit();
            exit.edges().forEach(edge -> passedOn.addAll(edge.arguments()));
            if (exit.type() == Exit.Type.RETURN && exit.hasOperand()) passedOn.add(exit.operand());
        }
        sums.retainAll(passedOn);
        blocks.forEach(block -> hide(sums, block));
    }

    private static boolean isSumOfVariables(Value value, Set<Value> sums) {
        if (value.op() != Op.ARITHMETIC) return false;
        boolean adds = ADDITIONS.contains(value.arithmetic());
        return (adds && value.inputs().stream().noneMatch(Value::isConstant))
                || ((adds || CONVERSIONS.contains(value.arithmetic()))
                        && value.inputs().stream().anyMatch(sums::contains));
    }

    private static void hide(Set<Value> sums, Block block) {
        List<Value> instructions = List.copyOf(block.instructions());
        block.instructions().clear();
        for (Value value : instructions) {
            if (sums.contains(value)) {
                Value sum = block.add(value.withInputs(value.inputs()));
                value.replaceWith(block.add(value.kind() == Kind.LONG ? Arithmetic.LOPAQUE : Arithmetic.IOPAQUE, sum));
            } else {
                block.add(value);
            }
        }
    }
}
