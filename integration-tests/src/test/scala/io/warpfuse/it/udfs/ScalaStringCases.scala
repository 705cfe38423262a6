package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.Row
import org.apache.spark.sql.functions._
import scala.util.Try

/** Scala UDFs that read or build text. */
class ScalaStringCases extends Case.Suite {
  import ScalaStringCases._

  def cases(): java.util.List[Case] = java.util.Arrays.asList(
    Case.accelerated("string/option-trim-upper", s => applyTo(
      udf((text: String) => Option(text).map(_.trim.toUpperCase).filter(_.nonEmpty)),
      table(s, "text string")(r =>
        Row(dirty(r, oneOf(r, "", " ", "\t") + words(r, 1, 4) + oneOf(r, "", "  "), " straße "))))),
    Case.accelerated("string/partition-from-path", s => applyTo(
      udf { path: String =>
        if (path == null || !path.contains("/")) null
        else {
          val parts = path.split("/")
          parts(parts.length - 2).stripPrefix("day=") + ":" + parts.last.takeWhile(_ != '.')
        }
      },
      table(s, "path string")(r => Row(dirty(r,
        s"lake/${words(r, 1, 1)}/day=${20240101 + r.nextInt(28)}/part-${r.nextInt(900)}.snappy.parquet",
        "lake/données/day=20240102/résumé.csv"))))),
    Case.accelerated("string/title-case", s => applyTo(
      udf((text: String) =>
        if (text == null) "" else text.toLowerCase.split(' ').map(_.capitalize).mkString(" ")),
      table(s, "title string")(r => Row(dirty(r, words(r, 1, 7), "ÉCOLE élémentaire"))))),
    Case.accelerated("string/try-to-int", s => applyTo(
      udf((text: String) => Try(text.trim.stripSuffix("kg").trim.toInt).toOption),
      table(s, "weight string")(r => Row(dirty(r,
        if (r.nextInt(80) == 0) "N/A" else s"${r.nextInt(4000) - 20}${oneOf(r, "", " ", "kg", " kg")}",
        "12 кг"))))),
    Case.accelerated("string/format-interpolator", s => applyTo(
      udf((seconds: Long, km: Double) =>
        f"${seconds / 3600}%02d:${seconds % 3600 / 60}%02d:${seconds % 60}%02d ($km%.1f km)"),
      s.range(2000).selectExpr("id",
        "if(id % 47 = 0, null, pmod(xxhash64(id), 40000)) as seconds",
        "pmod(hash(id), 200000) / 1e3 as km"))),
    Case.accelerated("string/match-with-guards", s => applyTo(
      udf(triage _),
      table(s, "message string, stars int")(r =>
        Row(dirty(r, words(r, 2, 9), "livraison très late"), 1 + r.nextInt(5))))),
    Case.accelerated("string/luhn-check-digit", s => applyTo(
      udf { number: String =>
        Option(number).map(_.filter(_.isDigit)).filter(_.length >= 8).map { digits =>
          val total = digits.reverse.map(_.asDigit).zipWithIndex.map {
            case (digit, i) if i % 2 == 0 => digit * 2 / 10 + digit * 2 % 10
            case (digit, _) => digit
          }.sum
          (10 - total % 10) % 10
        }
      },
      table(s, "number string")(r => Row(dirty(r,
        Seq.fill(3)(1000 + r.nextInt(9000)).mkString(oneOf(r, "", " ", "-")), "１２３４ 5678 90"))))))
}

object ScalaStringCases {
  def triage(message: String, stars: Int): String =
    (Option(message).getOrElse("").toLowerCase, stars) match {
      case ("", _) => "no text"
      case (text, 1 | 2) if text.contains("refund") => "escalate"
      case (text, _) if Seq("late", "damaged").exists(text.contains) => "logistics"
      case (text, 5) if !text.startsWith("not") => "promoter"
      case (_, n) => s"other-$n"
    }
}
