package io.warpfuse.it.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.spark.sql.api.java.UDF1;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/** A UDF whose steps are chosen by its number's digits. Even ones take and give a long, and odd ones text. */
final class GeneratedUdf {
    private static final List<String> NUMERIC_STEPS = List.of(
            "x = x * 6364136223846793005L + turn;",
            "x ^= x >>> 29;",
            "x += Long.bitCount(x);",
            "x = (x & 1) == 0 ? x / 2 : 3 * x + 1;",
            "x = Long.rotateLeft(x, turn + 1);",
            "x -= (long) Math.sqrt((double) (x >>> 1));");

    private static final List<String> TEXT_STEPS = List.of(
            "if (c == ' ') c = '_';",
            "if (c >= 'a' && c <= 'z') c -= 32;",
            "if (c >= '0' && c <= '9') c = (char) ('0' + (c + salt) % 10);",
            "if (at % 5 == 4) c = text.charAt(at - 1);",
            "if (c > 127) c = 'e';",
            "if (at > 0 && text.charAt(at - 1) == ' ') c = '#';");

    private static final int STEPS = 3;

    // In both, reading the clock sends a few rows to the JVM.
    private static final String NUMERIC = """
            long x = ((Long) argument).longValue();
            if (x %% 1000 == 999) System.nanoTime();
            x += salt;
            for (int turn = 0; turn < %d; turn++) { %s }
            return Long.valueOf(x + %d);
            """;

    private static final String TEXT = """
            String text = (String) argument;
            if (text.endsWith("999")) System.nanoTime();
            char[] chars = new char[text.length() + 1];
            for (int at = 0; at < text.length(); at++) { char c = text.charAt(at); %s chars[at] = c; }
            chars[text.length()] = (char) ('A' + (salt + %d) %% 26);
            return new String(chars);
            """;

    private final int number;
    private final SimpleCompiler compiler = new SimpleCompiler();

    GeneratedUdf(int number) throws CompileException {
        this.number = number;
        compiler.setParentClassLoader(UDF1.class.getClassLoader());
        compiler.cook("""
                public class %1$s implements org.apache.spark.sql.api.java.UDF1 {
                  private final int salt;
                  public %1$s(int salt) { this.salt = salt; }
                  public Object call(Object argument) { %2$s }
                }
                """.formatted(name(), body()));
    }

    String name() {
        return "Udf" + number;
    }

    boolean isText() {
        return number % 2 == 1;
    }

    /** Slow enough on the JVM for {@code offload=auto} to build its kernel within a few queries. */
    boolean isSlow() {
        return number % 10 == 4;
    }

    /** @param salt a captured value, which changes the answers and not the kernel */
    @SuppressWarnings("unchecked")
    UDF1<Object, Object> create(int salt) throws ReflectiveOperationException {
        return compiler.getClassLoader()
                .loadClass(name())
                .asSubclass(UDF1.class)
                .getConstructor(int.class)
                .newInstance(salt);
    }

    Path writeJar(Path folder) throws IOException {
        Path jar = folder.resolve(name() + ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> type : compiler.getBytecodes().entrySet()) {
                out.putNextEntry(new JarEntry(type.getKey() + ".class"));
                out.write(type.getValue());
            }
        }
        return jar;
    }

    private String body() {
        return isText() ? TEXT.formatted(steps(), number) : NUMERIC.formatted(isSlow() ? 8000 : 8, steps(), number);
    }

    private String steps() {
        List<String> choices = isText() ? TEXT_STEPS : NUMERIC_STEPS;
        StringBuilder steps = new StringBuilder();
        for (int step = 0, digits = number / 2; step < STEPS; step++, digits /= choices.size()) {
            steps.append(choices.get(digits % choices.size()));
        }
        return steps.toString();
    }
}
