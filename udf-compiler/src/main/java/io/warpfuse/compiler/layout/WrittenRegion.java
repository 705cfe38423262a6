package io.warpfuse.compiler.layout;

import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.Storage;
import io.warpfuse.compiler.snapshot.Written;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of an image that holds the objects that rows write to; {@code scratch.cuh} reads it. It is two sizes, of all the
 * objects and of those with stand-ins; the objects, in pages; and for each page three masks with a bit for each byte: of those
 * that a row may leave changed, of those that it must write before it reads them, and of those whose changes end with it. What is hidden is zero in the image.
 */
final class WrittenRegion {
    private static final int HEADER_BYTES = 8;
    private static final int PAGE_BYTES = Long.SIZE;
    private static final int MAY_CHANGE = 0;
    private static final int WRITE_FIRST = Long.BYTES;
    private static final int DROPPED = 2 * Long.BYTES;
    private static final int MASK_BYTES = 3 * Long.BYTES;

    private final Layout layout;
    private final List<Written> objects;
    private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();
    private final int[] addresses;
    private final int start;
    private final int standInBytes;
    private final int pages;

    /** @param objects those with stand-ins first */
    WrittenRegion(Layout layout, List<Written> objects) {
        this.layout = layout;
        this.objects = objects;
        addresses = new int[objects.size()];
        start = layout.fixedBytes() + HEADER_BYTES;
        int used = 0;
        int withStandIns = 0;
        for (Written object : objects) {
            addresses[numbers.size()] = start + used + Layout.WORD;
            numbers.put(object.live(), numbers.size());
            used += Layout.WORD + (int) layout.sizeOf(object.live());
            if (object.standIn() != null) withStandIns = used;
        }
        standInBytes = withStandIns;
        pages = (used + PAGE_BYTES - 1) / PAGE_BYTES;
    }

    int end() {
        return layout.keepsJournal() ? start + pages * (PAGE_BYTES + MASK_BYTES) : layout.fixedBytes();
    }

    List<Written> objects() {
        return objects;
    }

    /** Its place among {@link #objects}, or -1. */
    int numberOf(Object live) {
        return objects.isEmpty() ? -1 : numbers.getOrDefault(live, -1);
    }

    @Nullable
    Written find(Object live) {
        int number = numberOf(live);
        return number < 0 ? null : objects.get(number);
    }

    int addressOf(int number) {
        return addresses[number];
    }

    void writeMasks(ImageBytes image) {
        image.put(layout.fixedBytes(), Storage.INT, (long) pages * PAGE_BYTES);
        image.put(layout.fixedBytes() + Integer.BYTES, Storage.INT, standInBytes);
        for (int number = 0; number < addresses.length; number++)
            writeMasks(image, objects.get(number), addresses[number]);
    }

    private void writeMasks(ImageBytes image, Written object, int address) {
        JvmClass type = JvmClass.of(object.live().getClass());
        if (object.isDisposable()) {
            mask(image, DROPPED, address, (int) layout.sizeOf(object.live()));
            return;
        } else if (type.isArray()) {
            int width = type.elementStorage().bytes();
            BitSet scratch = object.scratch();
            for (int from = scratch.nextSetBit(0), to; from >= 0; from = scratch.nextSetBit(to)) {
                to = scratch.nextClearBit(from);
                mask(image, MAY_CHANGE, address + Layout.ARRAY_ELEMENTS + from * width, (to - from) * width);
                mask(image, WRITE_FIRST, address + Layout.ARRAY_ELEMENTS + from * width, (to - from) * width);
            }
            return;
        }
        for (JvmField field : layout.fieldsOf(type)) {
            if (!object.hides(field.slot())) continue;
            int place = address + layout.offsetOf(field);
            boolean isScratch = object.scratch().get(field.slot());
            if (isScratch) mask(image, MAY_CHANGE, place, field.storage().bytes());
            if (!isScratch || !field.isTally())
                mask(image, WRITE_FIRST, place, field.storage().bytes());
        }
    }

    private void mask(ImageBytes image, int which, int address, int width) {
        for (int offset = address - start, end = offset + width, count; offset < end; offset += count) {
            count = Math.min(end - offset, PAGE_BYTES - offset % PAGE_BYTES);
            long bits = -1L >>> (Long.SIZE - count) << (offset % PAGE_BYTES);
            image.setBits(start + pages * PAGE_BYTES + offset / PAGE_BYTES * MASK_BYTES + which, bits);
        }
    }
}
