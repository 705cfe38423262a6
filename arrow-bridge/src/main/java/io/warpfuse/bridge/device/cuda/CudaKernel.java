package io.warpfuse.bridge.device.cuda;

import io.warpfuse.bridge.device.Kernel;
import io.warpfuse.bridge.device.ModuleCache;

record CudaKernel(ModuleCache<GpuFunction>.Lease lease, int stackBytes) implements Kernel {
    @Override
    public void close() {
        lease.close();
    }
}
