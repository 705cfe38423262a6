package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.Row
import org.apache.spark.sql.functions.udf
import scala.collection.immutable.TreeMap

/** Idioms that only Scala 2.13 has. */
object ScalaLineCases {
  def cases: Seq[Case] = Seq(
    Case.accelerated("idiom/either-validation", s => applyTo(
      udf((size: String) => area(size).fold(problem => (None, Some(problem)), area => (Some(area), None))
        : (Option[Int], Option[String])),
      table(s, "size string")(r => Row(dirty(r,
        s"${r.nextInt(300) - 10}x${oneOf(r, "40", "120", "75", "wide")}", "30×40"))))),
    Case.accelerated("idiom/group-map-reduce", s => applyTo(
      udf { (basket: Seq[Line]) =>
        Option(basket).map(_.groupMapReduce(_.category.getOrElse("other"))(line => line.price * line.units)(_ + _))
      },
      table(s, "basket array<struct<category: string, price: double, units: int>>")(r => Row(maybe(r, seqOf(r, 0, 8)(
        Row(dirty(r, oneOf(r, "food", "home", "toys", "books", "garden", "sport"), "épicerie"),
          r.nextInt(5000) / 100.0, 1 + r.nextInt(4)))))))),
    Case.accelerated("idiom/sorted-map-tariff", s => {
      val tariff = TreeMap(0 -> "3.90", 500 -> "5.45", 2000 -> "8.10", 10000 -> "19.99")
        .map { case (grams, price) => grams -> BigDecimal(price) }
      applyTo(udf((grams: Int, express: Boolean) =>
        tariff.rangeTo(grams).lastOption.map { case (_, price) => if (express) price * 1.5 else price }),
        table(s, "grams int, express boolean")(r => Row(maybe(r, r.nextInt(15000) - 100), r.nextBoolean())))
    }),
    Case.accelerated("idiom/interpolator-pattern", s => applyTo(
      udf((topic: String) => topic match {
        case null => None
        case s"sensors/$site/$device/temperature" => Some(s"${site.capitalize}#${device.padTo(6, '_')}")
        case s"alerts/$rest" => rest.split('/').lastOption
        case _ => None
      }),
      table(s, "topic string")(r => Row(dirty(r, oneOf(r, s"sensors/${words(r, 1, 1)}/d${r.nextInt(999)}/temperature",
        s"alerts/${words(r, 1, 1)}/${r.nextInt(9)}", "status"), "sensors/östersund/δ1/temperature"))))),
    Case.accelerated("idiom/scan-and-zip-drawdown", s => applyTo(
      udf { (prices: Seq[Double]) =>
        val peaks = prices.scanLeft(0.0)(_ max _).tail
        peaks.lazyZip(prices).map((peak, price) => (peak - price) / peak).zipWithIndex.maxByOption(_._1)
      },
      table(s, "prices array<double>")(r => Row(seqOf(r, 0, 14)(50 + r.nextInt(5000) / 100.0))))))

  def area(size: String): Either[String, Int] = for {
    text <- Option(size).toRight("missing")
    sides <- Some(text.split("x")).filter(_.length == 2).toRight(s"not a size: $text")
    width <- sides(0).toIntOption.toRight("bad width")
    height <- sides(1).toIntOption.toRight("bad height")
    _ <- Either.cond(width > 0, (), "not positive")
  } yield width * height

  case class Line(category: Option[String], price: Double, units: Int)
}
