package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.Row
import org.apache.spark.sql.functions._

/** Scala UDFs that close over lookup data or a model. */
class ScalaCapturedCases extends Case.Suite {
  import ScalaCapturedCases._

  def cases(): java.util.List[Case] = java.util.Arrays.asList(
    Case.accelerated("captured/broadcast-map", s => {
      val departments = s.sparkContext.broadcast(
        (0 until 900).map(i => s"SKU-$i" -> s"dept-${i * 13 % 37}").toMap + ("SKU-Ω" -> "spécial"))
      applyTo(
        udf((sku: String) => departments.value.getOrElse(sku, "unlisted")),
        table(s, "sku string")(r => Row(dirty(r, s"SKU-${r.nextInt(1000)}", "SKU-Ω"))))
    }),
    Case.accelerated("captured/logistic-model", s => {
      val model = Logistic(Array.tabulate(16)(i => (i * 7 % 11 - 5) / 10.0), -0.3)
      applyTo(
        udf((features: Seq[Double]) => Option(features).map(model.probability)),
        table(s, "features array<double>")(r => Row(maybe(r, Seq.fill(16)(r.nextGaussian())))))
    }),
    Case.accelerated("captured/nearest-centroid", s => {
      val centroids = Array.tabulate(12, 4)((k, d) => (k * 5 + d * d * 3 + k * d) % 13 / 3.0 - 2)
      def nearest(centres: Array[Array[Double]]) = udf { point: Array[Double] =>
        if (point == null) -1
        else centres.indices.minBy { k =>
          centres(k).zip(point).map { case (c, x) => (c - x) * (c - x) }.sum
        }
      }
      applyTo(nearest(centroids),
        table(s, "point array<double>")(r => Row(maybe(r, Seq.fill(4)(r.nextGaussian() * 1.5)))))
    }))
}

object ScalaCapturedCases {
  case class Logistic(weights: Array[Double], intercept: Double) {
    def probability(features: Seq[Double]): Double = {
      var margin = intercept
      for (i <- weights.indices) margin += weights(i) * features(i)
      1.0 / (1.0 + math.exp(-margin))
    }
  }
}
