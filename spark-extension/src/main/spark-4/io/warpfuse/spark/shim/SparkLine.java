package io.warpfuse.spark.shim;

import java.util.List;

/** What this jar was built for. It is read on any Spark, so it must name none of Spark's classes. */
final class SparkLine {
    static final List<String> RELEASES = List.of("4.0", "4.1", "4.2", "4.3");
    static final String SCALA = "2.13";

    private SparkLine() {}
}
