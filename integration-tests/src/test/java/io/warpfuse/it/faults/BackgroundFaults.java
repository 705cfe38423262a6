package io.warpfuse.it.faults;

import static org.apache.spark.sql.functions.bit_xor;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.it.harness.Warnings;
import io.warpfuse.spark.executor.ExecutorRuntime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;

/** Under {@code offload=auto}, where a fault may strike a build that no task is waiting for. */
final class BackgroundFaults {
    private static final int MOST_QUERIES = 200;

    private BackgroundFaults() {}

    static void run(Rig rig) {
        // Each captures another number, so that it does not inherit the verdict on the one before.
        expectOneWarning(rig, 1, () -> rig.cuda.failAt("nvrtcCompileProgram", FakeCuda.UNKNOWN));
        expectOneWarning(rig, 2, () -> rig.cuda.failAt("cuModuleLoadDataEx", FakeCuda.OUT_OF_MEMORY));
        expectOneWarning(rig, 3, () -> rig.cuda.failAt("cuLaunchKernel", FakeCuda.ILLEGAL_ADDRESS));
    }

    private static void expectOneWarning(Rig rig, long captured, Runnable fault) {
        // Until it is open, auto looks for the real driver's files.
        rig.useNewDevice(Map.of());
        rig.numeric.run("opener");
        SparkSession session = rig.sessions.extended();
        session.conf().set("spark.warpfuse.offload", "auto");
        long expected = query(rig.sessions.plain(), captured);
        fault.run();
        List<String> logged = new ArrayList<>();
        try (Warnings warnings = Warnings.collect()) {
            for (int queries = 0; queries < MOST_QUERIES && logged.isEmpty(); queries++) {
                assertThat(query(session, captured)).isEqualTo(expected);
                logged.addAll(warnings.take());
            }
            assertThat(query(session, captured)).isEqualTo(expected);
            logged.addAll(warnings.take());
        }
        assertThat(logged).as("after a fault in " + rig.cuda.failedCall()).hasSize(1);
        rig.mendAndAwaitBuilds();
        assertThat(ExecutorRuntime.get().devices())
                .allMatch(device -> device.usage().streams() == 0);
    }

    private static long query(SparkSession session, long captured) {
        UDF1<Long, Long> mix = x -> {
            long state = x;
            for (int turn = 0; turn < 500; turn++) {
                state = Long.rotateLeft(state * 6364136223846793005L, 7) + captured;
            }
            return state;
        };
        return session.range(0, 100_000, 1, 2)
                .agg(bit_xor(udf(mix, LongType).apply(col("id"))))
                .first()
                .getLong(0);
    }
}
