package io.warpfuse.it.udfs

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.functions._
import scala.util.Random

/** Scala UDFs whose result or effect depends on more than their arguments. */
class ScalaImpureCases extends Case.Suite {
  def cases(): java.util.List[Case] = java.util.Arrays.asList(
    Case.sameAnswer("impure/accumulator", s => {
      val rejected = s.sparkContext.longAccumulator("rejected")
      val checked = udf { age: Int =>
        if (age >= 0 && age <= 120) Some(age) else { rejected.add(1); None }
      }
      val result = applyTo(checked, s.range(2000).selectExpr("id", "pmod(hash(id), 150) - 10 as age"))
      result.collect()
      result.withColumn("rejected", lit(rejected.sum))
    }),
    Case.sameAnswer("impure/seeded-random", s => {
      // Every task gets its own copy of the generator, so the noise depends on row order.
      val noise = new Random(42)
      applyTo(
        udf((salary: Double) => salary + noise.nextInt(1000) - 500),
        s.range(0, 2000, 1, 2).selectExpr("id", "2e4 + pmod(hash(id), 80000) as salary"))
    }))
}
