package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import java.sql.Timestamp
import java.time.{LocalDate, LocalDateTime}
import java.time.format.DateTimeFormatter
import java.time.temporal.ChronoUnit
import java.util.Calendar
import org.apache.spark.sql.functions._
import scala.util.Try

/** Scala UDFs on dates and times. */
class ScalaDatetimeCases extends Case.Suite {
  import ScalaDatetimeCases._

  def cases(): java.util.List[Case] = java.util.Arrays.asList(
    Case.accelerated("datetime/formatter-weekday", s => applyTo(
      udf((text: String) =>
        Try(LocalDateTime.parse(text, Stamp)).map(t => s"${t.getDayOfWeek}-${t.getHour}").getOrElse("?")),
      s.range(2000).selectExpr("id", "case when id % 53 = 0 then null when id % 97 = 0 then '' else" +
        " date_format(timestamp_seconds(1500000000 + pmod(hash(id), 250000000)), 'yyyy-MM-dd HH:mm:ss')" +
        " end as text"))),
    Case.accelerated("datetime/calendar-fiscal-quarter", s => applyTo(
      udf { time: Timestamp =>
        Option(time).map { t =>
          val calendar = Calendar.getInstance()
          calendar.setTimeInMillis(t.getTime)
          calendar.add(Calendar.MONTH, -3)
          s"FY${calendar.get(Calendar.YEAR) % 100}Q${calendar.get(Calendar.MONTH) / 3 + 1}"
        }
      },
      s.range(2000).selectExpr("id",
        "if(id % 49 = 0, null, timestamp_seconds(1300000000 + pmod(hash(id), 450000000))) as time"))),
    Case.accelerated("datetime/nights-of-stay", s => applyTo(
      udf { (arrival: LocalDate, departure: LocalDate) =>
        if (arrival == null || departure == null) Seq.empty[String]
        else (0L until ChronoUnit.DAYS.between(arrival, departure)).map(arrival.plusDays(_).toString)
      },
      s.range(1500)
        .selectExpr("id", "date_add(date'2023-06-01', pmod(hash(id), 800)) as arrival")
        .selectExpr("id", "arrival",
          "if(id % 39 = 0, null, date_add(arrival, pmod(hash(id, 1), 9))) as departure"))))
}

object ScalaDatetimeCases {
  private val Stamp = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss")
}
