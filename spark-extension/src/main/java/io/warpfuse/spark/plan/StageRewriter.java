package io.warpfuse.spark.plan;

import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.exec.TypedCall;
import io.warpfuse.spark.shim.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.types.ObjectType;

/** Puts a node below each chain of one stage that has UDFs, as low as it can go, wherever that cannot show. */
final class StageRewriter {
    private final Stage stage;
    private final Settings settings;
    private final Codegen codegen;
    private final Consumer<Declined> listener;
    private final Candidates candidates;

    StageRewriter(Stage stage, Settings settings, Codegen codegen, Consumer<Declined> listener) {
        this.stage = stage;
        this.settings = settings;
        this.codegen = codegen;
        this.listener = listener;
        this.candidates = new Candidates(new DenyList(settings.denied()), Neighbours.existIn(stage));
    }

    /** Tries again without each function that turns out to be used where it cannot be rewritten. */
    SparkPlan rewrite() {
        if (stage.plainUses().isEmpty() && stage.operators().stream().noneMatch(TypedOperators::isTyped)) {
            return stage.root();
        }

        while (true) {
            SparkPlan root = new KeyedOperators(codegen, candidates)
                    .lower(new TypedOperators(stage, codegen, candidates).lower());
            Stage rewritten = new Stage(root instanceof Exchange ? rewriteChildren(root) : rewriteFrom(root));
            boolean excludedMore = excludePlainTypedCalls(rewritten);
            for (ScalaUDF udf : rewritten.uncomputedKeys()) {
                String reason = candidates.reason(udf).orElse("it is not rewritten at its place in a key");
                for (Object function : UserFunctions.of(udf)) {
                    excludedMore |= candidates.exclude(function, reason);
                }
            }
            for (Object function : rewritten.functionsCalledUnnoticed()) {
                excludedMore |= candidates.exclude(function, "the stage also calls it where it cannot be rewritten");
            }
            for (Object function : rewritten.functionsSharingState()) {
                excludedMore |= candidates.exclude(
                        function, "the stage also calls it elsewhere, on the same GenericUDF object");
            }
            if (!excludedMore) {
                rewritten.plainUses().stream().map(this::whyOnJvm).distinct().forEach(listener);
                return rewritten.root();
            }
        }
    }

    /** With no kernel to gain, Spark's object operators are the faster way. */
    private boolean excludePlainTypedCalls(Stage rewritten) {
        boolean excludedMore = false;
        for (Stage.Use use : rewritten.plainUses()) {
            if (use.udf() instanceof TypedCall call) {
                listener.accept(whyOnJvm(use));
                for (Object function : UserFunctions.of(call)) {
                    excludedMore |= candidates.exclude(function, "a typed operator that stays on the JVM calls it too");
                }
            }
        }
        return excludedMore;
    }

    private Declined whyOnJvm(Stage.Use use) {
        return new Declined(
                use.udf(),
                candidates
                        .reason(use.udf())
                        .orElse("it is not rewritten at its place in "
                                + use.operator().nodeName()));
    }

    private SparkPlan rewriteChildren(SparkPlan node) {
        return Trees.mapChildren(node, this::rewriteFrom);
    }

    private SparkPlan rewriteFrom(SparkPlan top) {
        if (top instanceof Exchange) {
            return top;
        }
        Chain found = Chain.endingIn(top);
        SparkPlan source = rewriteSource(found.source());
        Chain chain = found.over(source);
        return new JoinConditions(codegen)
                .hoist(source)
                .flatMap(filter -> place(Chain.endingIn(chain.over(filter).top())))
                .or(() -> place(chain))
                .orElse(chain.top());
    }

    private SparkPlan rewriteSource(SparkPlan source) {
        boolean endsAnotherChain = !Chain.endingIn(source).operators().isEmpty();
        return source instanceof Exchange || endsAnotherChain ? rewriteFrom(source) : rewriteChildren(source);
    }

    /**
     * The lowest place leaves Spark's operators fused as they were. A higher one is needed only where an argument
     * cannot be computed again, as above {@code rand()}.
     */
    private Optional<SparkPlan> place(Chain chain) {
        Placement best = new Placement(chain.top(), 0, List.of());
        for (int lowest = 0; lowest < chain.operators().size(); lowest++) {
            List<ScalaUDF> udfs = new ArrayList<>();
            for (SparkPlan operator :
                    chain.operators().subList(lowest, chain.operators().size())) {
                udfs.addAll(udfsIn(Trees.expressions(operator)));
            }
            if (udfs.size() <= best.rewritten()) {
                break;
            }
            Optional<String> obstacle = obstacleBelow(chain.operators().get(lowest));
            if (obstacle.isEmpty()) {
                Placement placement = Placement.below(lowest, chain, candidates, settings);
                obstacle = difference(placement, chain.top());
                best = obstacle.isEmpty() && placement.rewritten() > best.rewritten() ? placement : best;
            }
            obstacle.ifPresent(reason -> udfs.forEach(udf -> candidates.decline(udf, reason)));
        }
        return best.rewritten() == 0 ? Optional.empty() : Optional.of(best.plan());
    }

    private Optional<String> obstacleBelow(SparkPlan consumer) {
        SparkPlan input = consumer.children().head();
        if (input.supportsColumnar()) {
            // It defers no column, and gathering its batches keeps the input file right.
            return ReadAhead.obstacle(input);
        } else if (Trees.output(input).stream().anyMatch(column -> column.dataType() instanceof ObjectType)) {
            return Optional.of("its input is JVM objects");
        } else if (stage.evaluatedNodes().stream().anyMatch(StageRewriter::readsFilePosition)) {
            return Optional.of("reading ahead would change which input file the stage sees");
        } else if (!new DeferredColumns(codegen).forcedBelow(consumer).isEmpty()) {
            return ReadAhead.obstacle(input)
                    .or(() -> Optional.of("a column below it can throw, and Spark might never compute it"));
        }
        return ReadAhead.obstacle(input);
    }

    /** What the operators above, or Spark's later rules, would see differently. */
    private Optional<String> difference(Placement placement, SparkPlan original) {
        if (placement.ticketed().stream().anyMatch(codegen::isJustTooWide)) {
            return Optional.of("one more column would pass spark.sql.codegen.maxFields");
        }
        SparkPlan plan = placement.plan();
        boolean same = plan.output().equals(original.output())
                && plan.outputPartitioning().equals(original.outputPartitioning())
                && plan.outputOrdering().equals(original.outputOrdering());
        return same ? Optional.empty() : Optional.of("rewriting it would change the rows' partitioning or order");
    }

    private static boolean readsFilePosition(Expression node) {
        return node instanceof InputFileName
                || node instanceof InputFileBlockStart
                || node instanceof InputFileBlockLength;
    }

    private static List<ScalaUDF> udfsIn(List<Expression> expressions) {
        List<ScalaUDF> udfs = new ArrayList<>();
        for (Expression expression : expressions) {
            UserFunctions.asUdf(expression).ifPresent(udfs::add);
            udfs.addAll(udfsIn(Trees.children(expression)));
        }
        return udfs;
    }
}
