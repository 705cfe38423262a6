package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.applyTo;
import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static org.apache.spark.sql.functions.udf;

import io.warpfuse.it.harness.Case;
import java.sql.Date;
import java.sql.Timestamp;
import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/** Java UDFs on dates and times. */
public class DatetimeCases implements Case.Suite {
    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated(
                        "datetime/simple-date-format",
                        spark -> applyTo(
                                udf(
                                        (UDF1<String, String>) text -> {
                                            if (text == null) return null;
                                            try {
                                                java.util.Date parsed =
                                                        new SimpleDateFormat("MM/dd/yyyy HH:mm").parse(text);
                                                return new SimpleDateFormat("yyyy-MM-dd'T'HH:mm:ss").format(parsed);
                                            } catch (ParseException e) {
                                                return null;
                                            }
                                        },
                                        DataTypes.StringType),
                                table(
                                        spark,
                                        "entered string",
                                        random -> row(dirty(
                                                random,
                                                String.format(
                                                        "%02d/%02d/%d %02d:%02d",
                                                        1 + random.nextInt(12),
                                                        1 + random.nextInt(30),
                                                        2005 + random.nextInt(20),
                                                        random.nextInt(24),
                                                        random.nextInt(60)),
                                                "2021年3月4日"))))),
                Case.accelerated(
                        "datetime/business-days",
                        spark -> applyTo(
                                udf(
                                        (UDF2<Date, Date, Integer>) (opened, closed) -> {
                                            if (opened == null || closed == null) return null;
                                            int days = 0;
                                            LocalDate end = closed.toLocalDate();
                                            for (LocalDate day = opened.toLocalDate();
                                                    day.isBefore(end);
                                                    day = day.plusDays(1)) {
                                                DayOfWeek weekday = day.getDayOfWeek();
                                                if (weekday != DayOfWeek.SATURDAY && weekday != DayOfWeek.SUNDAY)
                                                    days++;
                                            }
                                            return days;
                                        },
                                        DataTypes.IntegerType),
                                spark.range(2000)
                                        .selectExpr("id", "date_add(date'2019-01-01', pmod(hash(id), 2200)) as opened")
                                        .selectExpr(
                                                "id",
                                                "opened",
                                                "if(id % 37 = 0, null, date_add(opened, pmod(hash(id, 1), 60))) as closed"))),
                Case.accelerated(
                        "datetime/timestamp-bucket",
                        spark -> applyTo(
                                udf(
                                        (UDF2<Timestamp, Integer, Timestamp>) (time, minutes) -> {
                                            if (time == null) return null;
                                            long width = minutes * 60_000L;
                                            return new Timestamp(time.getTime() - time.getTime() % width);
                                        },
                                        DataTypes.TimestampType),
                                spark.range(2000)
                                        .selectExpr(
                                                "id",
                                                "if(id % 43 = 0, null, timestamp_micros(1600000000000000"
                                                        + " + pmod(xxhash64(id), 90000000000000))) as time",
                                                "5 * (1 + pmod(hash(id), 6)) as minutes"))));
    }
}
