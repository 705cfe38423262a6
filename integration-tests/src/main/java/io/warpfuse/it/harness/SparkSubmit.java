package io.warpfuse.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a job as spark-submit does, in a new JVM that has Spark's jars and none of ours on its class path. */
public final class SparkSubmit {
    private final Class<?> job;
    private final Path folder;
    private final Path jobJar;

    public SparkSubmit(Class<?> job, Path workFolder) throws IOException {
        this.job = job;
        this.folder = workFolder;
        Path classes = location(job);
        this.jobJar = Files.isDirectory(classes) ? pack(classes, workFolder.resolve("job.jar")) : classes;
        try (var logging = SparkSubmit.class.getResourceAsStream("/log4j2.properties")) {
            Files.copy(logging, workFolder.resolve("log4j2.properties"));
        }
    }

    /** All that a user adds to turn Warpfuse on, and the settings that choose the back end. */
    public List<String> warpfuseOptions(Backend backend) {
        String jar = System.getProperty("warpfuse.jar", "");
        if (!Files.isRegularFile(Path.of(jar))) {
            throw new IllegalStateException("The system property warpfuse.jar must name the built jar: '" + jar + "'");
        }
        List<String> options =
                new ArrayList<>(List.of("--jars", jar, "--conf", "spark.sql.extensions=" + Backend.EXTENSION));
        backend.settings(cacheFolder()).forEach((key, value) -> options.addAll(List.of("--conf", key + "=" + value)));
        return options;
    }

    public Path cacheFolder() {
        return folder.resolve("cache");
    }

    /** Gives the lines that the job printed; its log goes to our standard error. */
    public List<String> run(List<String> options, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> !flag.startsWith("-agent") && !flag.startsWith("-javaagent"))
                .forEach(command::add);
        command.add("-Dlog4j2.configurationFile=" + folder.resolve("log4j2.properties"));
        command.addAll(List.of("-cp", sparkClassPath(), "org.apache.spark.deploy.SparkSubmit"));
        command.addAll(List.of("--conf", "spark.ui.enabled=false", "--conf", "spark.driver.host=127.0.0.1"));
        command.addAll(List.of("--conf", "spark.sql.warehouse.dir=" + folder.resolve("warehouse")));
        command.addAll(options);
        command.addAll(List.of("--class", job.getName(), jobJar.toString()));
        command.addAll(List.of(arguments));

        Path output = Files.createTempFile(folder, "job", ".out");
        Path log = Files.createTempFile(folder, "job", ".log");
        Process process = new ProcessBuilder(command)
                .redirectOutput(output.toFile())
                .redirectError(log.toFile())
                .start();
        try {
            int status = process.waitFor();
            System.err.print(Files.readString(log, UTF_8));
            if (status != 0) {
                throw new IOException(job.getSimpleName() + " ended with status " + status + "; its log is above");
            }
        } finally {
            process.destroyForcibly();
        }
        return Files.readAllLines(output, UTF_8);
    }

    private String sparkClassPath() {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(entry -> isSparks(Path.of(entry).toAbsolutePath().normalize()))
                .collect(Collectors.joining(File.pathSeparator));
    }

    private boolean isSparks(Path entry) {
        return Files.isRegularFile(entry)
                && !entry.equals(location(job))
                && !String.valueOf(entry.getFileName()).startsWith("warpfuse");
    }

    private static Path location(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Path pack(Path classes, Path jar) throws IOException {
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                out.putNextEntry(new JarEntry(classes.relativize(file).toString()));
                Files.copy(file, out);
            }
        }
        return jar;
    }
}
