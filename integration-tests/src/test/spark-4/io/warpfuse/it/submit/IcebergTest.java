package io.warpfuse.it.submit;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.it.harness.EventLog;
import io.warpfuse.it.harness.JobJar;
import io.warpfuse.it.harness.RowCounts;
import io.warpfuse.it.harness.SparkSubmit;
import io.warpfuse.it.udfs.CollatzJob;
import io.warpfuse.it.udfs.IcebergJob;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IcebergTest {
    private static final int ROWS = 20_000;

    @Test
    void readsATableWithTheJarOnTheExtraClassPath(@TempDir Path folder) throws Exception {
        Distribution spark = Distribution.layOut(folder);
        String installed = SparkSubmit.warpfuseJar() + File.pathSeparator + System.getProperty("warpfuse.iceberg.jar");
        ProcessBuilder command = spark.command(
                "spark-submit",
                "--conf=spark.driver.extraClassPath=" + installed,
                "--conf=spark.executor.extraClassPath=" + installed,
                "--conf=spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
                "--conf=spark.sql.catalog.lake.type=hadoop",
                "--conf=spark.sql.catalog.lake.warehouse=" + folder.resolve("lake"),
                "--class=" + IcebergJob.class.getName(),
                JobJar.of(IcebergJob.class, folder).toString(),
                Integer.toString(ROWS));

        List<String> output = spark.home().start(command).finish();

        assertThat(output)
                .containsExactly(
                        Long.toString(CollatzJob.checksum(2 * ROWS)), Long.toString(CollatzJob.checksum(ROWS)));
        EventLog events = spark.home().events();
        assertThat(events.counts(task -> task.job().equals("whole"))).isEqualTo(new RowCounts(2 * ROWS, 0));
        assertThat(events.counts(task -> task.job().equals("rest"))).isEqualTo(new RowCounts(ROWS, 0));
        assertThat(events.tasks()).anyMatch(task -> task.metric("number of row deletes applied") == ROWS);
    }
}
