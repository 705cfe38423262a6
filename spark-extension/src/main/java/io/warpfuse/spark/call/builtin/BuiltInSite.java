package io.warpfuse.spark.call.builtin;

import io.warpfuse.bridge.policy.Policy;
import io.warpfuse.spark.input.GenericValues;
import io.warpfuse.spark.task.ResultCursor;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * One use of a built-in function in a task. Generated code calls it.
 *
 * <p>While Spark evaluates many of the rows itself, the first, the 8th, the 64th and so on are also rehearsed by the kernel's
 * code. Spark has just spent as long on them, so that takes bounded time whatever the row.
 */
public final class BuiltInSite implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Each may cost a batch another launch. */
    private static final int REHEARSALS_APART = 8;

    private final BuiltInFunction function;
    private final int call;
    private final List<DataType> types;
    private final @Nullable Object[] arguments;

    private transient @Nullable ResultCursor cursor;
    private transient boolean served;
    private transient long rowsOnJvm;
    private transient long rowsFromKernel;
    private transient long nextRehearsal;
    private transient boolean rehearses;

    BuiltInSite(BuiltInFunction function, int call, List<DataType> types) {
        this.function = function;
        this.call = call;
        this.types = types;
        this.arguments = new Object[types.size()];
    }

    /** Comes before the first row, and should come before the first batch. */
    public BuiltInSite open(@Nullable Recipe recipe) {
        cursor = new ResultCursor(function, call);
        served = recipe != null && function.adopt(recipe);
        return this;
    }

    boolean isOpen() {
        return cursor != null;
    }

    public ResultCursor cursor() {
        return Objects.requireNonNull(cursor);
    }

    /** Whether a kernel finished the row, whose value the {@link #cursor} then has. If not, Spark evaluates it. */
    public boolean find(long ticket) {
        if (!served) return false;
        if (cursor().find(ticket)) {
            rowsFromKernel++;
            return true;
        }
        rehearses = function.isWanted() && ++rowsOnJvm > nextRehearsal && Policy.areMany(rowsOnJvm, rowsFromKernel);
        if (rehearses) nextRehearsal = rowsOnJvm * REHEARSALS_APART - 1;
        return false;
    }

    /** Whether it wants to hear of the arguments that Spark evaluates for this row. */
    public boolean rehearses() {
        return rehearses;
    }

    /** The code may keep the value, so it gets a copy, of the classes that a kernel gives it. */
    public void note(int index, Object value) {
        arguments[index] = InternalRow.copyValue(GenericValues.of(value, types.get(index)));
    }

    /** Unless it threw. */
    public void ranOnJvm() {
        cursor().ranBuiltIn();
        if (!rehearses) return;
        cursor().beforeUserCode();
        function.rehearse(arguments.clone());
        Arrays.fill(arguments, null);
        cursor().tryAgain();
    }
}
