package io.warpfuse.bridge.device;

/** A device could not do what was asked: no library, no memory under the cap, a failed compile or launch. */
public final class DeviceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DeviceException(String message) {
        super(message);
    }

    public DeviceException(String message, Throwable cause) {
        super(message, cause);
    }
}
