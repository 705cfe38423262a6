package io.warpfuse.spark.plan;

import io.warpfuse.spark.exec.ObjectSteps;
import java.lang.reflect.Field;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;

/** Finds the user's own objects behind a UDF node, by whose identity two uses share their state. */
final class UserFunctions {
    private UserFunctions() {}

    static List<Object> of(ScalaUDF udf) {
        Object function = udf.function();
        return function instanceof ObjectSteps steps ? steps.userFunctions() : List.of(unwrap(function));
    }

    /** Spark wraps a Java UDF in a new lambda of its own each time that it is registered. */
    private static Object unwrap(Object function) {
        Class<?> type = function.getClass();
        if (!type.isSynthetic() || !type.getName().startsWith("org.apache.spark.sql.")) {
            return function;
        }
        try {
            for (Field captured : type.getDeclaredFields()) {
                if (captured.getType().getPackageName().equals("org.apache.spark.sql.api.java")) {
                    captured.setAccessible(true);
                    return captured.get(function);
                }
            }
            return function;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot look into " + type.getName(), e);
        }
    }
}
