package io.warpfuse.compiler.toolchain.cuda;

import io.warpfuse.compiler.abi.Operator;
import io.warpfuse.compiler.toolchain.Code;
import io.warpfuse.compiler.toolchain.LibraryPath;
import io.warpfuse.compiler.toolchain.Source;
import io.warpfuse.compiler.toolchain.TemporaryFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The operators' LTO-IR, which the build puts in the jar. */
public final class PrebuiltOperators {
    private static final String FOLDER = "io/warpfuse/compiler/operators/";

    // IR for this architecture links for every later one, and CUDA 13 knows none older.
    private static final Architecture OLDEST = new Architecture(75);

    private PrebuiltOperators() {}

    /** Empty where the build did not compile this very source. */
    public static Optional<Code> find(Operator operator) {
        String name = fileName(operator);
        try (InputStream resource = PrebuiltOperators.class.getResourceAsStream("/" + FOLDER + name)) {
            return resource == null ? Optional.empty() : Optional.of(new Code(name, resource.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The build's step. Its arguments are the library path and the folder of compiled classes. */
    public static void main(String[] arguments) throws IOException {
        KernelToolchain toolchain = KernelToolchain.load(LibraryPath.parse(arguments[0]));
        Path folder = Path.of(arguments[1], FOLDER);
        // The IR of earlier sources must not pile up in the jar.
        new TemporaryFolder(Files.createDirectories(folder)).close();
        Files.createDirectories(folder);
        for (Operator operator : Operator.values()) {
            Code fragment = toolchain.compile(Source.of(operator), OLDEST).code();
            Files.write(folder.resolve(fileName(operator)), fragment.bytes());
        }
    }

    private static String fileName(Operator operator) {
        return Source.of(operator).digest().hex() + ".ltoir";
    }
}
