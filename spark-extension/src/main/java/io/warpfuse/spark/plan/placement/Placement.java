package io.warpfuse.spark.plan.placement;

import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.node.WarpfuseEvalExec;
import io.warpfuse.spark.plan.expression.Conditions;
import io.warpfuse.spark.plan.operator.Demand;
import io.warpfuse.spark.plan.safety.Site;
import io.warpfuse.spark.shim.Scala;
import io.warpfuse.spark.shim.Trees;
import io.warpfuse.spark.task.spec.Precautions;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.types.DataTypes;

/**
 * A chain rewritten with our node below one of its operators.
 *
 * @param plan has the chain's own output
 * @param rewritten how many uses of UDFs it rewrote; with none, the plan is the chain's own
 * @param ticketed the operators whose output has the ticket
 */
public record Placement(SparkPlan plan, int rewritten, List<SparkPlan> ticketed) {
    static final String TICKET_NAME = "warpfuse_ticket";

    /** @param demands as {@link Chain#demands} gives them */
    public static Placement below(
            int lowest, Chain chain, List<Demand> demands, Site site, Candidates candidates, Settings settings) {
        SparkPlan input = chain.inputOf(lowest);
        Attribute ticket = Trees.newAttribute(TICKET_NAME, DataTypes.LongType, false);
        Definitions definitions = new Definitions(Trees.output(input));
        CallTable table = new CallTable();
        CallRewriter rewriter = new CallRewriter(candidates, definitions, table, ticket);

        List<SparkPlan> operators = new ArrayList<>();
        Reach reach = demands.get(lowest).rows() == Demand.Rows.ALL ? Reach.EVERY_ROW : Reach.EVERY_ROW.orFewer();
        int lastUser = -1;
        for (SparkPlan operator :
                chain.operators().subList(lowest, chain.operators().size())) {
            int before = rewriter.rewritten();
            SparkPlan updated = rewrite(operator, rewriter, reach, demands.get(lowest + operators.size() + 1));
            if (updated instanceof ProjectExec project) {
                definitions.project(Scala.list(project.projectList()));
            } else if (updated instanceof FilterExec filter) {
                reach = reach.where(Conditions.whenTrue(filter.condition()), definitions);
            }
            lastUser = rewriter.rewritten() > before ? operators.size() : lastUser;
            operators.add(updated);
        }
        if (lastUser < 0) {
            return new Placement(chain.top(), 0, List.of());
        }

        Precautions own = table.hasCostlyArgument() ? site.precautions().needingAllRowsRead() : site.precautions();
        own = Rejections.by(operators, input, site.stage()).map(own::with).orElse(own);
        SparkPlan plan = new WarpfuseEvalExec(settings, own, table.adapters(), table.calls(candidates), ticket, input);
        List<SparkPlan> ticketed = new ArrayList<>(List.of(plan));
        for (int index = 0; index < operators.size(); index++) {
            plan = Trees.withChildren(operators.get(index), List.of(plan));
            if (index < lastUser && plan instanceof ProjectExec project) {
                List<NamedExpression> columns = Scala.list(project.projectList());
                columns.add(ticket);
                plan = Trees.replaceField(project, project.projectList(), Scala.seq(columns));
            }
            if (plan.outputSet().contains(ticket)) {
                ticketed.add(plan);
            }
        }
        if (plan.outputSet().contains(ticket)) {
            // A filter's output is its input, and a join above would read it by position.
            plan = new ProjectExec(Scala.seq(Trees.output(chain.top())), plan);
        }
        return new Placement(plan, rewriter.rewritten(), ticketed);
    }

    private static SparkPlan rewrite(SparkPlan operator, CallRewriter rewriter, Reach reach, Demand demand) {
        // An aggregate computes its results from its buffers, after the batches have gone.
        List<Expression> afterInput = operator instanceof BaseAggregateExec aggregate
                ? Scala.list(aggregate.resultExpressions()).stream()
                        .map(Expression.class::cast)
                        .toList()
                : List.of();
        return (SparkPlan) operator.mapExpressions(expression -> afterInput.contains(expression)
                ? expression
                : rewriter.rewrite(expression, isDeferred(expression, operator, demand) ? reach.orFewer() : reach));
    }

    private static boolean isDeferred(Expression expression, SparkPlan operator, Demand demand) {
        if (operator instanceof ProjectExec && expression instanceof NamedExpression column) {
            return !demand.computed().contains(column.exprId());
        }
        return operator instanceof ExpandExec && !demand.computesAllOf(operator);
    }
}
