package io.warpfuse.compiler.model.hotspot;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JitDirectivesTest {
    @Test
    void hotSpotTakesTheDirectiveAndNoFileIsLeft(@TempDir Path parent) throws Exception {
        Path folder = Files.createDirectory(parent.resolve("with spaces"));

        JitDirectives.neverOptimize(List.of("example.first", "example.second"), folder);

        String printed = (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "compilerDirectivesPrint",
                        null,
                        null);
        assertThat(printed.split("Directive:"))
                .filteredOn(directive -> directive.contains("example/first/*.*"))
                .singleElement()
                .asString()
                .contains("example/second/*.*")
                .containsPattern("(?s)c1 directives:.*Exclude:false.*c2 directives:.*Exclude:true");
        assertThat(folder).isEmptyDirectory();
    }
}
