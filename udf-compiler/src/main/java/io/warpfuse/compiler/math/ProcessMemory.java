package io.warpfuse.compiler.math;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.warpfuse.compiler.model.UnsupportedCodeException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** This process's memory, read as a file: a bad address is an error from the kernel, never a signal. */
final class ProcessMemory implements CodeMemory, AutoCloseable {
    private static final int PAGE_BYTES = 4096;

    private record Range(long start, long end) {}

    private final List<Range> libraries = new ArrayList<>();
    private final Map<Long, byte[]> pages = new HashMap<>();
    private final RandomAccessFile file;

    ProcessMemory() throws IOException {
        try (InputStream maps = new FileInputStream("/proc/self/maps")) {
            findLibraries(new String(maps.readAllBytes(), ISO_8859_1).lines().toList());
        }
        file = new RandomAccessFile("/proc/self/mem", "r");
    }

    /** A library's zeroed data is the nameless mapping right after its own. */
    private void findLibraries(List<String> mappings) {
        long libraryEnd = 0;
        for (String mapping : mappings) {
            boolean named = mapping.contains("/libjvm.so") || mapping.contains("/libjava.so");
            if (!named && libraryEnd == 0) continue;
            String[] fields = mapping.split("-", 2);
            long start = Long.parseUnsignedLong(fields[0], 16);
            long end = Long.parseUnsignedLong(fields[1].substring(0, fields[1].indexOf(' ')), 16);
            if (named || (start == libraryEnd && mapping.strip().endsWith(" 0"))) libraries.add(new Range(start, end));
            libraryEnd = named ? end : 0;
        }
    }

    @Override
    public int byteAt(long address) {
        return pages.computeIfAbsent(address & -PAGE_BYTES, this::readPage)[(int) (address & (PAGE_BYTES - 1))] & 0xFF;
    }

    @Override
    public boolean isLibrary(long address) {
        for (Range range : libraries) {
            if (address >= range.start() && address < range.end()) return true;
        }
        return false;
    }

    /** The C string at an address. */
    String textAt(long address) {
        StringBuilder text = new StringBuilder();
        for (long at = address; byteAt(at) != 0; at++) text.append((char) byteAt(at));
        return text.toString();
    }

    private byte[] readPage(long address) {
        byte[] page = new byte[PAGE_BYTES];
        try {
            file.seek(address);
            file.readFully(page);
            return page;
        } catch (IOException e) {
            throw new UnsupportedCodeException("a part of the JVM's memory cannot be read", e);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
