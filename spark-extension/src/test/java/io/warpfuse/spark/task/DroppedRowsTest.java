package io.warpfuse.spark.task;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.spark.Queries;
import io.warpfuse.spark.Queries.Outcome;
import io.warpfuse.spark.executor.JvmKernels;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that a kernel's filter rejects, which Spark need not see unless the result could yet change. */
class DroppedRowsTest {
    private static final int ROWS = 2000;
    private static final int BATCH = 100;
    private static final AtomicLong DIVISOR = new AtomicLong();

    @TempDir
    static Path folder;

    @BeforeAll
    static void writeTable() {
        Queries.session(Map.of())
                .range(0, ROWS, 1, 1)
                .selectExpr(
                        "id",
                        "if(id % 11 = 0, null, concat('w', id % 40)) word",
                        "if(id % 7 = 0, null, named_struct('n', id, 'inner', struct(string(id), array(id, null)))) nest",
                        "map(id, double(id)) entries",
                        "cast(id as decimal(25, 2)) price",
                        "binary(string(id)) bytes",
                        "struct(id % 20 = 0, tinyint(id % 99), smallint(id), int(id), float(id), double(id)) numbers")
                .write()
                .mode("overwrite")
                .parquet(folder.toString());
    }

    private static boolean isMultiple(long id) {
        return id % DIVISOR.get() == 0;
    }

    private static boolean changeAt(long id, long row) {
        if (id == row) {
            JvmKernels.write();
            DIVISOR.set(3);
        }
        return isMultiple(id);
    }

    private static Outcome compare(boolean compiled, String query) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "spark.sql.parquet.columnarReaderBatchSize",
                String.valueOf(BATCH),
                "spark.warpfuse.batch.rows",
                "400"));
        if (compiled) settings.put("spark.warpfuse.memory.host", "41m");
        return Queries.compare(settings, session -> {
            DIVISOR.set(10);
            var udfs = session.udf();
            udfs.register("multiple", (UDF1<Long, Boolean>) DroppedRowsTest::isMultiple, BooleanType);
            udfs.register("other", (UDF1<Long, Boolean>) id -> id % 4 == 0 ? null : !isMultiple(id + 1), BooleanType);
            udfs.register("changes_at", (UDF2<Long, Long, Boolean>) DroppedRowsTest::changeAt, BooleanType);
            udfs.register("tenth", (UDF1<Long, Boolean>) id -> id % 10 == 0, BooleanType);
            session.read().parquet(folder.toString()).createOrReplaceTempView("t");
            return session.sql(query);
        });
    }

    private static long rowsSeen(Outcome outcome) {
        return outcome.operators().stream()
                .filter(ColumnarToRowExec.class::isInstance)
                .mapToLong(node -> node.longMetric("numOutputRows").value())
                .sum();
    }

    @ParameterizedTest
    @ValueSource(strings = {"multiple(id)", "not other(id)", "id > 5 and multiple(id) and word is not null"})
    void sparkSeesFewMoreRowsThanTheFilterKeeps(String condition) {
        Outcome outcome = compare(false, "select * from t where " + condition);
        assertThat(outcome.jvmRows()).isZero();
        if (!condition.contains("and")) {
            assertThat(outcome.kernelRows()).isEqualTo(ROWS);
            assertThat(rowsSeen(outcome)).isEqualTo(BATCH + (ROWS - BATCH) / 10);
        }
    }

    @Test
    void soItIsWithABuiltInFunctionAndWithAUdfThatReadsNoState() {
        assertThat(rowsSeen(compare(true, "select * from t where word rlike 'w1.'")))
                .isLessThan(ROWS / 2);
        assertThat(rowsSeen(compare(true, "select multiple(id) from t where tenth(id)")))
                .isLessThan(ROWS / 2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select id from t where changes_at(id, 1250L)",
                "select changes_at(id, 1250L) from t where multiple(id)",
                "select id from t where not changes_at(id, 1250L) and multiple(id)"
            })
    void aChangeInTheMiddleOfABatchShowsInRowsThatWereRejectedBefore(String query) {
        assertThat(compare(false, query).jvmRows()).isPositive();
        assertThat(DIVISOR).hasValue(3);
    }

    @Test
    void anotherTestStillFailsForARejectedRow() {
        String query = "select id from t where assert_true(id <> 1251, 'row 1251') is null and multiple(id)";
        assertThat(compare(false, query).failure()).contains("1251");
    }
}
