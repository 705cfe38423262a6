package io.warpfuse.spark.plan.placement;

import io.warpfuse.spark.node.WarpfuseEvalExec;
import io.warpfuse.spark.plan.operator.Codegen;
import io.warpfuse.spark.result.LateLoad;
import io.warpfuse.spark.result.TicketedCall;
import io.warpfuse.spark.shim.Trees;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.types.StringType;

/**
 * An aggregate loads all its input for each row, where a projection loads what it comes to need. This keeps it from
 * loading a call's argument for rows that a kernel has finished.
 *
 * <p>It takes strings alone. They are costly to load, and nothing can tell two loads from one, as it could with bytes.
 */
public final class LateLoads {
    private LateLoads() {}

    /** Takes any operator of a stage that has been rewritten. */
    public static SparkPlan under(SparkPlan operator, Codegen codegen) {
        if (!(operator instanceof HashAggregateExec)) return operator;
        Chain chain = Chain.endingIn(operator);
        // Between pipelines, every value is copied anyway.
        if (!(chain.source() instanceof WarpfuseEvalExec node
                && node.supportsColumnar()
                && chain.operators().stream().allMatch(codegen::fuses))) return operator;
        List<Attribute> columns = Trees.output(node);
        List<Integer> unloaded = IntStream.range(0, columns.size())
                .filter(index -> isOnlyAnArgument(columns.get(index), chain))
                .boxed()
                .toList();
        if (unloaded.isEmpty()) return operator;

        Map<ExprId, Attribute> byId =
                unloaded.stream().map(columns::get).collect(Collectors.toMap(Attribute::exprId, column -> column));
        SparkPlan plan = node.notLoading(unloaded);
        for (SparkPlan next : chain.operators()) {
            Function<Attribute, Expression> change =
                    next instanceof HashAggregateExec ? LateLoad::of : LateLoad::unloaded;
            plan = Trees.withChildren(
                    (SparkPlan) next.mapExpressions(tree -> replace(tree, byId, change)), List.of(plan));
        }
        return plan;
    }

    /** Spark would load a column that is used twice beforehand, as a common subexpression. */
    private static boolean isOnlyAnArgument(Attribute column, Chain chain) {
        if (!(column.dataType() instanceof StringType)) return false;
        List<SparkPlan> below = chain.operators().subList(0, chain.operators().size() - 1);
        List<Expression> trees = Trees.expressions(chain.top());
        return uses(Trees.output(chain.source()), column, true) == 1
                && below.stream().allMatch(operator -> onlyPassesOn(operator, column))
                && uses(trees, column, true) == 1
                && uses(trees, column, false) == 0;
    }

    private static boolean onlyPassesOn(SparkPlan operator, Attribute column) {
        return Trees.expressions(operator).stream()
                .allMatch(tree -> (operator instanceof ProjectExec && tree instanceof Attribute)
                        || !tree.references().contains(column));
    }

    private static int uses(List<? extends Expression> trees, Attribute column, boolean inCallsToo) {
        int count = 0;
        for (Expression tree : trees) {
            if (tree instanceof Attribute other && other.exprId().equals(column.exprId())) count++;
            if (inCallsToo || !(tree instanceof TicketedCall)) count += uses(Trees.children(tree), column, inCallsToo);
        }
        return count;
    }

    private static Expression replace(
            Expression tree, Map<ExprId, Attribute> columns, Function<Attribute, Expression> change) {
        Attribute column = tree instanceof Attribute used ? columns.get(used.exprId()) : null;
        return column == null
                ? Trees.mapChildren(tree, child -> replace(child, columns, change))
                : change.apply(column);
    }
}
