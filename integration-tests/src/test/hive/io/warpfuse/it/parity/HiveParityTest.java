package io.warpfuse.it.parity;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.it.harness.Backend;
import io.warpfuse.it.harness.Case;
import io.warpfuse.it.harness.RowCounts;
import io.warpfuse.it.udfs.HiveCases;
import io.warpfuse.it.udfs.SimpleHiveUdfs;
import io.warpfuse.spark.Warpfuse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Hive UDFs, on the GPU if there is one. */
class HiveParityTest extends Parity {
    private static final String LIBRARY_PATH = "spark.warpfuse.cuda.libraryPath";

    private final Backend backend = Backend.best();

    @Override
    Backend backend() {
        return backend;
    }

    @Override
    Stream<Case> cases() {
        return new HiveCases().cases().stream();
    }

    @Override
    Map<String, String> settings(Path folder) {
        System.setProperty(
                "derby.stream.error.file", folder.resolve("derby.log").toString());
        Map<String, String> settings = new HashMap<>();
        settings.put("spark.sql.catalogImplementation", "hive");
        settings.put("spark.hadoop.javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
        settings.put("spark.hadoop.hive.exec.scratchdir", folder.resolve("hive").toString());
        // So that rows are deferred across batches.
        settings.put("spark.warpfuse.batch.rows", "100");
        if (!backend.isGpu()) {
            // CUDA's linker would take most of the time, so only one test uses it.
            settings.put(LIBRARY_PATH, "");
        }
        return settings;
    }

    @Test
    void cudasCompilerTakesScratch() throws IOException {
        SparkSession spark = sessions().extended().newSession();
        spark.conf().set(LIBRARY_PATH, System.getProperty("warpfuse.cuda.libraryPath", ""));
        var query = HiveCases.sql(SimpleHiveUdfs.RareCount.class, "select f(id) from t")
                .apply(spark);
        query.collect();
        assertThat(RowCounts.of(query.queryExecution().executedPlan()).kernelShare())
                .isGreaterThan(0.9);
    }

    @Test
    void itIsExplainedAndDenied() throws IOException {
        SparkSession spark = sessions().extended();
        assertThat(explain(spark, SimpleHiveUdfs.Shout.class)).contains("f: kernel");
        assertThat(explain(spark, SimpleHiveUdfs.Sequence.class)).contains("f: JVM", "LongWritable.value");
        spark.conf().set("spark.warpfuse.deny", SimpleHiveUdfs.Shout.class.getName());
        assertThat(explain(spark, SimpleHiveUdfs.Shout.class)).contains("spark.warpfuse.deny lists");
        spark.conf().unset("spark.warpfuse.deny");
    }

    private static String explain(SparkSession spark, Class<?> udf) {
        var query = HiveCases.sql(udf, "select f(s) from t").apply(spark);
        query.collect();
        return Warpfuse.explain(query).toString();
    }
}
