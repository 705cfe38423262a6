package io.warpfuse.spark.result;

import io.warpfuse.spark.shim.JavaExpression;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * The value of a column that comes as the one field of a struct. Spark takes a struct from a vector without reading it, so
 * the value is read only where this is evaluated.
 */
public final class LateLoad extends JavaExpression {
    private static final long serialVersionUID = 1L;

    private final Expression struct;
    private final Expression field;

    private LateLoad(Expression struct) {
        this.struct = struct;
        field = new GetStructField(struct, 0, Option.empty());
    }

    public static Expression of(Attribute column) {
        return new LateLoad(unloaded(column));
    }

    /** The column as it comes, with the same name and id. */
    public static Attribute unloaded(Attribute column) {
        return column.withDataType(structOf(column.dataType(), column.nullable()))
                .withNullability(false);
    }

    public static StructType structOf(DataType type, boolean nullable) {
        return new StructType().add("value", type, nullable);
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
        return field.eval(row);
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
        return field.doGenCode(context, result);
    }

    @Override
    public DataType dataType() {
        return field.dataType();
    }

    @Override
    public boolean nullable() {
        return field.nullable();
    }

    /** Some of Spark's errors quote an argument. */
    @Override
    public String toString() {
        return plain().toString();
    }

    @Override
    public String sql() {
        return plain().sql();
    }

    private Expression plain() {
        return struct instanceof BoundReference bound
                ? new BoundReference(bound.ordinal(), dataType(), nullable())
                : struct instanceof Attribute column ? column.withDataType(dataType()) : field;
    }

    @Override
    protected List<Object> fields() {
        return List.of(struct);
    }

    @Override
    protected List<Expression> inputs() {
        return List.of(struct);
    }

    @Override
    protected Expression withInputs(List<Expression> inputs) {
        return new LateLoad(inputs.get(0));
    }
}
