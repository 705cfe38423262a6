package io.warpfuse.spark.plan;

import io.warpfuse.spark.exec.HiveResult;
import io.warpfuse.spark.exec.KernelResult;
import io.warpfuse.spark.exec.KeyColumn;
import io.warpfuse.spark.executor.InnerResult;
import io.warpfuse.spark.shim.Trees;
import io.warpfuse.spark.udf.HiveFunction;
import io.warpfuse.spark.udf.UdfAdapter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;

/** Replaces the UDFs in an expression by {@link KernelResult}s, and enters their calls in one node's table. */
final class CallRewriter {
    private final Candidates candidates;
    private final Definitions definitions;
    private final CallTable table;
    private final Attribute ticket;
    private int rewritten;

    CallRewriter(Candidates candidates, Definitions definitions, CallTable table, Attribute ticket) {
        this.candidates = candidates;
        this.definitions = definitions;
        this.table = table;
        this.ticket = ticket;
    }

    int rewritten() {
        return rewritten;
    }

    /**
     * Guards only save work: a row that one skips and Spark asks for after all goes to the JVM.
     *
     * @param passed the guards of the filters below, over the node's input
     * @param conditions what holds where this expression is evaluated, over the operator's input
     */
    Expression rewrite(Expression expression, List<Expression> passed, List<Expression> conditions) {
        if (expression instanceof LambdaFunction || !Trees.exists(expression, UserFunctions::isUdf)) {
            return expression;
        }
        if (expression instanceof KeyColumn column) {
            return rewrite(column.children().head(), passed, conditions) instanceof KernelResult result
                    ? column.computedBy(ticket, result.call())
                    : column;
        }
        List<Expression> children = new ArrayList<>();
        for (Expression child : Trees.children(expression)) {
            children.add(rewrite(child, passed, Guards.concat(conditions, Guards.forNextChild(expression, children))));
        }
        Expression updated = Trees.withChildren(expression, children);
        ScalaUDF udf = UserFunctions.asUdf(expression).orElse(null);
        if (udf == null) {
            return updated;
        }
        boolean hive = HiveFunction.behind(udf).isPresent();
        OptionalInt call = enter(
                udf,
                hive ? HiveFunction.withoutLiterals(children) : children,
                Guards.concat(passed, guardsAhead(conditions)));
        if (call.isEmpty()) {
            return updated;
        }
        rewritten++;
        return hive
                ? new HiveResult(ticket, call.getAsInt(), updated, udf)
                : new KernelResult(ticket, call.getAsInt(), (ScalaUDF) updated);
    }

    private OptionalInt enter(ScalaUDF udf, List<Expression> children, List<Expression> guards) {
        List<Expression> arguments = children.stream()
                .flatMap(child -> definitions.ahead(child).stream())
                .toList();
        if (arguments.size() < children.size()) {
            candidates.decline(udf, "an argument is random, runs other user code or is too large to compute ahead");
            return OptionalInt.empty();
        } else if (HiveFunction.behind(udf).isEmpty() && arguments.stream().anyMatch(table::usesHiveResult)) {
            // Its value would stand in for the inner call, which must hear of each of its rows.
            candidates.decline(udf, "an argument is the result of a Hive UDF");
            return OptionalInt.empty();
        }
        Optional<UdfAdapter> adapter = candidates.adapterFor((ScalaUDF) Trees.withChildren(udf, arguments));
        return adapter.isEmpty()
                ? OptionalInt.empty()
                : OptionalInt.of(table.add(udf, adapter.get(), arguments, guards));
    }

    /** Those of the conditions that are worth testing ahead, over the node's input. */
    List<Expression> guardsAhead(List<Expression> conditions) {
        return conditions.stream()
                .flatMap(condition -> definitions.ahead(condition).stream())
                // Waiting for another call would lose every row that it leaves to the JVM.
                .filter(guard -> Guards.isCheap(guard) && !Trees.exists(guard, InnerResult.class::isInstance))
                .toList();
    }
}
