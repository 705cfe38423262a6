package io.warpfuse.bridge.differential;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.Devices;
import io.warpfuse.bridge.device.cuda.Gpus;

class CudaDifferentialTest extends DifferentialContract {
    @Override
    Device open() {
        Gpus.assumePresent();
        return Devices.openCuda(OPTIONS);
    }
}
