package io.warpfuse.bridge.launch;

import java.util.function.IntToLongFunction;

/** The order in which a slow kernel's rows are launched. Rows of like size tend to take like paths for as long, and the longest should begin first. */
final class RowOrder {
    private static final int SIZE_CLASSES = 1024;

    private RowOrder() {}

    /** A counting sort, since a batch can have rows that take the host only some tens of nanoseconds. */
    static int[] longestFirst(int[] rows, IntToLongFunction sizeOf) {
        long[] sizes = new long[rows.length];
        long most = 0;
        for (int index = 0; index < rows.length; index++) {
            sizes[index] = sizeOf.applyAsLong(rows[index]);
            most = Math.max(most, sizes[index]);
        }
        int shift = Long.SIZE - Long.numberOfLeadingZeros(most / SIZE_CLASSES);
        int[] next = new int[SIZE_CLASSES];
        for (long size : sizes) next[(int) (size >>> shift)]++;
        for (int kind = SIZE_CLASSES - 1, start = 0; kind >= 0; kind--) {
            int count = next[kind];
            next[kind] = start;
            start += count;
        }
        int[] ordered = new int[rows.length];
        for (int index = 0; index < rows.length; index++) ordered[next[(int) (sizes[index] >>> shift)]++] = rows[index];
        return ordered;
    }
}
