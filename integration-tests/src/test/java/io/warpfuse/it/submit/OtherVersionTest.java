package io.warpfuse.it.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.warpfuse.it.harness.Backend;
import io.warpfuse.it.harness.SparkSubmit;
import io.warpfuse.spark.Warpfuse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A jar on a Spark that it was not built for. */
class OtherVersionTest {
    private static final String VERSION_FILE = "spark-version-info.properties";

    @TempDir
    Path folder;

    public static final class Job {
        private Job() {}

        /** Each of two sessions applies the extension. */
        public static void main(String[] arguments) {
            UDF1<Long, Long> twice = x -> 2 * x;
            String source = "__device__ long long udf(long long x) { return 2 * x; }";
            for (int session = 0; session < 2; session++) {
                SparkSession spark = SparkSession.builder().getOrCreate();
                spark.udf().register("plain", twice, DataTypes.LongType);
                spark.udf().register("twinned", Warpfuse.cudaUdf(source, twice, DataTypes.LongType));
                var query = spark.sql("SELECT sum(plain(id) + twinned(id)) FROM range(100)");
                System.out.println(query.collectAsList());
                System.out.println(query.queryExecution().executedPlan());
                spark.stop();
            }
        }
    }

    @Test
    void anUnknownReleaseTurnsItOff() throws Exception {
        SparkSubmit submit = new SparkSubmit(Job.class, folder);
        try (InputStream real = SparkSession.class.getResourceAsStream("/" + VERSION_FILE)) {
            String facts = new String(real.readAllBytes(), StandardCharsets.UTF_8);
            Files.writeString(conf(submit, VERSION_FILE), facts.replaceFirst("(?m)^version=.*", "version=9.1.0"));
        }
        assertStaysOff(submit, SparkSubmit.warpfuseJar(), "not Spark 9.1.0");
    }

    @Test
    void soDoesTheOtherLinesJar() throws Exception {
        Path own = SparkSubmit.warpfuseJar();
        String name = own.getFileName().toString();
        Path other = own.resolveSibling(
                name.contains("4_2.13") ? name.replace("4_2.13", "3.5_2.12") : name.replace("3.5_2.12", "4_2.13"));
        assumeTrue(Files.exists(other) || Boolean.getBoolean("warpfuse.requireLibraries"), other + " is not built");
        String running = org.apache.spark.package$.MODULE$.SPARK_VERSION();
        assertStaysOff(new SparkSubmit(Job.class, folder), other, "not Spark " + running);
    }

    private static void assertStaysOff(SparkSubmit submit, Path jar, String reason)
            throws IOException, InterruptedException {
        Path logging = conf(submit, "log4j2.properties");
        Files.writeString(logging, Files.readString(logging).replace("SYSTEM_ERR", "SYSTEM_OUT"));
        List<String> output = submit.run(List.of(
                "--jars=" + jar,
                "--conf=spark.sql.extensions=" + Backend.EXTENSION,
                "--conf=spark.warpfuse.backend=host",
                "--conf=spark.warpfuse.offload=always"));
        assertThat(output).filteredOn("[[19800]]"::equals).hasSize(2);
        assertThat(output)
                .filteredOn(line -> line.contains("Warpfuse"))
                .singleElement()
                .asString()
                .startsWith("WARN")
                .contains("Warpfuse is off", reason);
    }

    private static Path conf(SparkSubmit submit, String file) {
        return submit.home().folder().resolve("conf").resolve(file);
    }
}
