package io.warpfuse.spark.plan.placement;

import io.warpfuse.spark.call.builtin.BuiltInResult;
import io.warpfuse.spark.input.vector.SelectedVector;
import io.warpfuse.spark.plan.expression.Conditions;
import io.warpfuse.spark.plan.expression.Totality;
import io.warpfuse.spark.plan.operator.TaskStage;
import io.warpfuse.spark.result.KernelResult;
import io.warpfuse.spark.result.TicketedCall;
import io.warpfuse.spark.shim.Trees;
import io.warpfuse.spark.task.spec.Rejection;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Finds the call by whose result a node may drop rows before the filter above it sees them. */
final class Rejections {
    private Rejections() {}

    /**
     * @param operators rewritten, from the one right above the node up
     * @param stage as it was before
     */
    static Optional<Rejection> by(List<SparkPlan> operators, SparkPlan input, TaskStage stage) {
        if (!(operators.get(0) instanceof FilterExec filter)
                || !input.supportsColumnar()
                || !SelectedVector.canHold(input.schema())) return Optional.empty();
        // Spark may evaluate the others for a row that this one rejects.
        List<Expression> tests = Conditions.whenTrue(filter.condition()).stream()
                .filter(test -> !Totality.neverThrows(test))
                .toList();
        if (tests.size() != 1) return Optional.empty();
        boolean negated = tests.get(0) instanceof Not;
        Expression test = withoutNullTest(tests.get(0) instanceof Not not ? not.child() : tests.get(0));
        if (!(test instanceof KernelResult || test instanceof BuiltInResult)) return Optional.empty();
        TicketedCall call = (TicketedCall) test;
        // User code can write to an array that later rows share.
        boolean takesBytes = Trees.exists(call, node -> Trees.holdsBytes(node.dataType()));
        if (takesBytes || usesOf(call, operators) > 1) return Optional.empty();
        boolean userCode = call instanceof KernelResult;
        return Optional.of(new Rejection(call.call(), negated, userCode, stage.userCalls() > (userCode ? 1 : 0)));
    }

    /** Spark puts one around a Scala UDF that takes primitives. */
    private static Expression withoutNullTest(Expression test) {
        return test instanceof If choice
                        && Totality.neverThrows(choice.predicate())
                        && choice.trueValue() instanceof Literal literal
                        && literal.value() == null
                ? choice.falseValue()
                : test;
    }

    private static long usesOf(TicketedCall call, List<SparkPlan> operators) {
        return operators.stream()
                .flatMap(operator -> Trees.expressions(operator).stream())
                .mapToLong(tree -> usesIn(tree, call.call()))
                .sum();
    }

    private static long usesIn(Expression node, int call) {
        return (node instanceof TicketedCall use && use.call() == call ? 1 : 0)
                + Trees.children(node).stream()
                        .mapToLong(child -> usesIn(child, call))
                        .sum();
    }
}
