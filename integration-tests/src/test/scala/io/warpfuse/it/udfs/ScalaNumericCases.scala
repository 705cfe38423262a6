package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.functions._

/** Scala UDFs from numbers to numbers. */
class ScalaNumericCases extends Case.Suite {
  import ScalaNumericCases._

  def cases(): java.util.List[Case] = java.util.Arrays.asList(
    Case.accelerated("numeric/fahrenheit", s => applyTo(
      udf((celsius: Double) => math.round((celsius * 9 / 5 + 32) * 10) / 10.0),
      s.range(2000).selectExpr("id", "if(id % 41 = 0, null, pmod(hash(id), 8000) / 1e2 - 30) as c"))),
    Case.accelerated("numeric/loan-payment", s => applyTo(
      udf(monthlyPayment _),
      s.range(3000).selectExpr("id",
        "if(id % 59 = 0, null, 1e3 + pmod(hash(id, 1), 500000)) as principal",
        "pmod(hash(id, 2), 48) / 4e0 as percent",
        "12 * (1 + pmod(hash(id, 3), 30)) as months"))),
    Case.accelerated("numeric/piecewise-curve", s => applyTo(
      udf { (wind: java.lang.Double, derating: java.lang.Float) =>
        for {
          speed <- Option(wind).map(_.doubleValue)
          segment <- PowerCurve.find(_.covers(speed))
        } yield segment.at(speed) * Option(derating).fold(1.0)(1.0 - _.floatValue)
      },
      s.range(2000).selectExpr("id",
        "if(id % 43 = 0, null, pmod(hash(id, 1), 2600) / 1e2) as wind",
        "if(id % 3 = 0, null, float(pmod(hash(id, 2), 30) / 1e2)) as derating"))))
}

object ScalaNumericCases {
  def monthlyPayment(principal: Double, yearlyPercent: Double, months: Int): Double = {
    require(months > 0, s"bad term: $months")
    val rate = yearlyPercent / 100 / 12
    if (rate == 0) principal / months else principal * rate / (1 - math.pow(1 + rate, -months))
  }

  case class Segment(from: Double, to: Double, low: Double, high: Double) {
    def covers(x: Double): Boolean = x >= from && x < to
    def at(x: Double): Double = low + (high - low) * (x - from) / (to - from)
  }

  val PowerCurve: List[Segment] = List(
    Segment(0, 3, 0, 15), Segment(3, 7, 15, 620), Segment(7, 12, 620, 2850), Segment(12, 25, 2850, 3000))
}
