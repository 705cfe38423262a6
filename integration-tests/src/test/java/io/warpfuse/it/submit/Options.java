package io.warpfuse.it.submit;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.warpfuse.it.harness.Backend;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Options of spark-submit that the deployments share. */
final class Options {
    /** These JVMs are short runs, which the first compiler and the simplest collector finish soonest. */
    static final List<String> QUICK_JVM = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    static final List<String> COMMON = List.of(
            "--conf=spark.sql.extensions=" + Backend.EXTENSION,
            "--conf=spark.warpfuse.backend=host",
            "--conf=spark.warpfuse.offload=always",
            "--conf=spark.sql.shuffle.partitions=1",
            "--conf=spark.executor.extraJavaOptions=" + String.join(" ", QUICK_JVM));

    private Options() {}

    /** Ships NVRTC and nvJitLink. The host back end also builds its kernels with them, if it finds them. */
    static List<String> shippingCuda(Path folder, Path cacheFolder) throws IOException {
        List<Path> libraries = Stream.of(
                        System.getProperty("warpfuse.cuda.libraryPath", "").split(File.pathSeparator))
                .flatMap(each -> Stream.ofNullable(new File(each).listFiles()).flatMap(Stream::of))
                .filter(file -> file.getName().matches("lib(nvrtc|nvJitLink).*"))
                .map(File::toPath)
                .toList();
        assumeTrue(!libraries.isEmpty() || Boolean.getBoolean("warpfuse.requireLibraries"), "no CUDA libraries");
        Path archive = folder.resolve("cuda.zip");
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)))) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (Path library : libraries) {
                zip.putNextEntry(new ZipEntry(library.getFileName().toString()));
                Files.copy(library, zip);
            }
        }
        return List.of(
                "--archives=" + archive + "#cuda",
                "--conf=spark.warpfuse.cuda.libraryPath=cuda",
                "--conf=spark.warpfuse.cache.dir=" + cacheFolder);
    }
}
