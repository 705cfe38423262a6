package io.warpfuse.spark.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.warpfuse.compiler.cli.CommandLineTool;
import io.warpfuse.compiler.cli.Terminal;
import io.warpfuse.compiler.toolchain.LibraryPath;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainCommandTest {
    private record Result(int exitCode, String out, String error) {}

    private static final String PREFIX = ExampleUdfs.class.getName() + "$";

    @TempDir
    Path folder;

    private Result run(List<String> arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream error = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                new PrintStream(out, true, UTF_8),
                new PrintStream(error, true, UTF_8),
                folder,
                LibraryPath.parse(System.getProperty("warpfuse.cuda.libraryPath", "")));
        int exitCode = CommandLineTool.run(terminal, arguments.toArray(String[]::new));
        return new Result(exitCode, out.toString(UTF_8), error.toString(UTF_8));
    }

    /** The examples are on the test's own class path, so any folder will do for the jar. */
    private Result explain(String example, String... options) {
        List<String> arguments = new ArrayList<>(List.of("explain", ".", PREFIX + example));
        arguments.addAll(List.of(options));
        return run(arguments);
    }

    @Test
    void typesComeFromTheSignatureAndRowsAreMadeUp() {
        assertThat(explain("Shout").out())
                .startsWith(PREFIX + "Shout: kernel\n  Defined at " + PREFIX + "Shout.call(ExampleUdfs.java:")
                .endsWith(")\n  A kernel takes 12 of 12 made-up rows (none were given).\n")
                .hasLineCount(3);
    }

    @Test
    void aClassMayHaveMoreArgumentsThanFunctionsUdfTakes() {
        assertThat(explain("Eleven").out()).contains(": kernel", "12 of 12");
    }

    @Test
    void jsonHasTheListingsThatWereAskedFor() throws Exception {
        JsonNode both = new ObjectMapper()
                .readTree(explain("Distance", "--json", "--ir", "--source").out());
        JsonNode neither =
                new ObjectMapper().readTree(explain("Distance", "--json").out());

        assertThat(both.at("/udfs/0/ir").asText()).contains("sqrt");
        assertThat(both.at("/udfs/0/source").asText()).contains("WF_FUNCTION");
        assertThat(List.of(neither.at("/udfs/0/ir"), neither.at("/udfs/0/source")))
                .allMatch(JsonNode::isNull);
    }

    @Test
    void theRegexExampleRecurses() {
        assertThat(explain("IsList", "--source").out()).contains("wf_check_stack");
    }

    @Test
    void madeUpRowsThatThrowDecideNothing() throws Exception {
        Files.writeString(folder.resolve("rows.jsonl"), "[\"0x1f\"]\n\n[null]\n");

        assertThat(explain("Hexadecimal").out()).contains("undecided", "IllegalArgumentException", "real rows");
        assertThat(explain("Hexadecimal", "--row", "[\"0xff\"]", "--rows", "rows.jsonl")
                        .out())
                .contains(": kernel", "2 of 3 given rows", "NullPointerException");
    }

    @Test
    void aTypeThatCannotBeToldIsGiven() {
        assertThat(explain("Years", "--argument-type", "1=struct<born:int>").out())
                .contains(": kernel", "12 of 12");
        assertThat(explain(
                                "Years",
                                "--argument-type",
                                "1=struct<born:int>",
                                "--row",
                                "[{\"born\": 1990}, [\"2024-02-29\"]]")
                        .out())
                .contains("1 of 1 given rows");
    }

    @Test
    void anInitializerRunsOnlyOnRequest() {
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(explain("UsesHolder").out())
                    .contains("undecided", "For now", "Holder, which is not initialized yet");
        }
        assertThat(explain("UsesHolder", "--initialize").out()).contains(": kernel");
    }

    @ParameterizedTest
    @CsvSource({"Distance, sm_90, NVRTC", "Distance, gfx90a, hipRTC", "Shout, gfx90a, hipRTC", "IsList, gfx90a, hipRTC"
    })
    void aKernelIsCompiledAndLinkedForATarget(String example, String target, String compiler) {
        Result result = explain(example, "--target=" + target);
        assumeFalse(result.error().contains("was not found") && !Boolean.getBoolean("warpfuse.requireLibraries"));

        assertThat(result.error()).isEmpty();
        assertThat(result.out())
                .containsPattern(compiler + " compiled .* for " + target + ", and they link to \\d{4,} bytes");
        assertThat(result.out().contains("AMD code is compiled and never run")).isEqualTo(compiler.equals("hipRTC"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            absent.jar Absent               | absent.jar was not found
            . Absent                        | the class Absent was not found in .
            .                               | 'CLASS'
            . java.lang.String              | java.lang.String does not implement
            . $OfText --return-type=int     | OfText is abstract
            . $Years                        | give --argument-type 1=TYPE
            . $Shout --argument-type 2=int  | has no argument 2
            . $Shout --return-type=texts    | texts is not a SQL type
            . $Shout --row [1,2]            | is not an array of length 1
            . $Shout --row [                | is not JSON
            . $Distance --row [1,true]      | true is not of type double
            . $Shout --rows absent.jsonl    | absent.jsonl was not found
            . $Clock --target=sm_90         | has no kernel to compile for sm_90
            . $Distance --target=pentium    | pentium
            """)
    void aFailureIsOneLineThatNamesItsCause(String arguments, String words) {
        Result result = run(List.of(("explain " + arguments.replace("$", PREFIX)).split(" ")));

        assertThat(result.exitCode()).isPositive();
        assertThat(result.error()).hasLineCount(1).startsWith("warpfuse: ").contains(words);
    }
}
