package io.warpfuse.bridge.device.cuda;

import io.warpfuse.bridge.device.DeviceException;
import io.warpfuse.compiler.abi.Limits;
import io.warpfuse.compiler.toolchain.Output;
import io.warpfuse.compiler.toolchain.cuda.KernelToolchain;

/** How deep a row may go. Overflowing a GPU thread's stack would ruin the context. */
public final class StackBudget {
    /** What the context gives each thread once a recursive kernel is loaded. */
    public static final int LIMIT = 8 << 10;

    /** By how much that grows when rows need more, and how far. */
    static final int STEP = 4 << 10;

    static final int MOST = 32 << 10;

    /** The driver sizes the stack of code that cannot recurse. This is the most that a thread can have. */
    static final int WITHOUT_RECURSION = 512 << 10;

    // For calls that make no check, such as the math library's slow paths.
    private static final int MARGIN = 512;

    private StackBudget() {}

    /** One frame lies before the point that a row measures from, and one is pushed before each check, after any that make none. */
    static int withRecursion(Output linked) {
        int frame = KernelToolchain.largestStackFrame(linked)
                .orElseThrow(() -> new DeviceException("the linker did not report the kernel's stack frames"));
        int budget = LIMIT - (2 + Limits.UNCHECKED_FRAMES) * frame - MARGIN;
        if (budget <= 0) {
            throw new DeviceException(
                    "a stack frame of " + frame + " bytes leaves no room to recurse in a stack of " + LIMIT);
        }
        return budget;
    }
}
