package io.warpfuse.spark.plan;

import io.warpfuse.spark.exec.KernelResult;
import io.warpfuse.spark.exec.WarpfuseEvalExec;
import io.warpfuse.spark.shim.Scala;
import io.warpfuse.spark.shim.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;

/** The operators that run in one task: those from a root, which may be an exchange, down to the next exchanges. */
record Stage(SparkPlan root) {
    record Use(ScalaUDF udf, SparkPlan operator) {}

    List<SparkPlan> operators() {
        List<SparkPlan> operators = new ArrayList<>(List.of(root));
        for (int index = 0; index < operators.size(); index++) {
            Trees.children(operators.get(index)).stream()
                    .filter(child -> !(child instanceof Exchange))
                    .forEach(operators::add);
        }
        return operators;
    }

    /** Every node of every expression that the stage's own Spark operators evaluate. */
    List<Expression> evaluatedNodes() {
        return operators().stream()
                .flatMap(operator -> evaluatedBy(operator).stream())
                .toList();
    }

    /** The UDFs that Spark will call with no {@link KernelResult} around them. */
    List<Use> plainUses() {
        List<Use> uses = new ArrayList<>();
        for (SparkPlan operator : operators()) {
            for (Expression node : evaluatedBy(operator)) {
                if (node instanceof ScalaUDF udf) {
                    uses.add(new Use(udf, operator));
                }
            }
        }
        return uses;
    }

    /** The rewritten functions that the stage can also call in a way that no kernel would hear of. */
    List<Object> functionsCalledUnnoticed() {
        Set<Object> plain = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Object> rewritten = new ArrayList<>();
        for (Expression node : evaluatedNodes()) {
            if (node instanceof KernelResult result) {
                rewritten.addAll(UserFunctions.of(result.udf()));
            } else if (node instanceof ScalaUDF udf) {
                plain.addAll(UserFunctions.of(udf));
            } else if (node instanceof Literal literal) {
                // A typed filter holds its function as a literal, and a typed map as a field.
                plain.add(literal.value());
            }
        }
        operators().forEach(operator -> plain.addAll(Scala.list(operator.productIterator())));
        return rewritten.stream().filter(plain::contains).toList();
    }

    /** A scan only lists the filters above it, and a merging aggregate the inputs of the one below. */
    private static List<Expression> evaluatedBy(SparkPlan operator) {
        List<Expression> nodes = new ArrayList<>();
        if (!operator.children().isEmpty() && !(operator instanceof WarpfuseEvalExec)) {
            nodes.addAll(Trees.expressions(operator));
        }
        for (int index = 0; index < nodes.size(); index++) {
            if (!(nodes.get(index) instanceof AggregateExpression function) || Chain.readsInputRows(function)) {
                nodes.addAll(Trees.children(nodes.get(index)));
            }
        }
        return nodes;
    }
}
