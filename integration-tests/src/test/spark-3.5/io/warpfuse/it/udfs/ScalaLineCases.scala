package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.Row
import org.apache.spark.sql.functions.udf
import scala.collection.{breakOut, mutable}

/** Idioms that only Scala 2.12 has. */
object ScalaLineCases {
  def cases: Seq[Case] = Seq(
    Case.accelerated("idiom/wrapped-array-argument", s => applyTo(
      udf((scores: mutable.WrappedArray[Int]) => Option(scores).map(_.filter(_ > 20).sorted.reverse.take(3))),
      table(s, "scores array<int>")(r => Row(maybe(r, seqOf(r, 0, 9)(r.nextInt(100))))))),
    Case.accelerated("idiom/break-out-and-map-values", s => applyTo(
      udf { (text: String) =>
        val lengths: Map[String, Int] = Option(text).getOrElse("").split(' ').map(word => word -> word.length)(breakOut)
        lengths.filterKeys(_.nonEmpty).mapValues(_ * 2)
      },
      table(s, "text string")(r => Row(dirty(r, words(r, 1, 9), "colis abîmé"))))),
    Case.accelerated("idiom/stream-and-zipped", s => applyTo(
      udf { (prices: Seq[Double]) =>
        (prices, Stream.iterate(1.0)(_ * 0.9).take(prices.size).toList).zipped.map(_ * _).sum
      },
      table(s, "prices array<double>")(r => Row(seqOf(r, 0, 14)(50 + r.nextInt(5000) / 100.0))))))
}
