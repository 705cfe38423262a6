package io.warpfuse.spark.executor;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import scala.Option;

/** Finds what {@code --archives} unpacked: in an executor's working folder, but in a temporary one in local mode. */
final class ShippedFolders {
    private ShippedFolders() {}

    /** @param folders listed like {@code PATH} */
    static String resolve(String folders) {
        SparkEnv environment = SparkEnv.get();
        Option<String> root = environment == null ? Option.empty() : environment.driverTmpDir();
        if (root.isEmpty()) {
            return folders;
        }
        return Stream.of(folders.split(File.pathSeparator))
                .map(folder -> {
                    Path shipped = Path.of(root.get()).resolve(folder);
                    return !folder.isEmpty() && Files.isDirectory(shipped) ? shipped.toString() : folder;
                })
                .collect(Collectors.joining(File.pathSeparator));
    }
}
