package io.warpfuse.compiler.store;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.warpfuse.compiler.abi.DividedSource;
import io.warpfuse.compiler.abi.RowCosts;
import io.warpfuse.compiler.emit.Emitter;
import io.warpfuse.compiler.ir.DeviceCode;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.MathFunction;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.layout.Layout;
import io.warpfuse.compiler.layout.Usage;
import io.warpfuse.compiler.model.LoadedCode;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * What is left of a program once its source is written.
 *
 * @param allocates whether rows need a heap
 * @param mathFunctions those that the source calls and does not define, since they depend on the host
 * @param approximates whether hand-written code calls a transcendental function of the device's
 */
public record Emitted(
        String source,
        Layout layout,
        LoadedCode code,
        boolean allocates,
        List<MathFunction> mathFunctions,
        boolean approximates,
        RowCosts costs) {
    public static Emitted of(Program lowered) {
        return of(lowered, new Layout(lowered));
    }

    /**
     * For the program that follows this one. Where this is in fragments, the next keeps its numbers, so that most of them
     * stay the same. A small one does not depend on its past, and so is found in a cache whichever rows came first.
     */
    public Emitted next(Program lowered) {
        if (DividedSource.parse(source).isEmpty()) return of(lowered);
        return of(lowered, new Layout(Usage.of(lowered).following(layout.usage())));
    }

    private static Emitted of(Program lowered, Layout layout) {
        List<Value> instructions =
                lowered.graphs().stream().flatMap(Graph::instructions).toList();
        return new Emitted(
                Emitter.emit(lowered, layout),
                layout,
                lowered.assumptions().loadedCode(),
                lowered.deviceCode().map(DeviceCode::allocates).orElse(false)
                        || instructions.stream().anyMatch(Value::isAllocation)
                        || !lowered.selfRecursive().isEmpty(),
                instructions.stream()
                        .filter(value -> value.op() == Op.MATH)
                        .map(Value::mathFunction)
                        .distinct()
                        .sorted(Comparator.comparing(MathFunction::key))
                        .toList(),
                lowered.deviceCode().map(DeviceCode::approximates).orElse(false),
                lowered.costs());
    }

    void write(Output sink, ClassTable classes, Origins origins) {
        Usage usage = layout.usage();
        sink.writeString(source);
        Lists.write(sink, usage.operations(), operation -> sink.writeString(operation.name()));
        Lists.write(sink, usage.fields(), field -> classes.write(sink, field));
        Lists.write(sink, usage.statics(), field -> classes.write(sink, field));
        Lists.write(sink, usage.classes(), type -> classes.write(sink, type));
        Lists.write(sink, usage.testedTypes(), type -> classes.write(sink, type));
        Lists.write(sink, usage.constants(), constant -> sink.writeInt(origins.numberOf(Value.object(constant))));
        Lists.write(sink, code.methods(), method -> classes.write(sink, method));
        sink.writeBoolean(allocates);
        Lists.write(sink, mathFunctions, function -> sink.writeString(function.key()));
        sink.writeBoolean(approximates);
        sink.writeLong(costs.instructions());
        sink.writeLong(costs.bytes());
    }

    /** @param values what each origin gives in this JVM */
    static Emitted read(Input input, ClassTable classes, List<Value> values) {
        String source = input.readString();
        Usage usage = new Usage(
                Lists.readSet(input, () -> Op.valueOf(input.readString())),
                Lists.readSet(input, () -> classes.readField(input)),
                Lists.readSet(input, () -> classes.readField(input)),
                Lists.readSet(input, () -> classes.read(input)),
                Lists.readSet(input, () -> classes.read(input)),
                Lists.read(
                        input,
                        () -> Objects.requireNonNull(values.get(input.readInt()).subject())));
        LoadedCode code = new LoadedCode(Lists.read(input, () -> classes.readMethod(input)));
        return new Emitted(
                source,
                new Layout(usage),
                code,
                input.readBoolean(),
                Lists.read(input, () -> MathFunction.of(input.readString()).orElseThrow()),
                input.readBoolean(),
                RowCosts.LIGHT.including(input.readLong(), input.readLong()));
    }
}
