package io.warpfuse.it.parity;

import io.warpfuse.it.harness.Backend;

class HostParityTest extends Parity {
    @Override
    Backend backend() {
        return Backend.HOST;
    }
}
