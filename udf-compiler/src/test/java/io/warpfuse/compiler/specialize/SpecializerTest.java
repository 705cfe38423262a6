package io.warpfuse.compiler.specialize;

import static io.warpfuse.compiler.Subject.count;
import static org.assertj.core.api.Assertions.assertThat;

import io.warpfuse.compiler.Subject;
import io.warpfuse.compiler.TestRow;
import io.warpfuse.compiler.abi.RowStatus;
import io.warpfuse.compiler.interpret.Interpreter;
import io.warpfuse.compiler.intrinsic.Substitutions;
import io.warpfuse.compiler.ir.Graph;
import io.warpfuse.compiler.ir.Homes;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Program;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.Storage;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SpecializerTest {
    @Test
    void keepsColdArithmeticAndSmallCalls() {
        Subject subject = Subject.profiled(x -> x > 0 ? x : Math.abs(x) * 3, 1);
        subject.assertAnswers(subject.specialized(), 1, -5);
    }

    @Test
    void bailsOutOfColdLibraryCodeUntilItIsProfiled() {
        Subject subject =
                Subject.profiled(x -> x > 0 ? x : String.format("%5d", x).length(), 1);
        assertThat(subject.statusIn(subject.specialized(), -1)).isEqualTo(RowStatus.COLD);
        assertThat(String.format("%5d", -1L)).hasSize(5);
        subject.interpret(-1);
        subject.assertAnswers(subject.specialized(), 1, -1);
    }

    @Test
    void dispatchesOnlyOnClassesThatWereSeen() {
        Number[] numbers = {1, 2.5, 3L};
        Subject subject = Subject.profiled(x -> numbers[(int) x].longValue(), 0, 1);
        Program program = subject.specialized();
        assertThat(count(program, Op.CALL_VIRTUAL)).isZero();
        subject.assertAnswers(program, 0, 1);
        assertThat(subject.statusIn(program, 2)).isEqualTo(RowStatus.COLD);
    }

    @Test
    void aHeavyProgramExpectsItsObjectsWhereTheyHaveBeen() {
        long[] shared = {7};
        Subject subject = Subject.profiled(x -> new long[][] {new long[4096], shared}[(int) x][0], 0);
        assertThat(homesOfLongs(subject.specialized())).containsExactly(Homes.HEAP);
        subject.interpret(1);
        assertThat(homesOfLongs(subject.specialized())).containsExactly(Homes.HEAP | Homes.IMAGE);
    }

    @Test
    void aSmallOneExpectsNothing() {
        long[] shared = {7};
        assertThat(homesOfLongs(Subject.profiled(x -> shared[(int) x], 0).specialized()))
                .containsExactly(Homes.ANY);
    }

    private static List<Integer> homesOfLongs(Program program) {
        return program.graphs().stream()
                .flatMap(Graph::instructions)
                .filter(value -> value.op() == Op.ARRAY_LOAD && value.subject() == Storage.LONG)
                .map(Value::homes)
                .toList();
    }

    @Test
    void remembersAPatternByItsText() {
        Subject subject = Subject.profiled(
                x -> Pattern.compile("[0-" + x % 10 + "]").matcher("5").matches() ? 1 : 0, 3, 7);
        Program program = subject.specialized();
        assertThat(program.toString()).doesNotContain("Pattern.compile(");
        subject.assertAnswers(program, 3, 7);
        assertThat(subject.statusIn(program, 8)).isEqualTo(RowStatus.COLD);
    }

    @Test
    void compilesARememberedMethodOnceItsArgumentsProveMany() {
        long[] rows = LongStream.range(100, 140).toArray();
        Subject subject =
                Subject.profiled(x -> Pattern.compile("a" + x).matcher("a135").matches() ? 1 : 0, rows);
        subject.assertAnswers(subject.lowered(), 100, 135, 139, 777);
    }

    private static LongUnaryOperator finding(Pattern[] pattern) {
        return x -> pattern[0].matcher("id" + x + "-ab").find() ? 1 : 0;
    }

    @Test
    void aChainOfSharedObjectsIsCompiledWithoutRecursion() {
        Pattern[] pattern = {Pattern.compile("(id|no)(\\d)(\\d+)-([a-cx%]+)")};
        Subject subject = Subject.profiled(finding(pattern), 5, 123);
        Program program = subject.lowered();
        assertThat(program.recursive()).isEmpty();
        subject.assertAnswers(program, 7, 4567);

        pattern[0] = Pattern.compile("(no|id)(\\d)(\\d+)-([a-fy%]+)");
        subject.assertAnswers(program, 123);
        pattern[0] = Pattern.compile("(id|no)-");
        assertThat(subject.statusIn(program, 123)).isEqualTo(RowStatus.COLD);
    }

    private static class Tree {
        final Tree[] children;

        Tree(int depth) {
            children = depth == 0 ? new Tree[0] : new Tree[] {new Tree(depth - 1), new Tree(depth - 1)};
        }

        long descend(long path) {
            if (children.length == 0) return path;
            return path % 2 == 0 ? children[0].descend(path / 2) + 1 : children[1].descend(path / 2) + 2;
        }
    }

    @Test
    void aLargeTreeIsDataAndItsUnseenPathsAreNotCold() {
        Tree tree = new Tree(10);
        Subject subject = new Subject(tree::descend);
        Interpreter interpreter = new Interpreter(Substitutions::graphOf, subject.profile);
        for (int row = 0; row < 50; row++) interpreter.run(subject.function, new TestRow(row).row, 100_000);
        subject.assertAnswers(subject.lowered(), 999, 1023, 512);
    }
}
