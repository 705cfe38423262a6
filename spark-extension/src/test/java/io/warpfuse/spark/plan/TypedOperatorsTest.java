package io.warpfuse.spark.plan;

import static io.warpfuse.spark.Queries.compare;
import static io.warpfuse.spark.TestUdfs.triple;
import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.sum;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.spark.Queries.Outcome;
import io.warpfuse.spark.executor.JvmKernels;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.MapElementsExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.junit.jupiter.api.Test;
import scala.Function1;
import scala.Tuple2;

public class TypedOperatorsTest {
    private static final Encoder<Order> ORDERS = Encoders.bean(Order.class);

    public static class Order {
        private long id;
        private String item;

        public long getId() {
            return id;
        }

        public void setId(long id) {
            this.id = id;
        }

        public String getItem() {
            return item;
        }

        public void setItem(String item) {
            this.item = item;
        }
    }

    private interface ScalaFunction<T, R> extends Function1<T, R>, Serializable {}

    private static Dataset<Order> orders(SparkSession session) {
        return session.range(0, 100, 1, 1)
                .selectExpr("if(id % 10 = 0, null, 'item' || id) item", "id", "-id unused")
                .as(ORDERS);
    }

    /** Odd rows are the JVM's, so that both ways are compared with Spark. */
    private static void bailOutIfOdd(long id) {
        if (id % 2 == 1) {
            JvmKernels.bailOut();
        }
    }

    @Test
    void aFilterAlone() {
        FilterFunction<Order> keep = order -> {
            bailOutIfOdd(order.getId());
            return order.getItem() != null && order.getId() % 3 == 0;
        };
        compare(session -> orders(session).filter(keep)).assertRows(50, 50);
    }

    @Test
    void aMapSeesWhatTheFilterDidToItsObject() {
        FilterFunction<Order> keep = order -> {
            bailOutIfOdd(order.getId());
            order.setItem(order.getItem() + "!");
            return order.getId() % 3 != 0;
        };
        MapFunction<Order, Order> renumber = order -> {
            order.setId(order.getId() * 2);
            return order;
        };
        compare(session -> orders(session).filter(keep).map(renumber, ORDERS).select("item", "id"))
                .assertRows(50, 50);
    }

    @Test
    void scalaFunctionsOverPrimitivesAndTuples() {
        ScalaFunction<Object, Object> square = x -> {
            bailOutIfOdd((Long) x);
            return (Long) x * (Long) x;
        };
        ScalaFunction<Object, Object> small = x -> (Long) x < 900;
        compare(session -> session.range(100)
                        .as(Encoders.scalaLong())
                        .map(square, Encoders.scalaLong())
                        .filter(small))
                .assertRows(50, 50);
        ScalaFunction<Long, Tuple2<Long, String>> pair = x -> new Tuple2<>(x, "n" + x);
        compare(session -> session.range(100).map(pair, Encoders.tuple(Encoders.LONG(), Encoders.STRING())))
                .assertRows(100, 0);
    }

    @Test
    void aFilterDropsNullsUnseenAndAMapGetsThem() {
        FilterFunction<String> keep = text -> text.length() > 5;
        MapFunction<String, String> mark = text -> text == null ? "none" : text.endsWith("7") ? null : text + "?";
        compare(session -> orders(session).select("item").as(Encoders.STRING()).filter(keep))
                .assertRows(100, 0);
        compare(session -> orders(session).select("item").as(Encoders.STRING()).map(mark, Encoders.STRING()))
                .assertRows(90, 10);
    }

    @Test
    void failuresAreSparksOwn() {
        MapFunction<Order, Order> checked = order -> {
            if (order.getId() == 40) {
                throw new IOException("no order 40");
            }
            return order;
        };
        MapFunction<Order, Order> toNull = order -> order.getId() == 40 ? null : order;
        Outcome thrown = compare(session -> orders(session).map(checked, ORDERS));
        assertThat(thrown.failure()).endsWith("IOException: no order 40");
        Outcome missing = compare(session -> orders(session).map(toNull, ORDERS));
        assertThat(missing.failure()).containsIgnoringCase("null value appeared in non-nullable field");
        assertThat(thrown.nodes()).hasSameSizeAs(missing.nodes()).hasSize(1);
    }

    @Test
    void aUdfAboveSharesTheNode() {
        MapFunction<Order, Long> id = order -> order.getId() + 1;
        compare(session -> orders(session).map(id, Encoders.LONG()).groupBy().agg(sum(triple("value"))))
                .assertRows(200, 0);
    }

    @Test
    void equalMapsStillShareAnExchange() {
        MapFunction<Order, Order> same = order -> order;
        Outcome outcome = compare(Map.of("spark.sql.adaptive.enabled", "false"), session -> {
            Dataset<Order> mapped = orders(session).map(same, ORDERS).repartition(2);
            return mapped.union(mapped);
        });
        assertThat(outcome.operators()).anyMatch(ReusedExchangeExec.class::isInstance);
    }

    @Test
    void columnsThatSparkDefersKeepSparksOperators() {
        MapFunction<Order, Order> same = order -> order;
        compare(session -> orders(session).map(same, ORDERS).join(broadcast(session.range(5)), "id"))
                .assertUntouched();
    }

    @Test
    void anUnsupportedTypeKeepsSparksOperators() {
        MapFunction<Row, Long> first = row -> row.getLong(0);
        Outcome outcome = compare(session -> session.range(9).toDF().map(first, Encoders.LONG()));
        outcome.assertUntouched();
        assertThat(outcome.operators()).anyMatch(MapElementsExec.class::isInstance);
    }
}
