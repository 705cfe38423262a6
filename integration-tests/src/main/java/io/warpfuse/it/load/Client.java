package io.warpfuse.it.load;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import io.warpfuse.it.harness.RowCounts;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;

/** One user, with a session and a UDF of their own. Executors load that UDF in a class loader for the session. */
final class Client {
    private static final String TEXT_START = "un été à Paris, row ";
    private static final int ONE_IN_THIS_MANY_IS_AUTO = 10;
    private static final int ONE_IN_THIS_MANY_IS_CANCELLED = 5;
    private static final int LATEST_CANCELLATION_MILLISECONDS = 100;

    private final SparkSession session;
    private final GeneratedUdf code;
    private final Dataset<Row> table;
    private final int rows;
    private final Random random;

    Client(SparkSession shared, int number, Path work, int rows) throws Exception {
        this.session = shared.newSession();
        this.code = new GeneratedUdf(number);
        this.rows = rows;
        this.random = new Random(31L * Long.reverse(number) + number);
        // By name, since Spark 3.5 has no such method.
        SparkSession.class
                .getMethod("addArtifact", String.class)
                .invoke(session, code.writeJar(work).toString());
        this.table = session.read().schema("id long, text string").parquet(tableIn(work));
    }

    static void writeTable(SparkSession session, Path work, int rows) {
        session.range(0, rows, 1, LoadOptions.EXECUTORS)
                .selectExpr("id", "concat('" + TEXT_START + "', id) as text")
                .write()
                // Auto would not rewrite a plan over fewer bytes.
                .option("compression", "none")
                .parquet(tableIn(work));
    }

    private static String tableIn(Path work) {
        return work.resolve("table").toString();
    }

    void query(int index, Cancellations cancellations, Tally tally) {
        String group = code.name() + " query " + index;
        String policy = code.isSlow() || random.nextInt(ONE_IN_THIS_MANY_IS_AUTO) == 0 ? "auto" : "always";
        boolean cancelling = random.nextInt(ONE_IN_THIS_MANY_IS_CANCELLED) == 0;
        try {
            // What auto learns of a call holds only for the same captured values.
            UDF1<Object, Object> function = code.create(code.isSlow() ? 0 : random.nextInt(1000));
            session.conf().set("spark.warpfuse.offload", policy);
            Dataset<Row> query = table.select(
                    col("id"),
                    udf(function, code.isText() ? StringType : LongType)
                            .withName(code.name())
                            .apply(col(code.isText() ? "text" : "id")));
            session.sparkContext().setJobGroup(group, group, random.nextBoolean());
            if (cancelling) {
                cancellations.cancelOnceBegun(group, random.nextInt(LATEST_CANCELLATION_MILLISECONDS));
            }
            firstFault(query.collectAsList(), function)
                    .ifPresentOrElse(
                            fault -> tally.countFault(group + ": " + fault),
                            () -> tally.countRight(
                                    policy, RowCounts.of(query.queryExecution().executedPlan())));
        } catch (Exception e) {
            if (cancelling && String.valueOf(e.getMessage()).contains("cancelled")) {
                tally.countCancelled();
            } else {
                tally.countFault(group + ": " + e);
            }
        }
    }

    /** The driver's own JVM says what each row should be. */
    private Optional<String> firstFault(List<Row> answer, UDF1<Object, Object> function) throws Exception {
        BitSet seen = new BitSet(rows);
        for (Row row : answer) {
            long id = row.getLong(0);
            Object expected = function.call(code.isText() ? TEXT_START + id : (Object) id);
            if (!expected.equals(row.get(1))) {
                return Optional.of("row " + id + " is " + row.get(1) + ", not " + expected);
            }
            seen.set((int) id);
        }
        return answer.size() == rows && seen.nextClearBit(0) == rows
                ? Optional.empty()
                : Optional.of(answer.size() + " rows, " + seen.cardinality() + " of them distinct, not " + rows);
    }
}
