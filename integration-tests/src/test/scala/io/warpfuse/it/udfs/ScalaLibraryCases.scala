package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import java.net.URI
import java.text.Normalizer
import org.apache.commons.codec.language.Soundex
import org.apache.spark.sql.Row
import org.apache.spark.sql.functions._
import org.json4s.jvalue2monadic
import org.json4s.jackson.JsonMethods
import scala.util.Try

/** Scala UDFs that hand the work to a library. */
class ScalaLibraryCases extends Case.Suite {
  def cases(): java.util.List[Case] = java.util.Arrays.asList(
    Case.accelerated("library/normalizer-slug", s => applyTo(
      udf((title: String) => Option(title).map { text =>
        Normalizer.normalize(text, Normalizer.Form.NFKD)
          .filter(_ < 128)
          .map(c => if (c.isLetterOrDigit) c.toLower else '-')
      }),
      table(s, "title string")(r => Row(dirty(r, words(r, 2, 6), "Crème Brûlée à la ﬁgue"))))),
    Case.accelerated("library/uri-host", s => applyTo(
      udf((url: String) => Try(new URI(url).getHost.stripPrefix("www.")).getOrElse("invalid")),
      table(s, "url string")(r => Row(dirty(r,
        s"${oneOf(r, "http", "https")}://${oneOf(r, "www.", "", s"cdn${r.nextInt(60)}.")}example." +
          s"${oneOf(r, "com", "org", "net:8443")}/${words(r, 0, 3).replace(' ', '/')}?n=${r.nextInt(99)}",
        "https://www.example.com/bücher"))))),
    Case.accelerated("library/json4s-field", s => applyTo(
      udf((json: String) => Try((JsonMethods.parse(json) \ "name").values.toString).toOption),
      table(s, "json string")(r => Row(dirty(r,
        s"""{"qty": ${r.nextInt(50)}, "name": "${words(r, 1, 3)}"}""", """{"name": "thé vert"}"""))))),
    Case.accelerated("library/codec-soundex", s => applyTo(
      udf { name: String =>
        try new Soundex().soundex(name)
        catch { case _: IllegalArgumentException => null }
      },
      table(s, "name string")(r => Row(dirty(r, words(r, 1, 2), "Ærø ferry"))))))
}
