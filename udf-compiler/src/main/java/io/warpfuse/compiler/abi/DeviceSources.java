package io.warpfuse.compiler.abi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The device code that ships in the jar. */
public final class DeviceSources {
    private static final List<String> HEADER_NAMES = List.of(
            "platform.cuh",
            "launch.cuh",
            "state.cuh",
            "nans.cuh",
            "arithmetic.cuh",
            "x86.cuh",
            "scratch.cuh",
            "locks.cuh",
            "blanks.cuh",
            "objects.cuh",
            "collector.cuh",
            "frames.cuh",
            "fills.cuh",
            "journal.cuh",
            "row.cuh",
            "udf.cuh",
            "udf_call.cuh");

    private static final Map<String, String> HEADERS = readHeaders();

    private DeviceSources() {}

    /** Every header that an operator or a generated row function may include, by name, in a fixed order. */
    public static Map<String, String> headers() {
        return HEADERS;
    }

    static String read(String name) {
        try (InputStream source = DeviceSources.class.getResourceAsStream("/io/warpfuse/compiler/device/" + name)) {
            return new String(Objects.requireNonNull(source, name).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, String> readHeaders() {
        Map<String, String> headers = new LinkedHashMap<>();
        HEADER_NAMES.forEach(name -> headers.put(name, read(name)));
        return Collections.unmodifiableMap(headers);
    }
}
