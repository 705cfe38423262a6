package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.Row
import org.apache.spark.sql.functions._

/** Scala UDFs built on regular expressions. */
class ScalaRegexCases extends Case.Suite {
  import ScalaRegexCases._

  def cases(): java.util.List[Case] = java.util.Arrays.asList(
    Case.accelerated("regex/extractor-match", s => applyTo(
      udf((line: String) => line match {
        case Request(method, path, status, millis) if status.toInt < 500 =>
          s"$method $path ${if (millis.toLong > 800) "slow" else "ok"}"
        case Request(_, path, _, _) => s"failed $path"
        case _ => "unparsed"
      }),
      table(s, "line string")(r => Row(dirty(r,
        s"${oneOf(r, "GET", "GET", "POST", "PUT")} /${words(r, 1, 3).replace(' ', '/')}" +
          s"${oneOf(r, "", "?page=2")} ${oneOf(r, "200", "200", "302", "404", "503")} ${r.nextInt(1500)}ms",
        "GET /catégorie/thé 200 31ms"))))),
    Case.accelerated("regex/find-all-hashtags", s => applyTo(
      udf((post: String) =>
        if (post == null) Array.empty[String]
        else "#\\w+".r.findAllIn(post).map(_.tail.toLowerCase).toArray),
      table(s, "post string")(r => Row(dirty(r,
        seqOf(r, 3, 12)(oneOf(r, "", "", "#") + words(r, 1, 1)).mkString(" "), "#café time ☕ #Monday"))))))
}

object ScalaRegexCases {
  private val Request = """(GET|POST|PUT) ([^ ?]+)\S* (\d{3}) (\d+)ms""".r
}
