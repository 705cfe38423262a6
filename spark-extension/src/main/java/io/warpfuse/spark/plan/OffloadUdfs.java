package io.warpfuse.spark.plan;

import io.warpfuse.spark.conf.DeviceSettings;
import io.warpfuse.spark.conf.Settings;
import io.warpfuse.spark.conf.UnknownKeys;
import io.warpfuse.spark.executor.ExecutorRuntime;
import io.warpfuse.spark.shim.Scala;
import io.warpfuse.spark.shim.Trees;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.internal.SQLConf;

/** The physical rule. It runs before Spark adds columnar transitions and, under AQE, once for each stage. */
public final class OffloadUdfs extends Rule<SparkPlan> {
    /** A batch would hold their rows back, and real-time mode refuses an operator that it does not know. */
    private static final Set<String> LOW_LATENCY_SCANS = Set.of("ContinuousScanExec", "RealTimeStreamScanExec");

    private final SparkSession session;

    public OffloadUdfs(SparkSession session) {
        this.session = session;
    }

    /** @throws IllegalArgumentException only for a bad setting */
    @Override
    public SparkPlan apply(SparkPlan plan) {
        if (!Trees.exists(plan, OffloadUdfs::hasUdf)) {
            return plan;
        }
        ExecutorRuntime runtime = ExecutorRuntime.get();
        SQLConf conf = session.sessionState().conf();
        Map<String, String> values = Scala.javaMap(conf.getAllConfs());
        UnknownKeys.warnings(values.keySet()).forEach(runtime::warnOnce);
        Settings settings = Settings.of(values);
        try {
            return worthRewriting(plan, settings)
                    ? rewriteStage(plan, settings, new Codegen(conf), Declined::log)
                    : plan;
        } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
            runtime.warnOnce("Warpfuse could not rewrite a plan, and leaves it as it is", e);
            return plan;
        }
    }

    private boolean worthRewriting(SparkPlan plan, Settings settings) {
        if (!settings.enabled()
                || Trees.exists(
                        plan, node -> LOW_LATENCY_SCANS.contains(node.getClass().getSimpleName()))) {
            return false;
        }
        return settings.offload() == Settings.Offload.ALWAYS || mayHaveDevice(settings.device());
    }

    private boolean mayHaveDevice(DeviceSettings device) {
        ExecutorRuntime runtime = ExecutorRuntime.get();
        SparkContext application = session.sparkContext();
        if (runtime.census(application, device).foundNone()) {
            runtime.warnOnce("No executor has had a usable GPU, so Warpfuse leaves plans as they are");
            return false;
        }
        // In local mode the driver is the executor, and can look.
        return !application.isLocal() || runtime.hasDevice(device);
    }

    static SparkPlan rewriteStage(SparkPlan root, Settings settings, Codegen codegen, Consumer<Declined> listener) {
        return new StageRewriter(
                        new Stage(rewriteEarlierStages(root, settings, codegen, listener)), settings, codegen, listener)
                .rewrite();
    }

    private static SparkPlan rewriteEarlierStages(
            SparkPlan node, Settings settings, Codegen codegen, Consumer<Declined> listener) {
        return Trees.mapChildren(
                node,
                child -> child instanceof Exchange
                        ? rewriteStage(child, settings, codegen, listener)
                        : rewriteEarlierStages(child, settings, codegen, listener));
    }

    private static boolean hasUdf(SparkPlan node) {
        return TypedOperators.isTyped(node)
                || Trees.expressions(node).stream().anyMatch(each -> Trees.exists(each, ScalaUDF.class::isInstance));
    }
}
