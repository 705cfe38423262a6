package io.warpfuse.spark;

import io.warpfuse.spark.executor.ExecutorRuntime;
import io.warpfuse.spark.plan.OffloadUdfs;
import io.warpfuse.spark.shim.SparkVersions;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import scala.runtime.BoxedUnit;

/** The entry point: {@code spark.sql.extensions=io.warpfuse.spark.WarpfuseExtension}. */
public final class WarpfuseExtension implements SparkSessionExtensionsProvider {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        String version = SparkVersions.running();
        if (SparkVersions.isKnown(version)) {
            extensions.injectColumnar(BeforeTransitions::new);
        } else {
            ExecutorRuntime.get()
                    .warnOnce("Warpfuse is off: this jar knows Spark " + SparkVersions.KNOWN + ", not " + version);
        }
        return BoxedUnit.UNIT;
    }

    private static final class BeforeTransitions extends ColumnarRule {
        private final SparkSession session;

        BeforeTransitions(SparkSession session) {
            this.session = session;
        }

        @Override
        public Rule<SparkPlan> preColumnarTransitions() {
            return new OffloadUdfs(session);
        }
    }
}
