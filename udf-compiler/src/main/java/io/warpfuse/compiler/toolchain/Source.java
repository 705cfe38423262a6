package io.warpfuse.compiler.toolchain;

import io.warpfuse.compiler.abi.DeviceSources;
import io.warpfuse.compiler.abi.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * C++ to compile.
 *
 * @param name what diagnostics call it
 * @param headers texts that it can include, by name
 */
public record Source(String name, String text, Map<String, String> headers) {
    public Source {
        headers = Map.copyOf(headers);
    }

    public Source(String name, String text) {
        this(name, text, Map.of());
    }

    /** A generated row function, with the headers that ship in the jar. */
    public static Source ofRow(String text) {
        return new Source("row.cu", text, DeviceSources.headers());
    }

    public static Source of(Operator operator) {
        return new Source("operator.cu", operator.source(), DeviceSources.headers());
    }

    public Digest digest() {
        List<String> parts = new ArrayList<>(List.of(name, text));
        new TreeMap<>(headers).forEach((header, content) -> parts.addAll(List.of(header, content)));
        return Digest.of(parts);
    }
}
