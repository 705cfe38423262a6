package io.warpfuse.compiler.interpret;

import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Edge;
import io.warpfuse.compiler.ir.Value;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values of one call. Each has a primitive half and a reference half, of which its kind uses one. */
final class Activation {
    private final long[] primitives;
    private final @Nullable Object[] references;

    Activation(int valueCount) {
        primitives = new long[valueCount];
        references = new Object[valueCount];
    }

    long bits(Value value) {
        return value.isConstant() ? value.bits() : primitives[value.id()];
    }

    @Nullable
    Object reference(Value value) {
        return value.isConstant() ? value.subject() : references[value.id()];
    }

    int intInput(Value instruction, int index) {
        return (int) bits(instruction.input(index));
    }

    /** An input that an earlier check has shown not to be null. */
    Object objectInput(Value instruction, int index) {
        return Objects.requireNonNull(reference(instruction.input(index)));
    }

    void set(Value value, long bits) {
        primitives[value.id()] = bits;
    }

    void set(Value value, @Nullable Object reference) {
        references[value.id()] = reference;
    }

    void copy(Value to, Activation source, Value from) {
        set(to, source.bits(from));
        set(to, source.reference(from));
    }

    /** Passes an edge's arguments, all at once, since one may be another's parameter. */
    Block follow(Edge edge) {
        List<Value> parameters = edge.target().parameters();
        int count = parameters.size();
        if (count > 0) {
            Activation passed = new Activation(count);
            for (int i = 0; i < count; i++) {
                passed.primitives[i] = bits(edge.argument(i));
                passed.references[i] = reference(edge.argument(i));
            }
            for (int i = 0; i < count; i++) {
                set(parameters.get(i), passed.primitives[i]);
                set(parameters.get(i), passed.references[i]);
            }
        }
        return edge.target();
    }
}
