package io.warpfuse.spark.plan;

import static io.warpfuse.spark.Queries.compare;

import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** PySpark's {@code registerJavaFunction} calls {@code registerJava}, with null if it is given no return type. */
public class RegisterJavaTest {
    public static class Label implements UDF1<Long, String> {
        private static final long serialVersionUID = 1L;

        @Override
        public String call(Long id) {
            return id % 7 == 0 ? null : "row " + id;
        }
    }

    private static void check(DataType returnType) {
        compare(session -> {
                    session.udf().registerJava("label", Label.class.getName(), returnType);
                    return session.range(50).selectExpr("label(id)");
                })
                .assertRows(50, 0);
    }

    @Test
    void withAReturnType() {
        check(DataTypes.StringType);
    }

    @Test
    void withAnInferredOne() {
        check(null);
    }
}
