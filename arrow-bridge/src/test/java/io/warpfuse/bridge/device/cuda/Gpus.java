package io.warpfuse.bridge.device.cuda;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.warpfuse.bridge.device.DeviceException;
import java.util.Optional;

public final class Gpus {
    private Gpus() {}

    /** Why this machine has no GPU, if so. */
    public static Optional<String> absence() {
        try {
            return Driver.gpus().isEmpty() ? Optional.of("there is no GPU") : Optional.empty();
        } catch (DeviceException e) {
            return Optional.of(e.getMessage());
        }
    }

    /** Skips the test, with the reason, where there is no GPU. */
    public static void assumePresent() {
        assumeTrue(absence().isEmpty(), () -> absence().orElseThrow());
    }
}
