package io.warpfuse.compiler.ir;

/** The C++ behind {@link Op#HAND_WRITTEN}, and what the compiler cannot see in it. */
public record DeviceCode(String source, boolean allocates, boolean approximates) {
    /** As the IR prints it. */
    @Override
    public String toString() {
        return "udf";
    }
}
