package io.warpfuse.compiler.library;

import static io.warpfuse.compiler.library.Services.knowledgeWith;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KnowledgeTest {
    @TempDir
    Path folder;

    public static final class Engine implements Library {
        @Override
        public void register(Registry registry) {
            registry.packages(PackageRole.ENGINE, "example/");
            registry.packages(PackageRole.OWN, "example/glue/");
            registry.code(KnowledgeTest.class);
        }
    }

    public static final class Tables implements Library {
        @Override
        public void register(Registry registry) {
            registry.fields(FieldRole.TALLY, "example/Table.changes");
        }
    }

    public static final class Broken implements Library {
        @Override
        public void register(Registry registry) {
            registry.fields(FieldRole.CACHE, "example/Table.hash");
            throw new NoClassDefFoundError("example/Table");
        }
    }

    @Test
    void aClassHasTheRoleOfTheInnermostPackageAroundIt() throws IOException {
        Knowledge knowledge = knowledgeWith(folder, Engine.class.getName());
        assertThat(knowledge.roleOfClass("example/sql/Row")).isEqualTo(PackageRole.ENGINE);
        assertThat(knowledge.roleOfClass("example/glue/Call")).isEqualTo(PackageRole.OWN);
        assertThat(knowledge.roleOfClass("scala/Option")).isEqualTo(PackageRole.PLATFORM);
        assertThat(knowledge.roleOfClass("examples/Udf")).isNull();
        assertThat(knowledge.roleOfClass("Udf")).isNull();
    }

    @Test
    void registeredCodeIsOurOwnButItsNeighboursAreNot() throws IOException {
        Knowledge knowledge = knowledgeWith(folder, Engine.class.getName());
        assertThat(knowledge.roleOfClass("io/warpfuse/compiler/library/KnowledgeTest"))
                .isEqualTo(PackageRole.OWN);
        assertThat(knowledge.roleOfClass("io/warpfuse/compiler/library/Services"))
                .isNull();
    }

    @Test
    void theOrderOfTheClassPathDoesNotShow() throws IOException {
        assertThat(knowledgeWith(folder, Engine.class.getName(), Tables.class.getName())
                        .describe())
                .isEqualTo(knowledgeWith(folder, Tables.class.getName(), Engine.class.getName())
                        .describe());
    }

    @Test
    void aLibraryThatFailsIsLeftOutWholeAndCostsNoOther() throws IOException {
        assertThat(knowledgeWith(folder, "example.Missing", Broken.class.getName(), Tables.class.getName())
                        .describe())
                .isEqualTo(knowledgeWith(folder, Tables.class.getName()).describe())
                .contains("example/Table.changes");
    }
}
