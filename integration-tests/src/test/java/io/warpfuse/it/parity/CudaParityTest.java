package io.warpfuse.it.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.it.harness.Backend;
import org.junit.jupiter.api.Test;

class CudaParityTest extends Parity {
    /** The reports do not count a test factory that is skipped, so this says it for the cases. */
    @Test
    void thereIsAGpu() {
        assertThat(backend().isGpu()).isTrue();
    }

    @Override
    Backend backend() {
        try {
            return Backend.cuda();
        } catch (DeviceException e) {
            return abort("No GPU: " + e.getMessage());
        }
    }
}
