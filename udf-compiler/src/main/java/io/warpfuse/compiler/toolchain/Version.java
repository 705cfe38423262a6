package io.warpfuse.compiler.toolchain;

/** The version that a native library reports. */
public record Version(int major, int minor) {
    public boolean atLeast(Version other) {
        return major != other.major ? major > other.major : minor >= other.minor;
    }

    @Override
    public String toString() {
        return major + "." + minor;
    }
}
