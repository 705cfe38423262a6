package io.warpfuse.compiler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.toolchain.Libraries;
import io.warpfuse.compiler.toolchain.cuda.NvFatbin;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InspectCommandTest extends CommandTestBase {
    @ParameterizedTest
    @CsvSource({"sm_75, 400", "sm_80, 400", "sm_90a, 1424", "sm_120, 1424"})
    void agreesWithTheAssembler(String architecture, int sharedBytes) {
        String log = succeed("nvrtc kernels.cu -cubin -Xptxas -v -arch=" + architecture)
                .error();
        Matcher registers = Pattern.compile("Used (\\d+) registers").matcher(log);
        assertThat(registers.find()).isTrue();
        assertThat(log).contains("120 bytes stack frame");

        String table = succeed("inspect kernels.cubin").out();
        assertThat(table).startsWith("cubin for " + architecture + ", ").hasLineCount(3);
        assertThat(table.lines())
                .last()
                .asString()
                .isEqualToNormalizingWhitespace(registers.group(1) + " " + sharedBytes + " 40 120 sum");
    }

    @Test
    void compilesASourceFirst() {
        assertThat(succeed("inspect kernels.cu -Dsum=renamed -arch=sm_80").out())
                .startsWith("cubin for sm_80")
                .endsWith(" renamed\n");
        assertThat(succeed("inspect kernels.cu").out()).endsWith(" sum\n");
    }

    @Test
    void damageIsReportedInOneLine() throws IOException {
        Libraries.optional(NvFatbin::load);
        succeed("nvrtc kernels.cu -cubin -arch=sm_80");
        succeed("fatbin -o packed -compress-all kernels.cubin");
        for (String name : List.of("kernels.cubin", "packed")) {
            byte[] intact = code(name).bytes();
            Files.write(folder.resolve("damaged"), Arrays.copyOf(intact, intact.length / 2));
            assertRefused("inspect damaged", "truncated or damaged");
            for (int at = 4; at < 160; at += 3) {
                byte[] damaged = intact.clone();
                damaged[at] = -1;
                Files.write(folder.resolve("damaged"), damaged);
                assertThat(run("inspect damaged").error().lines()).hasSizeLessThan(2);
            }
        }
    }
}
