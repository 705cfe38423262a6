package io.warpfuse.spark.shim;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/**
 * Whether this build's rules were checked against the running Spark's planner and generated code. It links against
 * any Spark and Scala, so ask it before touching another class of ours.
 */
public final class SparkVersions {
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private SparkVersions() {}

    /** Why this jar must stay off, if it must. */
    public static Optional<String> mismatch() {
        return mismatch(org.apache.spark.package$.MODULE$.SPARK_VERSION(), scala.util.Properties.versionNumberString());
    }

    /** The first no is logged. */
    public static boolean fit() {
        Optional<String> mismatch = mismatch();
        if (mismatch.isPresent() && !WARNED.getAndSet(true)) {
            LoggerFactory.getLogger(SparkVersions.class).warn(mismatch.get());
        }
        return mismatch.isEmpty();
    }

    static Optional<String> mismatch(String spark, String scala) {
        if (scala.startsWith(SparkLine.SCALA + ".")
                && SparkLine.RELEASES.stream().anyMatch(release -> spark.startsWith(release + "."))) {
            return Optional.empty();
        }
        return Optional.of("Warpfuse is off: this jar is for Spark %s with Scala %s, not Spark %s with Scala %s"
                .formatted(String.join(", ", SparkLine.RELEASES), SparkLine.SCALA, spark, scala));
    }
}
