package io.warpfuse.bridge.device;

/**
 * What a device holds at one moment.
 *
 * @param streams those that are open
 * @param gpuBytes the GPU's used memory as the driver counts it, over all processes; 0 where that is not known
 */
public record DeviceUsage(Pool pinned, Pool device, int streams, Modules modules, long gpuBytes) {
    public static final DeviceUsage NONE = new DeviceUsage(new Pool(0, 0), new Pool(0, 0), 0, new Modules(0, 0), 0);

    /** Idle blocks are kept for reuse. */
    public record Pool(long usedBytes, long idleBytes) {
        public long heldBytes() {
            return usedBytes + idleBytes;
        }
    }

    /** Each open {@link Kernel} is one lease. */
    public record Modules(int loaded, int leases) {}
}
