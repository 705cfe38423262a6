package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.Row
import org.apache.spark.sql.functions._

/** Scala UDFs that take or return structs. */
class ScalaStructCases extends Case.Suite {
  import ScalaStructCases._

  def cases(): java.util.List[Case] = java.util.Arrays.asList(
    Case.accelerated("struct/case-class-out", s => applyTo(
      udf(parseVersion _),
      table(s, "version string")(r => Row(dirty(r,
        s"${oneOf(r, "", "v")}${r.nextInt(12)}.${r.nextInt(40)}" +
          oneOf(r, "", s".${r.nextInt(200)}", s".${r.nextInt(9)}-rc1", "-beta"),
        "2.0.1-bêta"))))),
    Case.accelerated("struct/whole-row-to-text", s => {
      val fingerprint = udf((row: Row) => row.toSeq.map {
        case null => ""
        case text: String => text.trim
        case flag: Boolean => if (flag) "Y" else "N"
        case other => other.toString
      }.mkString("|"))
      val items = table(s, "name string, stock int, price double, listed boolean")(r => Row(
        dirty(r, words(r, 1, 3) + " ", "poêle"), maybe(r, r.nextInt(500)), r.nextInt(9000) / 100.0,
        r.nextBoolean()))
      items.select(col("id"), fingerprint(struct(items.columns.toSeq.map(col): _*)).as("out"))
    }),
    Case.accelerated("struct/array-of-rows-in", s => applyTo(
      udf { lines: Seq[Row] =>
        Option(lines).toSeq.flatten
          .filterNot(_.getAs[String]("status") == "cancelled")
          .foldLeft((0, 0.0)) { case ((units, value), line) =>
            val quantity = line.getAs[Int]("quantity")
            (units + quantity, value + quantity * line.getAs[Double]("price"))
          }
      },
      table(s, "lines array<struct<status: string, quantity: int, price: double>>")(r =>
        Row(maybe(r, seqOf(r, 0, 6)(Row(
          maybe(r, if (r.nextInt(100) == 0) "annulé" else oneOf(r, "paid", "paid", "sent", "cancelled")),
          1 + r.nextInt(9), maybe(r, r.nextInt(9000) / 100.0)))))))))
}

object ScalaStructCases {
  case class Version(major: Int, minor: Int, patch: Option[Int], label: String)

  def parseVersion(text: String): Option[Version] = Option(text).flatMap { version =>
    val (numbers, label) = version.stripPrefix("v").span(_ != '-')
    numbers.split('.') match {
      case Array(major, minor) => Some(Version(major.toInt, minor.toInt, None, label.drop(1)))
      case Array(major, minor, patch) =>
        Some(Version(major.toInt, minor.toInt, Some(patch.toInt), label.drop(1)))
      case _ => None
    }
  }
}
