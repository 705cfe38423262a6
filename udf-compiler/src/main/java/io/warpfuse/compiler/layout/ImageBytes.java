package io.warpfuse.compiler.layout;

import io.warpfuse.compiler.model.Bits;
import io.warpfuse.compiler.model.Storage;
import io.warpfuse.compiler.model.hotspot.JvmAccess;
import io.warpfuse.compiler.snapshot.CopyBudget;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sun.misc.Unsafe;

/**
 * An image's bytes, which are whole only on the device. Here they are pages, made as they are written to, and large
 * arrays stay where the witnesses have them.
 */
final class ImageBytes {
    private static final int PAGE_BYTES = 1 << 12;
    private static final int LEAST_BORROWED_BYTES = 2 * PAGE_BYTES;

    private record Borrowed(Object array, int bytes) {}

    private final CopyBudget.Account account;
    private final List<byte @Nullable []> pages = new ArrayList<>();
    private final NavigableMap<Integer, Borrowed> borrowed = new TreeMap<>();

    /** The pages that no earlier version has. */
    private final BitSet own = new BitSet();

    ImageBytes(CopyBudget.Account account) {
        this.account = account;
    }

    /** A version that can be written to while this one is read. It copies only the pages that change. */
    ImageBytes next() {
        ImageBytes next = new ImageBytes(account);
        next.pages.addAll(pages);
        next.borrowed.putAll(borrowed);
        return next;
    }

    /** The address is aligned, so the value lies within a page. */
    void put(int address, Storage storage, long bits) {
        Bits.write(pageAt(address), startOf(address), storage, bits);
    }

    void setBit(int address, int bit) {
        int at = address + bit / Byte.SIZE;
        pageAt(at)[at % PAGE_BYTES] |= (byte) (1 << (bit % Byte.SIZE));
    }

    /** In an aligned word. */
    void setBits(int address, long bits) {
        put(address, Storage.LONG, Bits.read(pageAt(address), startOf(address), Storage.LONG) | bits);
    }

    /** @param array of primitives, which will never change */
    void putElements(int address, Object array, int bytes) {
        if (bytes >= LEAST_BORROWED_BYTES) {
            borrowed.put(address, new Borrowed(array, bytes));
            return;
        }
        for (int done = 0; done < bytes; ) {
            int at = address + done;
            int count = Math.min(bytes - done, PAGE_BYTES - at % PAGE_BYTES);
            JvmAccess.UNSAFE.copyMemory(array, elementsOf(array) + done, pageAt(at), startOf(at), count);
            done += count;
        }
    }

    /** The target is given as {@code Unsafe} takes it. */
    void copy(int from, int count, @Nullable Object base, long offset) {
        int end = from + count;
        for (int at = from; at < end; ) {
            int size = Math.min(end - at, PAGE_BYTES - at % PAGE_BYTES);
            Map.Entry<Integer, Borrowed> last = borrowed.floorEntry(at);
            int inside = last == null ? 0 : last.getKey() + last.getValue().bytes() - at;
            if (last != null && inside > 0) {
                Object array = last.getValue().array();
                size = Math.min(end - at, inside);
                JvmAccess.UNSAFE.copyMemory(
                        array, elementsOf(array) + at - last.getKey(), base, offset + at - from, size);
            } else {
                size = Math.min(size, Objects.requireNonNullElse(borrowed.higherKey(at), end) - at);
                byte[] page = at / PAGE_BYTES < pages.size() ? pages.get(at / PAGE_BYTES) : null;
                if (page == null) JvmAccess.UNSAFE.setMemory(base, offset + at - from, size, (byte) 0);
                else JvmAccess.UNSAFE.copyMemory(page, startOf(at), base, offset + at - from, size);
            }
            at += size;
        }
    }

    private byte[] pageAt(int address) {
        int number = address / PAGE_BYTES;
        while (pages.size() <= number) pages.add(null);
        byte[] page = pages.get(number);
        if (page == null || !own.get(number)) {
            account.charge(PAGE_BYTES);
            page = page == null ? new byte[PAGE_BYTES] : page.clone();
            own.set(number);
            pages.set(number, page);
        }
        return page;
    }

    private static long startOf(int address) {
        return (long) Unsafe.ARRAY_BYTE_BASE_OFFSET + address % PAGE_BYTES;
    }

    private static long elementsOf(Object array) {
        return Bits.elementOffset(array, Storage.BYTE, 0);
    }
}
