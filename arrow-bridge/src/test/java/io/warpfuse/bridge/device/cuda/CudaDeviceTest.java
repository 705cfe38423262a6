package io.warpfuse.bridge.device.cuda;

import io.warpfuse.bridge.device.Device;
import io.warpfuse.bridge.device.DeviceContract;
import io.warpfuse.bridge.device.Devices;

class CudaDeviceTest extends DeviceContract {
    @Override
    protected Device open() {
        Gpus.assumePresent();
        return Devices.openCuda(OPTIONS);
    }
}
