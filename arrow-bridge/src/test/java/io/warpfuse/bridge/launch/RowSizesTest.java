package io.warpfuse.bridge.launch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RowSizesTest {
    private static final int ROWS = 16_384;
    private static final long LONG_WAIT = 1000L * ROWS;

    private final RowSizes sizes = new RowSizes();

    @BeforeEach
    void beginFourTasks() {
        for (int task = 0; task < 4; task++) sizes.taskBegan();
    }

    @Test
    void rowsAreOrderedOnceMoreThanTheFirstBatchesWereSlowAndStaySo() {
        for (int batch = 0; batch < 5; batch++) sizes.sawWait(LONG_WAIT, ROWS);
        assertThat(sizes.keepsTasksWaiting()).isFalse();
        sizes.sawWait(LONG_WAIT, ROWS);
        for (int batch = 0; batch < 100; batch++) sizes.sawWait(0, ROWS);
        assertThat(sizes.keepsTasksWaiting()).isTrue();
    }

    @Test
    void neitherSmallBatchesNorAnOccasionalWaitCount() {
        for (int batch = 0; batch < 100; batch++) {
            sizes.sawWait(LONG_WAIT, 100);
            sizes.sawWait(batch % 2 * LONG_WAIT, ROWS);
        }
        assertThat(sizes.keepsTasksWaiting()).isFalse();
    }
}
