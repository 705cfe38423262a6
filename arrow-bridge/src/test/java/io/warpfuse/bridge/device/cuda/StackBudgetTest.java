package io.warpfuse.bridge.device.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.Output;
import org.junit.jupiter.api.Test;

class StackBudgetTest {
    @Test
    void leavesRoomForFourOfTheLargestFrame() {
        assertThat(budget("0 bytes stack frame\n216 bytes stack frame, 36 bytes spill stores\n8 bytes stack frame"))
                .isEqualTo(8192 - 4 * 216 - 512);
    }

    @Test
    void refusesAFrameThatLeavesNothing() {
        assertThatThrownBy(() -> budget("4000 bytes stack frame"))
                .hasMessage("a stack frame of 4000 bytes leaves no room to recurse in a stack of 8192");
    }

    @Test
    void refusesToGuess() {
        assertThatThrownBy(() -> budget("")).hasMessage("the linker did not report the kernel's stack frames");
    }

    private static int budget(String log) {
        return StackBudget.withRecursion(new Output(new Code("kernel", new byte[0]), log));
    }
}
