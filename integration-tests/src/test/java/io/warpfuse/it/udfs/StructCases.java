package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.oneOf;
import static io.warpfuse.it.udfs.Tables.orNull;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static org.apache.spark.sql.functions.udf;

import io.warpfuse.it.harness.Case;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Java UDFs that take or return a Row. */
public class StructCases implements Case.Suite {
    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated(
                        "struct/row-in-by-name",
                        spark -> applyTo(
                                udf(
                                        (UDF1<Row, Double>) parcel -> {
                                            if (parcel == null || parcel.isNullAt(parcel.fieldIndex("kg"))) return null;
                                            Row size = parcel.getAs("size");
                                            double volumetric =
                                                    size.getInt(0) * size.getInt(1) * size.getInt(2) / 5000.0;
                                            double billable =
                                                    Math.ceil(Math.max(parcel.<Double>getAs("kg"), volumetric));
                                            return billable
                                                    * ("express".equalsIgnoreCase(parcel.getAs("service")) ? 4.2 : 1.9);
                                        },
                                        DataTypes.DoubleType),
                                table(
                                        spark,
                                        "parcel struct<service: string, kg: double, size: struct<l: int, w: int, h: int>>",
                                        random -> row(orNull(
                                                random,
                                                row(
                                                        dirty(
                                                                random,
                                                                oneOf(
                                                                        random,
                                                                        "Express",
                                                                        "EXPRESS",
                                                                        "standard",
                                                                        "economy"),
                                                                "économique"),
                                                        orNull(random, random.nextInt(3000) / 100.0),
                                                        row(
                                                                5 + random.nextInt(80),
                                                                5 + random.nextInt(60),
                                                                1 + random.nextInt(40)))))))),
                Case.accelerated(
                        "struct/row-out",
                        spark -> applyTo(
                                        udf(
                                                (UDF1<String, Row>) agent -> {
                                                    int slash = agent == null ? -1 : agent.indexOf('/');
                                                    if (slash < 0) return null;
                                                    String version =
                                                            agent.substring(slash + 1, agent.indexOf(' ', slash));
                                                    return RowFactory.create(
                                                            agent.substring(0, slash),
                                                            Integer.valueOf(version.substring(0, version.indexOf('.'))),
                                                            agent.substring(
                                                                    agent.lastIndexOf('(') + 1, agent.lastIndexOf(')')),
                                                            agent.contains("Mobile"));
                                                },
                                                StructType.fromDDL(
                                                        "app string, major int, platform string, mobile boolean")),
                                        table(
                                                spark,
                                                "agent string",
                                                random -> row(dirty(
                                                        random,
                                                        oneOf(random, "Shop", "Reader", "Player") + "/"
                                                                + random.nextInt(130) + "." + random.nextInt(10)
                                                                + oneOf(
                                                                        random,
                                                                        " (Linux)",
                                                                        " (Android 14) Mobile",
                                                                        " (Windows; x64)",
                                                                        " (iOS) Mobile"),
                                                        "商店/3.1 (鸿蒙) Mobile"))))
                                .select("id", "out.*")));
    }
}
