package io.warpfuse.it.udfs;

import static io.warpfuse.it.udfs.Tables.dirty;
import static io.warpfuse.it.udfs.Tables.orNull;
import static io.warpfuse.it.udfs.Tables.row;
import static io.warpfuse.it.udfs.Tables.table;
import static io.warpfuse.it.udfs.Tables.words;
import static org.apache.spark.sql.functions.callUDF;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;

import io.warpfuse.it.harness.Case;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.types.DataTypes;

/** The ways a Java program calls its UDFs. */
// Written as users write.
@SuppressWarnings("StringSplitter")
public class ApiCases implements Case.Suite {
    @Override
    public List<Case> cases() {
        return List.of(
                Case.accelerated("api/register-and-sql", spark -> {
                    spark.udf()
                            .register(
                                    "discounted",
                                    (UDF2<Double, Integer, Double>) (price, quantity) ->
                                            price == null ? null : price * quantity * (quantity >= 10 ? 0.85 : 1.0),
                                    DataTypes.DoubleType);
                    orders(spark).createOrReplaceTempView("api_orders");
                    return spark.sql("SELECT id, discounted(price, quantity) AS total,"
                            + " discounted(price, 1) AS single FROM api_orders WHERE quantity > 1");
                }),
                Case.accelerated("api/register-java-class", spark -> {
                    spark.udf().registerJava("initials", Initials.class.getName(), DataTypes.StringType);
                    return orders(spark)
                            .select(col("id"), callUDF("initials", col("item")).as("out"));
                }),
                Case.accelerated("api/filter", spark -> {
                    UserDefinedFunction worthChecking = udf(
                            (UDF2<String, Double, Boolean>) (item, price) ->
                                    item != null && price != null && (item.contains("refund") || price > 180),
                            DataTypes.BooleanType);
                    return orders(spark).filter(worthChecking.apply(col("item"), col("price")));
                }),
                Case.accelerated("api/inside-aggregate", spark -> {
                    UserDefinedFunction points = udf(
                            (UDF2<Double, Integer, Long>)
                                    (price, quantity) -> price == null ? 0L : (long) Math.floor(price * quantity / 10),
                            DataTypes.LongType);
                    Column earned = points.apply(col("price"), col("quantity"));
                    return orders(spark)
                            .groupBy(col("customer").as("id"))
                            .agg(sum(earned).as("points"), max(earned).as("best"));
                }),
                Case.accelerated(
                        "api/typed-bean-filter-map",
                        spark -> orders(spark)
                                .as(Encoders.bean(Order.class))
                                .filter((FilterFunction<Order>)
                                        order -> order.getPrice() != null && order.getQuantity() > 2)
                                .map(
                                        (MapFunction<Order, Order>) order -> {
                                            Order repriced = new Order();
                                            repriced.setId(order.getId());
                                            repriced.setQuantity(order.getQuantity() / 2);
                                            repriced.setPrice(order.getPrice() * 1.9);
                                            return repriced;
                                        },
                                        Encoders.bean(Order.class))
                                .select("id", "price", "quantity")));
    }

    public static class Initials implements UDF1<String, String> {
        private static final long serialVersionUID = 1L;

        @Override
        public String call(String text) throws Exception {
            if (text == null) return null;
            String initials = "";
            for (String word : text.split(" ")) {
                if (!word.isEmpty()) initials += Character.toUpperCase(word.charAt(0)) + ".";
            }
            return initials;
        }
    }

    public static class Order implements Serializable {
        private long id;
        private Double price;
        private int quantity;

        public long getId() {
            return id;
        }

        public void setId(long id) {
            this.id = id;
        }

        public Double getPrice() {
            return price;
        }

        public void setPrice(Double price) {
            this.price = price;
        }

        public int getQuantity() {
            return quantity;
        }

        public void setQuantity(int quantity) {
            this.quantity = quantity;
        }
    }

    private static Dataset<Row> orders(SparkSession spark) {
        return table(
                spark,
                "customer int, item string, price double, quantity int",
                random -> row(
                        random.nextInt(700),
                        dirty(random, words(random, 1, 5), "écran plat"),
                        orNull(random, random.nextInt(30000) / 100.0),
                        1 + random.nextInt(20)));
    }
}
