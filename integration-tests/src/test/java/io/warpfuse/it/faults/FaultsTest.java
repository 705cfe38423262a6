package io.warpfuse.it.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.warpfuse.it.harness.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The cases share one other process, since a JVM looks for the driver only once. */
class FaultsTest {
    private static List<String> report;

    @BeforeAll
    static void runTheCases(@TempDir Path folder) throws Exception {
        Path disk = NativeCode.build(folder, "libdisk.so", "disk.cpp");
        report = ChildJvm.start(Fault.class, folder, Map.of("LD_PRELOAD", disk.toString()))
                .finish();
        report.forEach(System.out::println);
    }

    @ParameterizedTest
    @EnumSource
    void isSurvived(Fault fault) {
        assumeTrue(fault.isChosen());
        assertThat(report.contains(fault.passed()))
                .as("%s, whose failure is printed above", fault)
                .isTrue();
    }
}
