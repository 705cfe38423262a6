package io.warpfuse.it.submit;

import io.warpfuse.it.harness.EventLog;
import io.warpfuse.it.harness.RowCounts;
import io.warpfuse.it.harness.SparkHome;
import io.warpfuse.it.harness.SparkSubmit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a job did on a standalone master with two executor JVMs, by its logs. */
record ClusterRun(List<String> output, List<Executor> executors, List<String> driverClasses) {
    private static final Pattern OPENED = Pattern.compile("Warpfuse runs UDFs on device (\\d+): (.*)");

    /**
     * @param address of the GPU that Spark assigned, or empty
     * @param ordinal of the device that Warpfuse opened, or empty
     */
    record Executor(String id, String address, String ordinal, String deviceName, RowCounts counts, String log) {}

    static ClusterRun of(SparkSubmit submit, int coresEach, List<String> options, String... arguments)
            throws IOException, InterruptedException {
        SparkHome home = submit.home();
        Path classLog = home.folder().resolve("driver.classes");
        List<String> all = new ArrayList<>(SparkHome.cluster(2, coresEach));
        all.add(EventLog.OPTION);
        all.addAll(options);
        List<String> output = submit.run(List.of("-Xlog:class+load:file=" + classLog + ":none"), all, arguments);

        EventLog events = home.events();
        List<Executor> executors = new ArrayList<>();
        for (Map.Entry<String, String> executor : events.executors().entrySet()) {
            String id = executor.getKey();
            String log = home.executorLog(id);
            Matcher device = OPENED.matcher(log);
            boolean opened = device.find();
            executors.add(new Executor(
                    id,
                    executor.getValue(),
                    opened ? device.group(1) : "",
                    opened ? device.group(2) : "no device",
                    events.counts(task -> task.executor().equals(id)),
                    log));
        }
        return new ClusterRun(output, executors, Files.readAllLines(classLog));
    }

    /** Has Spark schedule GPUs. Its discovery script finds one address for the first worker, and one for the other. */
    static List<String> assigningGpus(Path folder, String first, String second, int coresEach) throws IOException {
        Files.writeString(folder.resolve("first"), first);
        Files.writeString(folder.resolve("second"), second);
        Path script = Files.writeString(folder.resolve("discover-gpus"), """
                #!/bin/sh
                cd "$(dirname "$0")"
                mkdir taken 2>/dev/null && worker=first || worker=second
                printf '{"name": "gpu", "addresses": ["%s"]}' "$(cat $worker)"
                """);
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        return List.of(
                "--conf=spark.worker.resource.gpu.discoveryScript=" + script,
                "--conf=spark.worker.resource.gpu.amount=1",
                "--conf=spark.executor.resource.gpu.amount=1",
                "--conf=spark.task.resource.gpu.amount=" + 1.0 / coresEach);
    }

    /** Warpfuse reaches a CUDA library only through JCuda or JNA. */
    List<String> driverNativeBindings() {
        return driverClasses.stream()
                .filter(line -> line.startsWith("jcuda.") || line.startsWith("com.sun.jna."))
                .toList();
    }
}
