package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.{DataFrame, Row, SparkSession}
import org.apache.spark.sql.functions._

/** The ways a Scala program calls its UDFs. */
class ScalaApiCases extends Case.Suite {
  import ScalaApiCases._

  def cases(): java.util.List[Case] = java.util.Arrays.asList(
    Case.accelerated("api/with-column-chain", s => {
      val speed = udf((km: Double, minutes: Int) => km / (minutes / 60.0))
      val pace = udf((kmh: Double) => if (kmh < 15) "crawl" else if (kmh < 50) "town" else "road")
      val fare = udf((km: Double, pace: String) => 2.5 + km * (if (pace == "crawl") 1.8 else 1.1))
      trips(s)
        .withColumn("kmh", speed(col("km"), col("minutes")))
        .withColumn("pace", pace(col("kmh")))
        .withColumn("fare", fare(col("km"), col("pace")) + 1)
    }),
    Case.accelerated("api/nested-udfs-in-sql", s => {
      s.udf.register("tidy", (text: String) => if (text == null) "" else text.trim.toLowerCase)
      s.udf.register("vowels", (text: String) => text.count("aeiou".contains(_)))
      s.udf.register("share", (part: Int, whole: Int) => if (whole == 0) 0.0 else part.toDouble / whole)
      trips(s).selectExpr("id", "share(vowels(tidy(note)), length(note)) as out")
    }),
    Case.accelerated("api/guarded-by-when", s => {
      // Throws on the rows that the condition keeps away from it.
      val firstWord = udf((note: String) => note.substring(0, note.indexOf(' ')))
      trips(s).select(col("id"),
        when(col("note").contains(" "), firstWord(col("note"))).otherwise(lit("-")).as("out"))
    }),
    Case.accelerated("api/group-by-key", s => {
      val cell = udf((km: Double, minutes: Int) => s"${km.toInt}km/${minutes / 5 * 5}min")
      trips(s).groupBy(cell(col("km"), col("minutes")).as("id"))
        .agg(count(lit(1)).as("trips"), max("km").as("longest"))
    }),
    Case.accelerated("api/typed-filter-map", s => {
      import s.implicits._
      trips(s).as[Trip]
        .filter(trip => trip.km.exists(_ > 2) && trip.minutes < 80)
        .map(trip => Charge(trip.id, trip.km.get * 1.2 + trip.minutes * 0.3, trip.note != null))
        .toDF()
    }))
}

object ScalaApiCases {
  case class Trip(id: Long, km: Option[Double], minutes: Int, note: String)
  case class Charge(id: Long, amount: Double, annotated: Boolean)

  private def trips(s: SparkSession): DataFrame =
    table(s, "km double, minutes int, note string")(r => Row(
      maybe(r, r.nextInt(4000) / 100.0), 1 + r.nextInt(90), dirty(r, words(r, 1, 8), "gare de l’Est")))
}
