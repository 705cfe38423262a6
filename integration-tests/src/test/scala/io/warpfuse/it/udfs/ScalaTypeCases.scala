package io.warpfuse.it.udfs

import java.sql.{Date, Timestamp}
import java.time.{Duration, Instant, LocalDate, LocalDateTime, Period}

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.{DataFrame, SparkSession}
import org.apache.spark.sql.functions.udf
import scala.collection.mutable

/** The encoders that Scala's reflection derives, in and out, with UDFs that do next to nothing. */
class ScalaTypeCases extends Case.Suite {
  import ScalaTypeCases._

  def cases(): java.util.List[Case] = java.util.Arrays.asList(
    Case.accelerated("type/small-primitives", spark => applyTo(
      udf((flag: Boolean, tiny: Byte, small: Short, real: Float) => (!flag, tiny, small, -real)),
      columns(spark, "id % 3 = 0", "tinyint(id % 256 - 128)", "smallint(id * 7 - 9000)", "float(id / 7)"))),
    Case.accelerated("type/primitive-arrays-and-binary", spark => applyTo(
      udf((numbers: Array[Double], bytes: Array[Byte]) => (numbers, bytes, Array(bytes, null))),
      columns(spark, "array_repeat(id / 3, int(id % 70))", "if(id % 9 = 0, null, unhex(hex(id * id)))"))),
    Case.sameAnswer("edge/bytes/changed-inside-an-option-and-a-map", spark => applyTo(
      udf((held: (Long, Option[Array[Byte]]), named: Map[String, Array[Byte]]) => {
        val bytes = if (held._1 % 2 == 0) held._2.get else named("key")
        bytes(0) = (bytes(0) + 1).toByte
        bytes(0)
      }),
      columns(spark, "(id, X'01')", "map('key', X'02')"))),
    Case.accelerated("type/collection-classes", spark => applyTo(
      udf((seq: Seq[Long], vector: Vector[Long], wrapped: mutable.ArraySeq[Long], set: Set[Long]) =>
        (seq.isInstanceOf[List[_]], vector, wrapped.array.isInstanceOf[Array[Long]], set)),
      columns(spark, Seq.fill(4)("sequence(id, id + id % 7)"): _*))),
    Case.accelerated("type/case-classes-by-name", spark => applyTo(
      udf((parcel: Parcel) => Map(parcel.id -> parcel.copy(tags = parcel.tags.map(_.drop(1))))),
      columns(spark, "named_struct('TAGS', if(id % 5 = 0, null, array('é', string(id), null)), 'unused', 1," +
        " 'size', if(id % 7 = 0, null, (int(id), id / 2)), 'id', int(id))"))),
    Case.accelerated("type/value-class", spark => applyTo(
      udf((length: Meters) => length.value * 2), columns(spark, "id / 4"))),
    Case.accelerated("type/enumeration", spark => applyTo(
      udf((size: Size.Value) => if (size == Size.Small) Size.Large else size),
      columns(spark, "elt(int(id % 3) + 1, 'Small', 'Medium', 'Large')"))),
    Case.accelerated("type/decimals", spark => applyTo(
      udf((narrow: BigDecimal, wide: java.math.BigDecimal, whole: BigInt) => (narrow, Seq(wide), whole)),
      columns(spark, "cast(id / 8 - 99 as decimal(9, 3))",
        "if(id % 4 = 0, null, cast(xxhash64(id) as decimal(30, 9)))", "cast(xxhash64(id) as decimal(38, 0))"))),
    Case.accelerated("type/java-sql-times", spark => applyTo(
      udf((day: Date, time: Timestamp) => (day, day.getTime, time, time.getTime)),
      columns(spark, "date_from_unix_date(int(if(id % 50 = 0, -200000 - id, id * 11 - 4000)))",
        "timestamp_micros(if(id % 50 = 1, -id * 9876543210987, id * 876543210987))"))),
    Case.accelerated("type/java-time", spark => applyTo(
      udf((day: LocalDate, time: Instant, local: LocalDateTime, gap: Duration, age: Period) =>
        (day, time, local, gap, age, age.getYears)),
      columns(spark, "date_from_unix_date(int(id * 311 - 300000))", "timestamp_micros(hash(id) * 98765L)",
        "cast(timestamp_micros(hash(id) * 98765L) as timestamp_ntz)", "make_dt_interval(0, 0, 0, id / 8 - 99)",
        "make_ym_interval(0, int(id - 999))"))))
}

object ScalaTypeCases {
  case class Parcel(id: Long, size: (Int, Double), tags: Option[Seq[String]])
  case class Meters(value: Double) extends AnyVal

  private def columns(spark: SparkSession, expressions: String*): DataFrame =
    spark.range(2000).selectExpr("id" +: expressions.zipWithIndex.map { case (sql, i) => s"$sql as c$i" }: _*)
}

/** Spark finds only an enumeration that is at the top level. */
object Size extends Enumeration {
  val Small, Medium, Large = Value
}
