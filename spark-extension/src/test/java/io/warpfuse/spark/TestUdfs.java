package io.warpfuse.spark;

import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.LongType;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;

/** Short ways to write UDFs of one long. */
public final class TestUdfs {
    private TestUdfs() {}

    public static UserDefinedFunction longs(UDF1<Long, Long> function) {
        return udf(function, LongType);
    }

    public static Column call(UDF1<Long, Long> function, String argument) {
        return longs(function).apply(functions.expr(argument));
    }

    public static Column triple(String argument) {
        return call(x -> x == null ? null : x * 3, argument);
    }
}
