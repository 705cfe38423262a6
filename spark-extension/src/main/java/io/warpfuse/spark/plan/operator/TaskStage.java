package io.warpfuse.spark.plan.operator;

import io.warpfuse.spark.call.Call;
import io.warpfuse.spark.call.Calls;
import io.warpfuse.spark.keys.KeyColumn;
import io.warpfuse.spark.node.AheadCall;
import io.warpfuse.spark.node.WarpfuseEvalExec;
import io.warpfuse.spark.shim.Scala;
import io.warpfuse.spark.shim.Trees;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;

/** The operators that run in one task: those from a root, which may be an exchange, down to the next exchanges. */
public record TaskStage(SparkPlan root) {
    public record Use(Call call, SparkPlan operator) {}

    public List<SparkPlan> operators() {
        List<SparkPlan> operators = new ArrayList<>(List.of(root));
        for (int index = 0; index < operators.size(); index++) {
            Trees.children(operators.get(index)).stream()
                    .filter(child -> !(child instanceof Exchange))
                    .forEach(operators::add);
        }
        return operators;
    }

    /** Every node of every expression that the stage's own Spark operators evaluate. */
    public List<Expression> evaluatedNodes() {
        return operators().stream()
                .flatMap(operator -> evaluatedBy(operator).stream())
                .toList();
    }

    /** The same, less what the driver evaluates. */
    public List<Expression> evaluatedInTasks() {
        return operators().stream()
                .flatMap(operator -> evaluatedInTask(operator).stream())
                .toList();
    }

    /** What the stage's nodes compute, over their input. */
    public List<Call> aheadCalls() {
        return operators().stream()
                .flatMap(node -> AheadCall.in(node).stream())
                .map(AheadCall::call)
                .toList();
    }

    /** The calls that have not been rewritten. */
    public List<Use> plainUses() {
        List<Use> uses = new ArrayList<>();
        for (SparkPlan operator : operators()) {
            for (Expression node : evaluatedBy(operator)) {
                Calls.of(node).ifPresent(call -> uses.add(new Use(call, operator)));
            }
        }
        return uses;
    }

    /** How many of those are a user's, with the typed operators. */
    public long userCalls() {
        return plainUses().stream().filter(use -> use.call().isUserCode()).count()
                + operators().stream().filter(Operators::isTyped).count();
    }

    /** The UDFs of key columns for which no node was placed. */
    public List<Call> uncomputedKeys() {
        return evaluatedNodes().stream()
                .filter(node -> node instanceof KeyColumn column && !column.isComputed())
                .flatMap(column -> Calls.of(column.children().head()).stream())
                .toList();
    }

    /** It is the driver that evaluates a broadcast side's keys. */
    private static List<Expression> evaluatedInTask(SparkPlan operator) {
        if (!(operator instanceof BroadcastHashJoinExec join)) {
            return evaluatedBy(operator);
        }
        List<Expression> roots =
                Scala.list(join.buildSide() instanceof BuildLeft$ ? join.rightKeys() : join.leftKeys());
        roots.addAll(Scala.list(join.condition().iterator()));
        return withDescendants(roots);
    }

    /** A scan only lists the filters above it, and a merging aggregate the inputs of the one below. */
    public static List<Expression> evaluatedBy(SparkPlan operator) {
        boolean evaluates = !operator.children().isEmpty() && !(operator instanceof WarpfuseEvalExec);
        return withDescendants(evaluates ? Trees.expressions(operator) : List.of());
    }

    private static List<Expression> withDescendants(List<Expression> roots) {
        List<Expression> nodes = new ArrayList<>(roots);
        for (int index = 0; index < nodes.size(); index++) {
            if (!(nodes.get(index) instanceof AggregateExpression function) || Operators.readsInputRows(function)) {
                nodes.addAll(Trees.children(nodes.get(index)));
            }
        }
        return nodes;
    }
}
