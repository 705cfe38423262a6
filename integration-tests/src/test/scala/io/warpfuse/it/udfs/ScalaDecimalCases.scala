package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.functions._
import scala.math.BigDecimal.RoundingMode

/** Scala UDFs on exact decimals. */
class ScalaDecimalCases extends Case.Suite {
  def cases(): java.util.List[Case] = java.util.Arrays.asList(
    Case.accelerated("decimal/round-double-half-up", s => applyTo(
      udf((value: Double, places: Int) =>
        BigDecimal(value).setScale(places, RoundingMode.HALF_UP).toDouble),
      s.range(2000).selectExpr("id",
        "if(id % 47 = 0, null, hash(id) % 10000000 / if(id % 2 = 0, 1e3, 7e2)) as value",
        "pmod(hash(id, 1), 4) as places"))))
}
