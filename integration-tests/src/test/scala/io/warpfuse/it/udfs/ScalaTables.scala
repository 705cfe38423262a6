package io.warpfuse.it.udfs

import org.apache.spark.sql.{DataFrame, Row, SparkSession}
import org.apache.spark.sql.expressions.UserDefinedFunction
import scala.util.Random

/** The helpers of `Tables`, for the Scala cases. */
private[udfs] object ScalaTables {
  def applyTo(function: UserDefinedFunction, input: DataFrame): DataFrame = Tables.applyTo(function, input)

  def table(spark: SparkSession, columns: String)(row: Random => Row): DataFrame =
    Tables.table(spark, columns, random => row(new Random(random)))

  def dirty(random: Random, text: String, nonAscii: String): String = Tables.dirty(random.self, text, nonAscii)

  def maybe(random: Random, value: Any): Any = Tables.orNull(random.self, value)

  def seqOf[T](random: Random, least: Int, most: Int)(item: => T): Seq[T] =
    Seq.fill(least + random.nextInt(most - least + 1))(item)

  def words(random: Random, least: Int, most: Int): String = Tables.words(random.self, least, most)

  def oneOf(random: Random, options: String*): String = Tables.oneOf(random.self, options: _*)
}
