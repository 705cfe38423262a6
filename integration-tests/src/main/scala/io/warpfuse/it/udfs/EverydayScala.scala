package io.warpfuse.it.udfs

import org.apache.spark.sql.expressions.UserDefinedFunction
import org.apache.spark.sql.functions.udf

/** Scala UDFs as people write them, for the benchmarks. */
object EverydayScala {
  def topThreeScores: UserDefinedFunction =
    udf((scores: Seq[Int]) => scores.filter(_ >= 20).distinct.sortBy(-_).take(3))
}
