package io.warpfuse.bridge.api;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.Devices;
import io.warpfuse.bridge.device.cuda.Gpus;

class CudaKernelTest extends KernelContract {
    @Override
    Device open() {
        Gpus.assumePresent();
        // The deepest regex needs 22 KiB of stack for each of an H100's 270,000 threads.
        return Devices.openCuda(OPTIONS.withCaps(OPTIONS.hostBytes(), 12L << 30));
    }
}
