package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static io.warpfuse.it.udfs.Tables.oneOf;
import static io.warpfuse.it.udfs.Tables.orNull;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static org.apache.spark.sql.functions.udf;

import io.warpfuse.it.harness.Case;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.apache.spark.sql.api.java.UDF3;
import org.apache.spark.sql.types.DataTypes;

/** Java UDFs on exact decimals. */
public class DecimalCases implements Case.Suite {
    private static final BigDecimal HUNDRED = new BigDecimal("100");

    @Override
    public List<Case> cases() {
        return List.of(Case.accelerated(
                "decimal/invoice-line",
                spark -> applyTo(
                        udf(
                                (UDF3<BigDecimal, Integer, BigDecimal, BigDecimal>) (price, quantity, taxPercent) -> {
                                    if (price == null || price.compareTo(BigDecimal.ZERO) <= 0) return BigDecimal.ZERO;
                                    BigDecimal net = price.multiply(BigDecimal.valueOf(quantity));
                                    return net.add(net.multiply(taxPercent).divide(HUNDRED, 2, RoundingMode.HALF_EVEN));
                                },
                                DataTypes.createDecimalType(18, 2)),
                        table(
                                spark,
                                "price decimal(12, 2), quantity int, tax decimal(4, 1)",
                                random -> row(
                                        orNull(random, BigDecimal.valueOf(random.nextInt(200000) - 2000, 2)),
                                        1 + random.nextInt(40),
                                        new BigDecimal(oneOf(random, "0.0", "5.5", "7.7", "19.0", "25.0")))))));
    }
}
