package io.warpfuse.compiler.toolchain;

import io.warpfuse.compiler.abi.DeviceSources;
import io.warpfuse.compiler.abi.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * C++ to compile.
 *
 * @param name what diagnostics call it
 * @param headers texts that it can include, by name
 */
public record Source(String name, String text, Map<String, String> headers) {
    public Source {
        text = withoutMark(text);
        headers = headers.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, header -> withoutMark(header.getValue())));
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

    // Editors on Windows begin a file with a byte-order mark, which NVRTC takes for a token.
    private static String withoutMark(String text) {
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    public Digest digest() {
        List<String> parts = new ArrayList<>(List.of(name, text));
        new TreeMap<>(headers).forEach((header, content) -> parts.addAll(List.of(header, content)));
        return Digest.of(parts);
    }
}
