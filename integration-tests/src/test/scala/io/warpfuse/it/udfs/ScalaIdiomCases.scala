package io.warpfuse.it.udfs

import java.time.{LocalDate, Period}

import io.warpfuse.it.harness.Case
import io.warpfuse.it.udfs.ScalaTables._
import org.apache.spark.sql.Row
import org.apache.spark.sql.functions.udf
import scala.annotation.tailrec
import scala.collection.mutable
import scala.util.control.Breaks.{break, breakable}

/** Scala UDFs that lean on the language's idioms. */
class ScalaIdiomCases extends Case.Suite {
  import ScalaIdiomCases._

  def cases(): java.util.List[Case] = java.util.Arrays.asList(shared ++ ScalaLineCases.cases: _*)

  private def shared: Seq[Case] = Seq(
    Case.accelerated("idiom/transient-lazy-val", s => {
      val redactor = new Redactor(Seq("refund", "damaged", "abîmé"))
      applyTo(udf((text: String) => Option(text).map(redactor.redact)),
        table(s, "text string")(r => Row(dirty(r, words(r, 2, 9), "colis Abîmé à l’arrivée"))))
    }),
    Case.accelerated("idiom/sealed-trait-events", s => applyTo(
      udf((events: Seq[String]) => Option(events).getOrElse(Nil).flatMap(Event.parse).foldLeft(0L) {
        case (balance, Deposit(amount)) => balance + amount
        case (balance, Withdrawal(amount)) if amount <= balance => balance - amount
        case (_, Closed) => 0L
        case (balance, _) => balance
      }),
      table(s, "events array<string>")(r => Row(maybe(r, seqOf(r, 0, 7)(
        dirty(r, oneOf(r, s"in:${r.nextInt(500)}", s"out:${r.nextInt(300)}", "in:20", "close"), "dépôt:5"))))))),
    Case.accelerated("idiom/tail-recursive-roman", s => applyTo(
      udf((year: Int) => roman(year, Numerals, "")),
      table(s, "year int")(r => Row(maybe(r, r.nextInt(2100)))))),
    Case.accelerated("idiom/big-int-base-62", s => applyTo(
      udf((hex: String) => Option(hex).filter(_.matches("[0-9a-f]+")).map { digits =>
        Iterator.iterate(BigInt(digits, 16))(_ / 62).takeWhile(_ > 0).map(n => Alphabet((n % 62).toInt))
          .mkString.reverse
      }),
      table(s, "trace string")(r => Row(dirty(r, r.nextLong().toHexString + r.nextInt().toHexString, "ｆｆ"))))),
    Case.accelerated("idiom/mutable-sessions", s => applyTo(
      udf { (times: Array[Long]) =>
        val sessions = mutable.ArrayBuffer.empty[(Long, Long)]
        for (time <- Option(times).getOrElse(Array.empty[Long]).sorted) {
          if (sessions.nonEmpty && time - sessions.last._2 <= 1800) {
            sessions(sessions.size - 1) = (sessions.last._1, time)
          } else {
            sessions += time -> time
          }
        }
        sessions.toSeq
      },
      s.range(2000).selectExpr("id", "if(id % 41 = 0, null," +
        " transform(sequence(0, pmod(hash(id), 11)), i -> bigint(pmod(hash(id, i), 20000)))) as times"))),
    Case.accelerated("idiom/breakable-and-return", s => applyTo(
      udf(firstRepeatedWord _),
      table(s, "text string")(r => Row(dirty(r, words(r, 1, 12) + oneOf(r, "", " -- it it"), "да нет да"))))),
    Case.accelerated("idiom/age-with-implicit-class", s => applyTo(
      udf((born: LocalDate) => Option(born).map(_.ageOn(Census))),
      s.range(2000).selectExpr("id",
        "if(id % 37 = 0, null, date_add(date'1930-01-01', pmod(hash(id), 33000))) as born"))))
}

object ScalaIdiomCases {
  class Redactor(terms: Seq[String]) extends Serializable {
    @transient private lazy val pattern = terms.mkString("(?iu)(", "|", ")").r

    def redact(text: String): String = pattern.replaceAllIn(text, found => "*" * found.matched.length)
  }

  sealed trait Event
  case class Deposit(amount: Long) extends Event
  case class Withdrawal(amount: Long) extends Event
  case object Closed extends Event

  object Event {
    def parse(text: String): Option[Event] = Option(text).map(_.split(':').toList).collect {
      case "in" :: amount :: Nil => Deposit(amount.toLong)
      case "out" :: amount :: Nil => Withdrawal(amount.toLong)
      case List("close") => Closed
    }
  }

  val Numerals: List[(Int, String)] = List(1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)
    .zip("M CM D CD C XC L XL X IX V IV I".split(' '))

  @tailrec
  def roman(number: Int, numerals: List[(Int, String)], written: String): String = numerals match {
    case Nil => written
    case (value, symbol) :: smaller => roman(number % value, smaller, written + symbol * (number / value))
  }

  lazy val Alphabet: IndexedSeq[Char] = ('0' to '9') ++ ('a' to 'z') ++ ('A' to 'Z')

  def firstRepeatedWord(text: String): String = {
    if (text == null) return null
    val seen = mutable.Set.empty[String]
    breakable {
      for (word <- text.split(" ")) {
        if (word == "--") break()
        if (!seen.add(word.toLowerCase)) return word
      }
    }
    ""
  }

  val Census: LocalDate = LocalDate.of(2021, 3, 21)

  implicit class Birthday(private val born: LocalDate) extends AnyVal {
    def ageOn(day: LocalDate): Int = Period.between(born, day).getYears
  }
}
