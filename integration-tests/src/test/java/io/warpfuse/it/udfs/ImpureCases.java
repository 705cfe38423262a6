package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import io.warpfuse.it.harness.Case;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.types.DataTypes;

/** Java UDFs whose result or effect depends on more than their arguments. */
public class ImpureCases implements Case.Suite {
    @Override
    public List<Case> cases() {
        return List.of(
                Case.sameAnswer("impure/random-salt", spark -> {
                    UserDefinedFunction salted = udf(
                                    (UDF1<Long, String>) key -> key + "#" + new Random().nextInt(4),
                                    DataTypes.StringType)
                            .asNondeterministic();
                    // Each key has 200 rows, so in practice it meets all four salts.
                    return spark.range(3000)
                            .select(salted.apply(col("id").mod(15)).as("id"))
                            .distinct();
                }),
                Case.sameAnswer(
                        "impure/carry-forward-field",
                        spark -> applyTo(
                                udf(new CarryForward(), DataTypes.DoubleType).asNondeterministic(),
                                spark.range(0, 2000, 1, 2)
                                        .selectExpr(
                                                "id",
                                                "if(pmod(hash(id), 3) = 0, null, pmod(hash(id, 1), 4000) / 1e2) as reading"))));
    }

    /** Fills a gap with the last reading seen in the partition. */
    static class CarryForward implements UDF1<Double, Double> {
        private Double last;

        @Override
        public Double call(Double reading) {
            if (reading != null) last = reading;
            return last;
        }
    }
}
