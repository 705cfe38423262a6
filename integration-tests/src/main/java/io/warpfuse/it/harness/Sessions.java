package io.warpfuse.it.harness;

import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensionsProvider;

/** Two sessions on one local Spark context, which differ only in that the second has the extension. */
public record Sessions(SparkSession plain, SparkSession extended) implements AutoCloseable {
    public static Sessions open(int cores, Path workFolder, Map<String, String> settings) {
        SparkSession plain = single(cores, workFolder, settings);
        SparkSession.clearActiveSession();
        SparkSession.clearDefaultSession();
        return new Sessions(
                plain,
                builder(cores, workFolder, settings).withExtensions(extension()).getOrCreate());
    }

    /** It has the extension only if the settings name it. */
    public static SparkSession single(int cores, Path workFolder, Map<String, String> settings) {
        return builder(cores, workFolder, settings).getOrCreate();
    }

    private static SparkSession.Builder builder(int cores, Path workFolder, Map<String, String> settings) {
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[" + cores + "]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", "false")
                .config("spark.sql.shuffle.partitions", cores)
                .config(
                        "spark.sql.warehouse.dir",
                        workFolder.resolve("warehouse").toString());
        settings.forEach(builder::config);
        return builder;
    }

    /** By name, as Spark finds it. */
    private static SparkSessionExtensionsProvider extension() {
        try {
            return Class.forName(Backend.EXTENSION)
                    .asSubclass(SparkSessionExtensionsProvider.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Warpfuse's jar is not on the class path", e);
        }
    }

    @Override
    public void close() {
        extended.stop();
    }
}
