package io.warpfuse.spark.plan;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.slf4j.LoggerFactory;

/**
 * A UDF that the rule leaves to Spark.
 *
 * @param functions the user's own objects behind it, where they are known
 */
public record Declined(String name, List<Object> functions, String reason) {
    Declined(ScalaUDF udf, String reason) {
        this(udf.name(), UserFunctions.of(udf), reason);
    }

    Declined(String name, String reason) {
        this(name, List.of(), reason);
    }

    void log() {
        LoggerFactory.getLogger(StageRewriter.class).info("UDF {} stays on the JVM: {}", name, reason);
    }
}
