package io.warpfuse.bridge.device.cuda;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.bridge.device.Kernel;
import io.warpfuse.bridge.device.ModuleCache;

/** @param firstStack a row's budget where threads have {@link StackBudget#LIMIT} */
record CudaKernel(ModuleCache<GpuFunction>.Lease lease, StackClaim stacks, Gpu gpu, boolean recursive, int firstStack)
        implements Kernel, Launchable {

    @Override
    public GpuFunction entry() {
        return lease.module();
    }

    @Override
    public int stackBytes() {
        return recursive ? firstStack + (int) stacks.bytes() - StackBudget.LIMIT : firstStack;
    }

    @Override
    public boolean growStack(int insufficient) {
        long wanted = (long) insufficient - firstStack + StackBudget.LIMIT + StackBudget.STEP;
        if (!recursive || wanted > StackBudget.MOST) return false;
        try {
            stacks.raise(wanted, gpu::requireStack);
            return true;
        } catch (DeviceException noRoom) {
            return false;
        }
    }

    @Override
    public void close() {
        stacks.close();
        lease.close();
    }
}
