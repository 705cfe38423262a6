package io.warpfuse.it.parity;

import static org.junit.jupiter.api.Assumptions.abort;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.it.harness.Backend;

class CudaParityTest extends Parity {
    @Override
    Backend backend() {
        try {
            return Backend.cuda();
        } catch (DeviceException e) {
            return abort("No GPU: " + e.getMessage());
        }
    }
}
