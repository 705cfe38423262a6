package io.warpfuse.spark.plan;

import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.spark.call.Call;
import io.warpfuse.spark.call.Calls;
import io.warpfuse.spark.call.FlatMapCall;
import io.warpfuse.spark.call.TypedCall;
import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.node.WarpfuseEvalExec;
import io.warpfuse.spark.plan.lowering.JoinConditions;
import io.warpfuse.spark.plan.lowering.KeyedOperators;
import io.warpfuse.spark.plan.lowering.TypedOperators;
import io.warpfuse.spark.plan.operator.Codegen;
import io.warpfuse.spark.plan.operator.Demand;
import io.warpfuse.spark.plan.operator.Operators;
import io.warpfuse.spark.plan.operator.TaskStage;
import io.warpfuse.spark.plan.placement.Candidates;
import io.warpfuse.spark.plan.placement.Chain;
import io.warpfuse.spark.plan.placement.DenyList;
import io.warpfuse.spark.plan.placement.LateLoads;
import io.warpfuse.spark.plan.placement.Placement;
import io.warpfuse.spark.plan.safety.Neighbours;
import io.warpfuse.spark.plan.safety.NullTests;
import io.warpfuse.spark.plan.safety.SharedBytes;
import io.warpfuse.spark.plan.safety.SharedDecimals;
import io.warpfuse.spark.plan.safety.SharedFunctions;
import io.warpfuse.spark.plan.safety.Site;
import io.warpfuse.spark.plan.safety.UnknownCode;
import io.warpfuse.spark.reason.PlanReason;
import io.warpfuse.spark.shim.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;

/** Puts a node below each chain of one stage that has UDFs, as low as it can go, wherever that cannot show. */
final class StageRewriter {
    private final TaskStage stage;
    private final Settings settings;
    private final Codegen codegen;
    private final Consumer<Declined> listener;
    private final Candidates candidates;

    StageRewriter(TaskStage stage, Settings settings, DenyList denied, Codegen codegen, Consumer<Declined> listener) {
        this.stage = stage;
        this.settings = settings;
        this.codegen = codegen;
        this.listener = listener;
        this.candidates = new Candidates(denied, Neighbours.existIn(stage));
    }

    /** Tries again without each function that turns out to be used where it cannot be rewritten. */
    SparkPlan rewrite() {
        if (stage.plainUses().isEmpty() && stage.operators().stream().noneMatch(Operators::isTyped)) {
            return stage.root();
        }

        if (codegen.mayOverflow(stage)) {
            Reason reason = Reason.of(PlanReason.STAGE_TOO_LARGE);
            stage.plainUses().stream()
                    .map(use -> new Declined(use.call(), reason))
                    .distinct()
                    .forEach(listener);
            return stage.root();
        }
        while (true) {
            SparkPlan root = new KeyedOperators(codegen, candidates)
                    .lower(new TypedOperators(stage, codegen, candidates).lower());
            Demand demand = Demand.everything(root);
            TaskStage rewritten =
                    new TaskStage(root instanceof Exchange ? rewriteChildren(root, demand) : rewriteFrom(root, demand));
            boolean excludedMore = excludePlainTypedCalls(rewritten);
            for (Call call : rewritten.uncomputedKeys()) {
                Reason reason = candidates.reason(call).orElse(Reason.of(PlanReason.UNSUPPORTED_PLACE, "a key"));
                excludedMore |= candidates.exclude(call.userObjects(), reason);
            }
            excludedMore |= candidates.exclude(
                    SharedFunctions.calledUnnoticed(rewritten), Reason.of(PlanReason.CALLED_ELSEWHERE));
            excludedMore |= candidates.exclude(
                    NullTests.movedBy(rewritten), Reason.of(PlanReason.UNSUPPORTED_PLACE, "a test for null"));
            excludedMore |= candidates.exclude(
                    SharedFunctions.partlyRewritten(rewritten), Reason.of(PlanReason.CALLED_ELSEWHERE));
            excludedMore |= candidates.exclude(
                    SharedFunctions.sharingScratch(rewritten), Reason.of(PlanReason.SHARED_GENERIC_UDF));
            excludedMore |=
                    candidates.exclude(SharedBytes.exposedFunctions(rewritten), Reason.of(PlanReason.EXPOSED_BYTES));
            excludedMore |= candidates.exclude(
                    SharedDecimals.exposedFunctions(rewritten), Reason.of(PlanReason.EXPOSED_DECIMALS));
            if (!excludedMore) {
                rewritten.plainUses().stream().map(this::whyOnJvm).distinct().forEach(listener);
                return finish(rewritten.root(), true, UnknownCode.runsIn(rewritten));
            }
        }
    }

    private SparkPlan finish(SparkPlan node, boolean isRoot, boolean hasUnknownCode) {
        if (node instanceof Exchange && !isRoot) {
            return node;
        }
        SparkPlan updated = Trees.mapChildren(node, child -> finish(child, false, hasUnknownCode));
        return hasUnknownCode && updated instanceof WarpfuseEvalExec ours
                ? ours.amongUnknownCode()
                : LateLoads.under(updated, codegen);
    }

    /** With no kernel to gain, Spark's object operators are the faster way. */
    private boolean excludePlainTypedCalls(TaskStage rewritten) {
        boolean excludedMore = false;
        for (TaskStage.Use use : rewritten.plainUses()) {
            Call call = use.call();
            if (call instanceof TypedCall || call instanceof FlatMapCall) {
                listener.accept(whyOnJvm(use));
                excludedMore |= candidates.exclude(call.userObjects(), Reason.of(PlanReason.SHARED_WITH_TYPED));
            }
        }
        return excludedMore;
    }

    private Declined whyOnJvm(TaskStage.Use use) {
        return new Declined(
                use.call(),
                candidates
                        .reason(use.call())
                        .orElse(Reason.of(
                                PlanReason.UNSUPPORTED_PLACE, use.operator().nodeName())));
    }

    private SparkPlan rewriteChildren(SparkPlan node, Demand demand) {
        return Trees.mapChildren(node, child -> rewriteFrom(child, demand.of(child, node, codegen)));
    }

    private SparkPlan rewriteFrom(SparkPlan top, Demand demand) {
        if (top instanceof Exchange) {
            return top;
        }
        Chain found = Chain.endingIn(top);
        SparkPlan source =
                rewriteSource(found.source(), found.demands(demand, codegen).get(0));
        Chain chain = found.over(source);
        return new JoinConditions(codegen)
                .hoist(source)
                .flatMap(filter -> place(Chain.endingIn(chain.over(filter).top()), demand))
                .or(() -> place(chain, demand))
                .orElse(chain.top());
    }

    private SparkPlan rewriteSource(SparkPlan source, Demand demand) {
        boolean endsAnotherChain = !Chain.endingIn(source).operators().isEmpty();
        return source instanceof Exchange || endsAnotherChain
                ? rewriteFrom(source, demand)
                : rewriteChildren(source, demand);
    }

    /**
     * The lowest place leaves Spark's operators fused as they were. A higher one is needed only where an argument
     * cannot be computed again, as above {@code rand()}.
     */
    private Optional<SparkPlan> place(Chain chain, Demand onTop) {
        List<Demand> demands = chain.demands(onTop, codegen);
        Placement best = new Placement(chain.top(), 0, List.of());
        for (int lowest = 0; lowest < chain.operators().size(); lowest++) {
            List<Call> calls = new ArrayList<>();
            for (SparkPlan operator :
                    chain.operators().subList(lowest, chain.operators().size())) {
                Trees.expressions(operator).forEach(tree -> calls.addAll(Calls.in(tree)));
            }
            if (calls.size() <= best.rewritten()) {
                break;
            }
            Site site = new Site(chain.operators().get(lowest), demands.get(lowest), stage, codegen);
            Optional<Reason> obstacle = site.obstacle();
            if (obstacle.isEmpty()) {
                Placement placement = Placement.below(lowest, chain, demands, site, candidates, settings);
                obstacle = difference(placement, chain.top());
                best = obstacle.isEmpty() && placement.rewritten() > best.rewritten() ? placement : best;
            }
            obstacle.ifPresent(reason -> calls.forEach(call -> candidates.decline(call, reason)));
        }
        return best.rewritten() == 0 ? Optional.empty() : Optional.of(best.plan());
    }

    /** What the operators above, or Spark's later rules, would see differently. */
    private Optional<Reason> difference(Placement placement, SparkPlan original) {
        if (placement.ticketed().stream().anyMatch(codegen::isJustTooWide)) {
            return Optional.of(Reason.of(PlanReason.TOO_MANY_COLUMNS));
        }
        SparkPlan plan = placement.plan();
        boolean same = plan.output().equals(original.output())
                && plan.outputPartitioning().equals(original.outputPartitioning())
                && plan.outputOrdering().equals(original.outputOrdering());
        return same ? Optional.empty() : Optional.of(Reason.of(PlanReason.CHANGES_PARTITIONING));
    }
}
