package io.warpfuse.it.faults;

import io.warpfuse.bridge.device.cuda.Driver;
import java.util.ArrayList;
import java.util.List;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** Takes all of the first GPU's free memory, in a context of its own, as another program would. */
final class Ballast implements AutoCloseable {
    private static final long SMALLEST_BLOCK = 4096;

    private final CUcontext context = new CUcontext();
    private final List<CUdeviceptr> blocks = new ArrayList<>();
    private long bytes;

    Ballast() {
        long size = Long.highestOneBit(Driver.describe(0).memoryBytes());
        CUdevice device = new CUdevice();
        check(JCudaDriver.cuDeviceGet(device, 0));
        check(JCudaDriver.cuCtxCreate(context, 0, device));
        while (size >= SMALLEST_BLOCK) {
            CUdeviceptr block = new CUdeviceptr();
            int result = JCudaDriver.cuMemAlloc(block, size);
            if (result == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
                size /= 2;
            } else {
                check(result);
                blocks.add(block);
                bytes += size;
            }
        }
    }

    long bytes() {
        return bytes;
    }

    @Override
    public void close() {
        check(JCudaDriver.cuCtxSetCurrent(context));
        blocks.forEach(block -> check(JCudaDriver.cuMemFree(block)));
        check(JCudaDriver.cuCtxDestroy(context));
    }

    private static void check(int result) {
        if (result != CUresult.CUDA_SUCCESS) {
            throw new IllegalStateException("The driver failed with " + CUresult.stringFor(result));
        }
    }
}
