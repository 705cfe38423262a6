package io.warpfuse.spark.shim;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;

/** Catalyst's trees, with Java's lists and functions. */
public final class Trees {
    private Trees() {}

    public static <T extends TreeNode<T>> List<T> children(T node) {
        return Scala.list(node.children());
    }

    public static <T extends TreeNode<T>> T withChildren(T node, List<T> children) {
        return node.withNewChildren(Scala.seq(children));
    }

    public static <T extends TreeNode<T>> T mapChildren(T node, UnaryOperator<T> change) {
        return withChildren(node, children(node).stream().map(change).toList());
    }

    /** Whether the node or any below it passes the test. */
    public static <T extends TreeNode<T>> boolean exists(T node, Predicate<T> test) {
        return test.test(node) || children(node).stream().anyMatch(child -> exists(child, test));
    }

    public static List<Expression> expressions(SparkPlan node) {
        return Scala.list(node.expressions());
    }

    public static List<Attribute> output(SparkPlan node) {
        return Scala.list(node.output());
    }

    /** A copy of an operator with one of its constructor's arguments, told by identity, replaced. */
    public static SparkPlan replaceField(SparkPlan node, Object field, Object replacement) {
        Object[] fields = Scala.list(node.productIterator()).stream()
                .map(each -> each == field ? replacement : each)
                .toArray();
        return node.makeCopy(fields);
    }

    public static Attribute newAttribute(String name, DataType type, boolean nullable) {
        return new AttributeReference(
                name, type, nullable, Metadata.empty(), NamedExpression.newExprId(), Scala.seq(List.of()));
    }
}
