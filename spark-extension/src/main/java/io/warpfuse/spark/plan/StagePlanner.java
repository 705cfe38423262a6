package io.warpfuse.spark.plan;

import io.warpfuse.compiler.reason.Reason;
import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.executor.ExecutorRuntime;
import io.warpfuse.spark.plan.operator.Codegen;
import io.warpfuse.spark.plan.operator.TaskStage;
import io.warpfuse.spark.plan.placement.DenyList;
import io.warpfuse.spark.reason.PlanReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** Rewrites a stage with its built-in functions, or without them where they would do harm. */
final class StagePlanner {
    private record Attempt(SparkPlan plan, List<Declined> declined) {
        long userCallsLeft() {
            return new TaskStage(plan).userCalls();
        }
    }

    private final Settings settings;
    private final Codegen codegen;

    /** Null unless something holds against them in every stage. */
    private final @Nullable Reason againstBuiltIns;

    private final Optional<Reason> againstAll;

    StagePlanner(SparkSession session, Settings settings) {
        this.settings = settings;
        codegen = new Codegen(session.sessionState().conf());
        OtherEngines others = new OtherEngines(session);
        againstAll = others.againstAll();
        againstBuiltIns =
                settings.builtIns() ? others.againstBuiltIns().orElse(null) : Reason.of(PlanReason.BUILT_INS_OFF);
    }

    boolean takesBuiltIns() {
        return againstBuiltIns == null;
    }

    boolean takesAnyCall() {
        return againstAll.isEmpty();
    }

    SparkPlan rewrite(TaskStage stage, Consumer<Declined> listener) {
        if (againstAll.isPresent()) {
            Reason reason = againstAll.get();
            ExecutorRuntime.get().warnOnce("Warpfuse changes no plan, since " + reason.text() + ". " + reason.advice());
            stage.plainUses().stream()
                    .map(use -> new Declined(use.call(), reason))
                    .distinct()
                    .forEach(listener);
            return stage.root();
        }
        Attempt chosen = choose(stage);
        chosen.declined().forEach(listener);
        return chosen.plan();
    }

    private Attempt choose(TaskStage stage) {
        if (againstBuiltIns != null
                || stage.plainUses().stream().allMatch(use -> use.call().isUserCode())) {
            return attempt(stage, againstBuiltIns);
        } else if (codegen.mayOutgrowByBuiltIns(stage, settings.offload() == Settings.Offload.AUTO)) {
            return attempt(stage, Reason.of(PlanReason.STAGE_TOO_LARGE));
        }
        Attempt with = attempt(stage, null);
        if (with.userCallsLeft() == 0) return with;
        // A node for them can keep one further up from reading ahead.
        Attempt without = attempt(stage, Reason.of(PlanReason.HINDERS_UDF));
        return without.userCallsLeft() < with.userCallsLeft() ? without : with;
    }

    private Attempt attempt(TaskStage stage, @Nullable Reason against) {
        List<Declined> declined = new ArrayList<>();
        DenyList denied = new DenyList(settings.denied(), against);
        return new Attempt(new StageRewriter(stage, settings, denied, codegen, declined::add).rewrite(), declined);
    }
}
