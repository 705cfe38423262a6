package io.warpfuse.compiler.store;

import static io.warpfuse.compiler.library.Services.knowledgeWith;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.library.FieldRole;
import io.warpfuse.compiler.library.Library;
import io.warpfuse.compiler.library.Registry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The identity is part of every stored program's key. */
class EnvironmentTest {
    @TempDir
    Path folder;

    public static final class Fickle implements Library {
        static FieldRole role = FieldRole.CACHE;

        @Override
        public void register(Registry registry) {
            registry.fields(role, "example/Table.count");
        }
    }

    private String identityWith(String... libraries) throws IOException {
        return Environment.identify(knowledgeWith(folder, libraries)).orElseThrow();
    }

    @Test
    void anotherLibraryChangesTheIdentity() throws IOException {
        assertThat(Environment.IDENTITY).contains(identityWith());
        assertThat(identityWith(Fickle.class.getName())).isNotEqualTo(identityWith());
    }

    @Test
    void soDoesAnotherEntryFromTheSameCode() throws IOException {
        String before = identityWith(Fickle.class.getName());
        Fickle.role = FieldRole.TALLY;
        try {
            assertThat(identityWith(Fickle.class.getName())).isNotEqualTo(before);
        } finally {
            Fickle.role = FieldRole.CACHE;
        }
    }

    @Test
    void soDoesOtherCodeBehindTheSameEntries() throws IOException {
        String name = Fickle.class.getName().replace('.', '/') + ".class";
        Path copy = folder.resolve(name);
        Files.createDirectories(copy.getParent());
        try (InputStream bytes = Fickle.class.getResourceAsStream("/" + name)) {
            Files.copy(bytes, copy);
        }
        String before = identityWith(Fickle.class.getName());
        assertThat(identityWith(Fickle.class.getName())).isEqualTo(before);
        Files.writeString(copy.resolveSibling("Helper.class"), "newer");
        assertThat(identityWith(Fickle.class.getName())).isNotEqualTo(before);
    }
}
