package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static org.apache.spark.sql.functions.udf;

import io.warpfuse.it.harness.Case;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.api.java.UDF4;
import org.apache.spark.sql.types.DataTypes;

/** Java UDFs from numbers to numbers. */
public class NumericCases implements Case.Suite {
    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated(
                        "numeric/haversine",
                        spark -> applyTo(
                                udf(
                                        (UDF4<Double, Double, Double, Double, Double>) NumericCases::haversineKm,
                                        DataTypes.DoubleType),
                                spark.range(3000)
                                        .selectExpr(
                                                "id",
                                                "if(id % 53 = 0, null, 35 + pmod(hash(id, 1), 250000) / 1e4) as lat1",
                                                "pmod(hash(id, 2), 400000) / 1e4 - 10 as lon1",
                                                "35 + pmod(hash(id, 3), 250000) / 1e4 as lat2",
                                                "pmod(hash(id, 4), 400000) / 1e4 - 10 as lon2"))),
                Case.accelerated(
                        "numeric/progressive-tax",
                        spark -> applyTo(
                                udf(new IncomeTax(), DataTypes.DoubleType),
                                spark.range(2000)
                                        .selectExpr(
                                                "id",
                                                "if(id % 47 = 0, null, pmod(hash(id, 1), 25000000) / 1e2) as income",
                                                "if(id % 9 = 0, null, pmod(hash(id, 2), 4)) as dependants"))),
                Case.accelerated(
                        "numeric/experiment-bucket",
                        spark -> applyTo(
                                udf(
                                        (UDF2<Long, Integer, Integer>) (user, experiment) -> {
                                            long h = user * 31 + experiment;
                                            for (int round = 0; round < 3; round++) {
                                                h = Long.rotateLeft(h * 0x9E3779B97F4A7C15L, 23) ^ (h >>> 29);
                                            }
                                            return Math.floorMod(Long.hashCode(h), 100);
                                        },
                                        DataTypes.IntegerType),
                                spark.range(3000)
                                        .selectExpr("id", "xxhash64(id) as account", "int(id % 7) as experiment"))));
    }

    private static final double EARTH_RADIUS_KM = 6371.0088;

    static Double haversineKm(Double lat1, Double lon1, Double lat2, Double lon2) {
        if (lat1 == null || lon1 == null || lat2 == null || lon2 == null) return null;
        double dLat = Math.toRadians(lat2 - lat1);
        double dLon = Math.toRadians(lon2 - lon1);
        double a = Math.pow(Math.sin(dLat / 2), 2)
                + Math.cos(Math.toRadians(lat1)) * Math.cos(Math.toRadians(lat2)) * Math.pow(Math.sin(dLon / 2), 2);
        return 2 * EARTH_RADIUS_KM * Math.atan2(Math.sqrt(a), Math.sqrt(1 - a));
    }

    static class IncomeTax implements UDF2<Double, Integer, Double> {
        private static final double[] LIMITS = {11_000, 42_000, 95_000, 180_000, Double.MAX_VALUE};
        private static final double[] RATES = {0.0, 0.18, 0.27, 0.38, 0.45};

        @Override
        public Double call(Double income, Integer dependants) throws Exception {
            if (income == null) return null;
            double taxable =
                    Math.max(0, income - 1500 * Optional.ofNullable(dependants).orElse(0));
            double tax = 0, lower = 0;
            for (int i = 0; i < LIMITS.length && taxable > lower; i++) {
                tax += (Math.min(taxable, LIMITS[i]) - lower) * RATES[i];
                lower = LIMITS[i];
            }
            return Math.round(tax * 100) / 100.0;
        }
    }
}
