package io.warpfuse.spark.plan;

import static io.warpfuse.spark.Queries.compare;

import io.warpfuse.spark.executor.JvmKernels;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One UDF returns a decimal, and another compares it with a constant by identity. */
class SharedDecimalsTest {
    private static Dataset<Row> sql(SparkSession session, String query) {
        UDF1<BigDecimal, Long> isTheConstant = value -> {
            // As a kernel does, where two big numbers are equal.
            if (value != null && value.signum() == 0) JvmKernels.bailOut();
            return (Object) value == (Object) BigDecimal.ZERO ? 1L : 0L;
        };
        session.udf().register("is_constant", isTheConstant, DataTypes.LongType);
        session.udf()
                .register(
                        "constant",
                        (UDF1<Long, BigDecimal>) x -> BigDecimal.valueOf(x % 10),
                        DataTypes.createDecimalType(30, 0));
        session.udf()
                .register(
                        "fresh",
                        (UDF1<Long, BigDecimal>) x -> new BigDecimal(x % 10),
                        DataTypes.createDecimalType(10, 0));
        session.range(0, 100, 1, 1).createOrReplaceTempView("t");
        return session.sql(query);
    }

    @ParameterizedTest
    @ValueSource(strings = {"constant", "fresh"})
    void anOuterCallOnTheJvmGetsTheInnerOnesOwnObject(String inner) {
        for (String fused : List.of("true", "false")) {
            compare(
                            Map.of("spark.sql.codegen.wholeStage", fused),
                            session -> sql(session, "select is_constant(" + inner + "(id)) from t"))
                    .assertRows(180, 20);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select constant(id), is_constant(constant(id)) from t",
                "select d, is_constant(d) from (select fresh(id) d from t)",
                "select is_constant(if(rand(1) < 0.5, constant(id), null)) from t"
            })
    void aValueThatSparkMayHoldAlreadyIsLeftToIt(String query) {
        compare(session -> sql(session, query)).assertUntouched();
    }
}
