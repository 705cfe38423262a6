package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.Row
import org.apache.spark.sql.functions._

/** Scala UDFs that use the collections library. */
class ScalaCollectionCases extends Case.Suite {
  def cases(): java.util.List[Case] = java.util.Arrays.asList(
    Case.accelerated("collection/group-by-count", s => applyTo(
      udf { pages: Seq[String] =>
        if (pages == null || pages.isEmpty) None
        else Some(pages.groupBy(identity).toSeq
          .map { case (page, visits) => (-visits.size, page) }.min._2)
      },
      table(s, "pages array<string>")(r => Row(maybe(r, seqOf(r, 0, 12)(
        if (r.nextInt(200) == 0) "购物车" else oneOf(r, "home", "search", "cart", "item", "help"))))))),
    Case.accelerated("collection/jaccard-sets", s => applyTo(
      udf { (left: Seq[Long], right: Seq[Long]) =>
        val a = Option(left).getOrElse(Nil).toSet
        val b = Option(right).getOrElse(Nil).toSet
        if (a.isEmpty && b.isEmpty) 0.0 else a.intersect(b).size.toDouble / a.union(b).size
      },
      table(s, "a array<long>, b array<long>")(r => Row(
        maybe(r, seqOf(r, 0, 15)(r.nextInt(20).toLong)), seqOf(r, 2, 15)(r.nextInt(20).toLong))))),
    Case.accelerated("collection/zip-sort-take", s => applyTo(
      udf((items: Seq[String], scores: Seq[Float]) =>
        if (items == null) Seq.empty[String]
        else items.zip(scores).filter(_._2 > 0.2f).sortBy(-_._2).take(3).map(_._1)),
      table(s, "items array<string>, scores array<float>") { r =>
        val items = seqOf(r, 0, 10)(if (r.nextInt(170) == 0) "théière" else words(r, 1, 1))
        Row(maybe(r, items), items.map(_ => r.nextInt(100) / 100f))
      })),
    Case.accelerated("collection/sliding-average", s => applyTo(
      udf((readings: Seq[Double]) =>
        Option(readings).map(_.sliding(3).map(window => window.sum / window.size).toList)),
      s.range(2000).selectExpr("id", "if(id % 45 = 0, null, transform(sequence(0, pmod(hash(id), 14))," +
        " i -> pmod(hash(id, i), 10000) / 1e2)) as readings"))),
    Case.accelerated("collection/map-in-map-out", s => applyTo(
      udf { counts: Map[String, Int] =>
        if (counts == null) null
        else {
          val total = counts.values.sum.toDouble
          counts.collect { case (channel, n) if n > 0 => channel -> n / total }
        }
      },
      table(s, "counts map<string, int>")(r => Row(maybe(r,
        seqOf(r, 0, 7)((if (r.nextInt(120) == 0) "télé" else words(r, 1, 1)) -> r.nextInt(12)).toMap))))))
}
