package io.warpfuse.compiler.pass;

import io.warpfuse.compiler.intrinsic.RememberedCalls;
import io.warpfuse.compiler.ir.Arithmetic;
import io.warpfuse.compiler.ir.Assumptions;
import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Edge;
import io.warpfuse.compiler.ir.Exit;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.Kind;
import java.lang.reflect.Array;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Replaces operations and branches whose outcome their inputs' definitions already show. */
final class FoldConstants implements Pass {
    private static final Value NOTHING = Value.zero(Kind.VOID);
    private static final Value ZERO = Value.constant(0);
    private static final Value ONE = Value.constant(1);

    private static final Set<Arithmetic> COMPARISONS = EnumSet.of(Arithmetic.EQUAL, Arithmetic.LESS, Arithmetic.BELOW);

    /** Those that give their first operand if the second is zero. */
    private static final Set<Arithmetic> KEPT_BY_ZERO =
            EnumSet.of(Arithmetic.IADD, Arithmetic.ISUB, Arithmetic.ISHL, Arithmetic.ISHR, Arithmetic.IUSHR);

    private final Assumptions assumptions;

    FoldConstants(Assumptions assumptions) {
        this.assumptions = assumptions;
    }

    @Override
    public boolean run(Graph graph) {
        boolean changed = false;
        for (Block block : graph.blocks()) {
            for (Value value : block.instructions()) {
                Value folded = fold(value);
                if (folded != null) value.replaceWith(folded);
            }
            changed |= block.instructions().removeIf(Value::isReplaced);
            changed |= foldExit(block);
        }
        return changed;
    }

    private static boolean foldExit(Block block) {
        Exit exit = block.exit();
        if (exit.type() != Exit.Type.BRANCH && exit.type() != Exit.Type.SWITCH) return false;
        Value operand = exit.operand();
        if (operand.isConstant()) {
            block.end(Exit.jump(exit.edgeFor((int) operand.bits())));
            return true;
        }
        if (exit.type() == Exit.Type.BRANCH && choosesTruth(block, exit)) return true;
        boolean negation = exit.type() == Exit.Type.BRANCH && isNegation(operand);
        if (negation) block.end(Exit.branch(operand.input(0), exit.edge(1), exit.edge(0)));
        return negation;
    }

    /** Whether it is always 0 or 1. */
    private static boolean isTruth(Value value) {
        return switch (value.op()) {
            case SAME, HAS_CLASS, INSTANCE_OF -> true;
            case ARITHMETIC -> COMPARISONS.contains(value.arithmetic());
            default -> false;
        };
    }

    private static boolean isNegation(Value value) {
        return value.subject() == Arithmetic.EQUAL && value.input(1).isSameAs(ZERO);
    }

    /** Bytecode has no comparison that gives a boolean, so it branches to merge a 1 and a 0. */
    private static boolean choosesTruth(Block block, Exit branch) {
        Edge whenTrue = branch.edge(0);
        Edge whenFalse = branch.edge(1);
        if (whenTrue.target() != whenFalse.target()
                || whenTrue.target().parameters().size() != 1) return false;
        boolean negated = whenTrue.argument(0).isSameAs(ZERO);
        if (!(negated ? whenFalse : whenTrue).argument(0).isSameAs(ONE)
                || !(negated ? whenTrue : whenFalse).argument(0).isSameAs(ZERO)) return false;
        Value isFalse = block.add(Arithmetic.EQUAL, branch.operand(), ZERO);
        block.end(
                Exit.jump(Edge.to(whenTrue.target(), negated ? isFalse : block.add(Arithmetic.EQUAL, isFalse, ZERO))));
        return true;
    }

    private @Nullable Value fold(Value value) {
        if (value.inputCount() == 0) return null;
        Value first = value.input(0);
        JvmClass exact = first.exactClass();
        return switch (value.op()) {
            case ARITHMETIC -> arithmetic(value);
            case SAME -> same(first, value.input(1));
            case HAS_CLASS -> exact == null ? null : Value.constant(exact == value.type());
            case INSTANCE_OF ->
                first.isNull()
                        ? Value.constant(false)
                        : exact == null ? null : Value.constant(exact.isSubtypeOf(value.type()));
            case GET_CLASS -> exact == null || exact.isLambda() ? null : Value.object(exact.requireLive());
            case ARRAY_LENGTH -> length(first, exact);
            case GET_FIELD ->
                exact != null && exact.isSubtypeOf(value.field().owner()) ? field(first, value.field()) : null;
            case REQUIRE_STORABLE -> isStorable(exact, value.input(1)) ? NOTHING : null;
            case CALL ->
                value.method() == RememberedCalls.TEXT_EQUALITY && first.subject() instanceof String text
                        ? Value.constant(text.equals(value.input(1).subject()))
                        : null;
            default -> null;
        };
    }

    private static @Nullable Value arithmetic(Value value) {
        Arithmetic arithmetic = value.arithmetic();
        Value first = value.input(0);
        Value last = value.input(value.inputCount() - 1);
        Value second = value.inputCount() > 2 ? value.input(1) : last;
        if (first.isConstant() && second.isConstant() && last.isConstant()) {
            return Value.constant(value.kind(), arithmetic.apply(first.bits(), second.bits(), last.bits()));
        }
        if (KEPT_BY_ZERO.contains(arithmetic) && last.isSameAs(ZERO)) return first;
        if (isNegation(value) && isNegation(first) && isTruth(first.input(0))) return first.input(0);
        // A cast tests "is an instance, or is null".
        if (arithmetic != Arithmetic.IOR || first.isConstant() == last.isConstant()) return null;
        Value known = first.isConstant() ? first : last;
        Value other = first.isConstant() ? last : first;
        return known.bits() == 0 ? other : known.bits() == 1 && isTruth(other) ? known : null;
    }

    private static @Nullable Value same(Value first, Value second) {
        if (first.isSameAs(second)) return Value.constant(true);
        boolean distinct = (isUnique(first) && isUnique(second))
                || (first.isNull() && second.isNeverNull())
                || (second.isNull() && first.isNeverNull());
        return distinct ? Value.constant(false) : null;
    }

    private static boolean isUnique(Value reference) {
        return reference.isConstant() || reference.isAllocation();
    }

    private static @Nullable Value length(Value array, @Nullable JvmClass exact) {
        if (array.op() == Op.NEW_ARRAY || array.op() == Op.NEW_ARRAY_LIKE) return array.input(array.inputCount() - 1);
        return array.isConstant() && exact != null && exact.isArray()
                ? Value.constant(Array.getLength(array.subject()))
                : null;
    }

    private @Nullable Value field(Value holder, JvmField field) {
        if (holder.op() == Op.BOX) return holder.input(0);
        // Reflection and deserialization can change a user's final field.
        boolean trusted = field.isFinal() && field.owner().isPlatform();
        Value original = holder.op() == Op.CLONE ? holder.input(0) : holder;
        return original.isConstant() && trusted ? assumptions.read(field, original.subject()) : null;
    }

    private static boolean isStorable(@Nullable JvmClass array, Value element) {
        if (element.isNull()) return true;
        if (array == null || !array.isArray()) return false;
        JvmClass exact = element.exactClass();
        return (exact == null ? JvmClass.of(Object.class) : exact).isSubtypeOf(array.component());
    }
}
