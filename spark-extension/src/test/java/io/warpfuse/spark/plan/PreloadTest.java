package io.warpfuse.spark.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.spark.executor.ExecutorRuntime;
import org.junit.jupiter.api.Test;

class PreloadTest {
    @Test
    void itReadsItsExampleAndOpensNoDevice() {
        var before = ExecutorRuntime.get().devices();

        assertThat(Preload.run()).isTrue();
        assertThat(ExecutorRuntime.get().devices()).isEqualTo(before);
    }
}
