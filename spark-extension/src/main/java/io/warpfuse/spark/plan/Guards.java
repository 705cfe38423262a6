package io.warpfuse.spark.plan;

import io.warpfuse.spark.shim.Scala;
import io.warpfuse.spark.shim.Trees;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;

/** The conditions under which Spark reaches an expression, as lists of tests that must all be true, in order. */
final class Guards {
    private Guards() {}

    static List<Expression> whenTrue(Expression condition) {
        return condition instanceof And and ? concat(whenTrue(and.left()), whenTrue(and.right())) : List.of(condition);
    }

    /** Exactly the rows where the condition is false or null. */
    static List<Expression> unlessTrue(Expression condition) {
        if (condition instanceof Or or) {
            return concat(unlessTrue(or.left()), unlessTrue(or.right()));
        } else if (condition instanceof IsNull test) {
            return List.of(new IsNotNull(test.child()));
        }
        return List.of(new Not(ifNull(condition, Literal.FalseLiteral())));
    }

    /** What must hold for a parent to evaluate its next child, given the children before it. */
    static List<Expression> forNextChild(Expression parent, List<Expression> before) {
        int index = before.size();
        if (parent instanceof If && index > 0) {
            return index == 1 ? whenTrue(before.get(0)) : unlessTrue(before.get(0));
        } else if (parent instanceof CaseWhen) {
            List<Expression> guards = new ArrayList<>();
            for (int branch = 0; branch < index; branch += 2) {
                guards.addAll(branch == index - 1 ? whenTrue(before.get(branch)) : unlessTrue(before.get(branch)));
            }
            return guards;
        } else if (parent instanceof And && index == 1) {
            return whenTrue(before.get(0)).stream()
                    .map(test -> ifNull(test, Literal.TrueLiteral()))
                    .toList();
        } else if (parent instanceof Or && index == 1) {
            return unlessTrue(before.get(0));
        } else if (parent instanceof Coalesce) {
            return before.stream().<Expression>map(IsNull::new).toList();
        } else if (parent instanceof AggregateExpression aggregate
                && index == 0
                && aggregate.filter().isDefined()) {
            return whenTrue(aggregate.filter().get());
        }
        return List.of();
    }

    /** A guard is evaluated once more than it would have been, which only pays if it costs little. */
    static boolean isCheap(Expression guard) {
        return !Trees.exists(guard, node -> {
            String name = node.getClass().getSimpleName();
            return name.matches(".*(Like|RegExp|Json|Xml|Csv|Invoke|Lambda).*");
        });
    }

    static List<Expression> concat(List<Expression> first, List<Expression> second) {
        List<Expression> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    private static Expression ifNull(Expression condition, Expression replacement) {
        return condition.nullable() ? new Coalesce(Scala.seq(List.of(condition, replacement))) : condition;
    }
}
