package io.warpfuse.spark.shim;

import java.util.List;

/** The Spark releases whose planner and generated code this build's rules were checked against. */
public final class SparkVersions {
    public static final List<String> KNOWN = List.of("4.0", "4.1", "4.2", "4.3");

    private SparkVersions() {}

    public static String running() {
        return org.apache.spark.package$.MODULE$.SPARK_VERSION();
    }

    public static boolean isKnown(String version) {
        return KNOWN.stream().anyMatch(line -> version.startsWith(line + "."));
    }
}
