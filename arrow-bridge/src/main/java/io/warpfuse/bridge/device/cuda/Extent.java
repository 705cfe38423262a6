package io.warpfuse.bridge.device.cuda;

/** The size of a grid, in blocks, or of a block, in threads. */
public record Extent(int x, int y, int z) {
    public Extent(int x) {
        this(x, 1, 1);
    }
}
