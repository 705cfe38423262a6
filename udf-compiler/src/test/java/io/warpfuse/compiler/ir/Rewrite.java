package io.warpfuse.compiler.ir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Consumer;

/** A test of a pass: a text before and a text after, both of which the verifier must accept. */
public final class Rewrite {
    private final Program program;
    private final String before;

    private Rewrite(String text) {
        program = Parser.program(text);
        Verifier.verify(program, Stage.SPECIALIZED, "parsing");
        before = printed();
    }

    public static Rewrite of(String text) {
        return new Rewrite(text);
    }

    public Rewrite by(Consumer<Program> pass) {
        return by(pass, Stage.SPECIALIZED);
    }

    public Rewrite by(Consumer<Program> pass, Stage reached) {
        pass.accept(program);
        Verifier.verify(program, reached, "the pass");
        return this;
    }

    public void gives(String after) {
        assertThat(printed()).isEqualTo(after);
    }

    public void changesNothing() {
        gives(before);
    }

    private String printed() {
        return Names.shorten(program.toString());
    }
}
