package io.warpfuse.bridge.device;

import io.warpfuse.bridge.device.cuda.CudaDevice;
import io.warpfuse.bridge.device.host.HostDevice;

/** Opens devices. A failure is a {@link DeviceException} whose message is one line that says why. */
public final class Devices {
    private Devices() {}

    /** Fails quickly where there is no driver or no GPU, before any compiler library is loaded. */
    public static Device openCuda(DeviceOptions options) {
        return DeviceException.translate(() -> CudaDevice.open(options));
    }

    public static Device openHost(DeviceOptions options) {
        return DeviceException.translate(() -> new HostDevice(options));
    }
}
