package io.warpfuse.compiler.store;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A count, and then as many items. */
final class Lists {
    private Lists() {}

    static <T> void write(Output sink, Collection<T> items, Consumer<T> writer) {
        sink.writeVarInt(items.size(), true);
        items.forEach(writer);
    }

    static void forEach(Input source, Runnable reader) {
        for (int left = source.readVarInt(true); left > 0; left--) reader.run();
    }

    static <T> List<T> read(Input source, Supplier<T> reader) {
        List<T> items = new ArrayList<>();
        forEach(source, () -> items.add(reader.get()));
        return items;
    }

    static <T> Set<T> readSet(Input source, Supplier<T> reader) {
        return new LinkedHashSet<>(read(source, reader));
    }
}
