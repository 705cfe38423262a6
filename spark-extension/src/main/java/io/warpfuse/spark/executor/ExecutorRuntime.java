package io.warpfuse.spark.executor;

import io.warpfuse.spark.conf.DeviceSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What outlives a query in a JVM; the only singleton.
 *
 * <p>A device is opened on first use and kept until the JVM ends, as is the failure to open it. There is one for
 * each distinct {@link DeviceSettings}, so one unless a job changes them. A task's scope ends with the task.
 */
public final class ExecutorRuntime {
    private static final Logger LOG = LoggerFactory.getLogger(ExecutorRuntime.class);

    private static final int REMEMBERED_WARNINGS = 1000;

    private static final ExecutorRuntime INSTANCE = new ExecutorRuntime();

    private final Map<DeviceSettings, Optional<Engine>> engines = new ConcurrentHashMap<>();
    private final Map<TaskContext, TaskScope> tasks = new ConcurrentHashMap<>();
    private final Map<SparkContext, Map<DeviceSettings, DeviceCensus>> censuses = new WeakHashMap<>();
    private final Set<String> warnings = ConcurrentHashMap.newKeySet();
    private final AtomicLong batchNumbers = new AtomicLong(1L << Integer.SIZE);

    private ExecutorRuntime() {}

    public static ExecutorRuntime get() {
        return INSTANCE;
    }

    /** Opens the device if need be. */
    public boolean hasDevice(DeviceSettings settings) {
        return engine(settings).isPresent();
    }

    /** On the driver. It lasts as long as the application. */
    public synchronized DeviceCensus census(SparkContext application, DeviceSettings settings) {
        return censuses.computeIfAbsent(application, key -> new HashMap<>())
                .computeIfAbsent(settings, key -> new DeviceCensus(application.longAccumulator()));
    }

    /** Logs what every task or every query would otherwise repeat. */
    public void warnOnce(String message) {
        if (firstTime(message)) {
            LOG.warn(message);
        }
    }

    public void warnOnce(String message, Throwable cause) {
        if (firstTime(message + cause.getClass())) {
            LOG.warn(message, cause);
        }
    }

    private boolean firstTime(String message) {
        if (warnings.size() >= REMEMBERED_WARNINGS) {
            warnings.clear();
        }
        return warnings.add(message);
    }

    Optional<Engine> engine(DeviceSettings settings) {
        return engine(settings, KernelEngine::open)
                .filter(engine -> engine.device().usable());
    }

    /** The first caller decides what these settings open, which lets a test bring its own evaluators. */
    Optional<Engine> engine(DeviceSettings settings, Function<DeviceSettings, Engine> opener) {
        return engines.computeIfAbsent(settings, key -> {
            try {
                return Optional.of(opener.apply(key));
            } catch (RuntimeException | LinkageError e) {
                warnOnce("Warpfuse has no usable device here, so UDFs run on the JVM: " + e.getMessage());
                LOG.debug("Opening the device failed", e);
                return Optional.empty();
            }
        });
    }

    long nextBatchNumber() {
        return batchNumbers.incrementAndGet();
    }

    /** Outside a task there are no batches, and the scope is an empty one. */
    TaskScope currentTask() {
        TaskContext context = TaskContext.get();
        TaskScope created = new TaskScope();
        if (context == null) {
            return created;
        }
        TaskScope existing = tasks.putIfAbsent(context, created);
        if (existing != null) {
            return existing;
        }
        context.addTaskCompletionListener((TaskCompletionListener) completed -> {
            tasks.remove(context);
            created.close();
        });
        return created;
    }
}
