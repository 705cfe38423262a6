package io.warpfuse.compiler.layout;

import io.warpfuse.compiler.model.JvmClass;
import io.warpfuse.compiler.model.JvmField;
import io.warpfuse.compiler.model.Storage;
import io.warpfuse.compiler.snapshot.ScratchMap;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The part of an image that holds the objects that rows write to; {@code scratch.cuh} reads it. It is its objects'
 * size and the image's number, those objects, and then two masks of their size: of the bytes that a row may leave
 * changed, and of those that it must write before it reads them. Scratch is zero in the image.
 */
final class ScratchRegion {
    static final int HEADER_BYTES = 8;
    static final int MASKS = 2;

    private static final AtomicInteger IMAGES = new AtomicInteger();
    private static final BitSet NONE = new BitSet();

    private final Layout layout;
    private final IdentityHashMap<Object, BitSet> scratch = new IdentityHashMap<>();

    ScratchRegion(Layout layout) {
        this.layout = layout;
    }

    static int nextImageNumber() {
        return IMAGES.incrementAndGet();
    }

    void add(ScratchMap.Written object) {
        scratch.put(object.live(), object.scratch());
    }

    /** The slots or indexes whose live values do not matter. */
    BitSet scratchOf(Object live) {
        return scratch.getOrDefault(live, NONE);
    }

    /** @param size of all the region's objects */
    void writeMasks(ImageBytes image, Map<Object, Integer> addresses, int size) {
        scratch.forEach((live, indexes) -> {
            JvmClass type = JvmClass.of(live.getClass());
            int start = addresses.getOrDefault(live, 0);
            if (type.isArray()) {
                int width = type.elementStorage().bytes();
                indexes.stream()
                        .forEach(index ->
                                mask(image, start + Layout.ARRAY_ELEMENTS + index * width, width, size, MASKS));
                return;
            }
            for (JvmField field : layout.fieldsOf(type)) {
                int masks = field.isTally() ? 1 : MASKS;
                if (indexes.get(field.slot()))
                    mask(image, start + layout.offsetOf(field), field.storage().bytes(), size, masks);
            }
        });
    }

    private static void mask(ImageBytes image, int address, int width, int size, int masks) {
        for (int mask = 1; mask <= masks; mask++) {
            for (int i = 0; i < width; i++) image.put(address + mask * size + i, Storage.BYTE, -1);
        }
    }
}
