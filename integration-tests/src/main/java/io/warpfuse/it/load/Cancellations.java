package io.warpfuse.it.load;

import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskKilled;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** Cancels job groups, and measures how long their tasks go on. */
final class Cancellations extends SparkListener {
    private final SparkContext context;
    private final Map<String, Integer> delays = new ConcurrentHashMap<>();
    private final Map<String, Long> cancelledAt = new ConcurrentHashMap<>();
    private final Map<Integer, String> groupOfStage = new HashMap<>();
    private final LongSummaryStatistics milliseconds = new LongSummaryStatistics();

    Cancellations(SparkContext context) {
        this.context = context;
    }

    void cancelOnceBegun(String group, int delayMilliseconds) {
        delays.put(group, delayMilliseconds);
    }

    private void cancel(String group) {
        cancelledAt.put(group, System.currentTimeMillis());
        context.cancelJobGroup(group);
    }

    @Override
    public void onStageSubmitted(SparkListenerStageSubmitted event) {
        String group = event.properties().getProperty("spark.jobGroup.id", "");
        groupOfStage.put(event.stageInfo().stageId(), group);
        Integer delay = delays.remove(group);
        if (delay != null) {
            CompletableFuture.delayedExecutor(delay, TimeUnit.MILLISECONDS).execute(() -> cancel(group));
        }
    }

    @Override
    public synchronized void onTaskEnd(SparkListenerTaskEnd event) {
        Long start = cancelledAt.get(groupOfStage.getOrDefault(event.stageId(), ""));
        if (start != null && event.reason() instanceof TaskKilled) {
            milliseconds.accept(event.taskInfo().finishTime() - start);
        }
    }

    synchronized String summary() {
        return milliseconds.getCount() == 0
                ? "No task was killed."
                : milliseconds.getCount() + " tasks were killed; they ended a mean of "
                        + Math.round(milliseconds.getAverage()) + " ms and at most " + milliseconds.getMax()
                        + " ms after the cancellation.";
    }
}
