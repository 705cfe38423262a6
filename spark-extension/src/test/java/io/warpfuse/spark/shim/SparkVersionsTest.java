package io.warpfuse.spark.shim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparkVersionsTest {
    private static final String SPARK = SparkLine.RELEASES.get(0);
    private static final String SCALA = SparkLine.SCALA + ".18";

    @Test
    void theSparkOfTheBuildAndAVendorsPatchFit() {
        assertThat(SparkVersions.mismatch()).isEmpty();
        assertThat(SparkVersions.mismatch(SPARK + ".1-vendor-2", SCALA)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.4.4", "3.50.0", "4.4.0", "4.30.0", "5.0.0", "<unknown>"})
    void anotherReleaseDoesNot(String release) {
        assertThat(SparkVersions.mismatch(release, SCALA).orElseThrow()).contains("not Spark " + release);
    }

    @Test
    void norDoesAnotherScala() {
        String other = SCALA.startsWith("2.12") ? "2.13.8" : "2.12.18";
        assertThat(SparkVersions.mismatch(SPARK + ".1", other).orElseThrow()).endsWith("with Scala " + other);
    }
}
