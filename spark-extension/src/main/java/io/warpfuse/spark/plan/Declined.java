package io.warpfuse.spark.plan;

import org.slf4j.LoggerFactory;

/** A UDF, by its name, that the rule leaves to Spark. */
public record Declined(String name, String reason) {
    void log() {
        LoggerFactory.getLogger(StageRewriter.class).info("UDF {} stays on the JVM: {}", name, reason);
    }
}
