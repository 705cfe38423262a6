package io.warpfuse.bridge.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SanitizersTest {
    @BeforeAll
    static void needsTheRuntimes() throws IOException {
        assumeTrue(Sanitizers.areInstalled(), "the C++ compiler has no libasan or no libubsan");
    }

    private static String outputOf(Class<?> main, int exitCode, String... arguments) throws Exception {
        ProcessBuilder builder = Sanitizers.jvm(main, List.of(arguments));
        builder.command().add(1, "-XX:TieredStopAtLevel=1");
        Process process = builder.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isEqualTo(exitCode);
        return output;
    }

    @Test
    void randomProgramsAreClean() throws Exception {
        assertThat(outputOf(Differential.class, 0, "programs", "100", "102", "--backend=sanitized", "--threads=1"))
                .contains("under AddressSanitizer and UBSan: 3 programs run");
    }

    @ParameterizedTest
    @EnumSource
    void aPlantedFaultIsCaughtAndItsProgramNamed(PlantedFault fault) throws Exception {
        assertThat(outputOf(PlantedFault.class, Differential.SANITIZER_FAULT, fault.name()))
                .contains(fault.report, "FAILED planted", "public class Program");
    }
}
